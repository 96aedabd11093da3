package evaluate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/internal/lists"
	"github.com/rfprint/rfprint/internal/testenv"
)

func says(cautions []string, words string) bool {
	return strings.Contains(strings.Join(cautions, " "), words)
}

func TestDistinctRadiosAreNamedAndLeftOutOnesRefused(t *testing.T) {
	m := run(t, recorded(t, campaign(3, 4, 3)), Options{Training: onTraits, Folds: 2}).Methods[0]
	if named := m.Bursts.Named; named.Value != 1 || named.Items != 36 || named.Groups != 12 || named.Low > 0.8 {
		t.Errorf("bursts named: %+v, want all 36, with the interval of 12 recordings", named)
	}
	if m.Recordings.Named.Value != 1 || m.Recordings.Named.Items != 12 || m.Verification.MeanAUC != 1 {
		t.Errorf("recordings named: %+v; verification: %+v", m.Recordings.Named, m.Verification)
	}
	if m.Refused.Items != 36 || m.Refused.Value < 0.9 {
		t.Errorf("left-out bursts refused: %+v", m.Refused)
	}
}

// Each session has a mark of its own that says nothing of its device. A split that leaked would score near 100%.
func TestASessionsOwnMarkDoesNotNameItsDevice(t *testing.T) {
	const sessions, rows = 40, 10
	data, random := blobs(2, sessions*rows/2, 0, 1), rand.New(rand.NewPCG(2, 0))
	marks := lists.Map(lists.Sequence(sessions), func(int) float64 { return 1000 * random.NormFloat64() })
	for row := range data.Labels {
		session := row/(2*rows)*2 + row%2
		data.Sessions = append(data.Sessions, fmt.Sprint(session))
		for j := range data.Columns {
			data.Values.Row(row)[j] += marks[session]
		}
	}
	named := run(t, dataset.Set{Table: data}, Options{Methods: []string{"knn"}, SkipLeftOut: true}).Methods[0].Bursts.Named
	if named.Low > 0.5 || named.Groups != sessions {
		t.Errorf("named %+v, want chance over %d sessions", named, sessions)
	}
}

func TestAccuracyOnATableIsWhatTheoryGives(t *testing.T) {
	r := run(t, dataset.Set{Table: blobs(2, 2000, 2, 1)}, Options{Methods: []string{"mda"}, Margin: true, SkipLeftOut: true})
	normal := func(z float64) float64 { return (1 + math.Erf(z/math.Sqrt2)) / 2 }
	m := r.Methods[0]
	if named := m.Bursts.Named; named.Low > normal(1) || named.High < normal(1) || named.High-named.Low > 0.03 {
		t.Errorf("named %+v, want about %.3f", named, normal(1))
	}
	if math.Abs(m.Verification.MeanEqualErrorRate-normal(-1)) > 0.025 || m.Recordings.Named.Items != 0 {
		t.Errorf("verification %+v, want an EER near %.3f; recordings %+v", m.Verification, normal(-1), m.Recordings.Named)
	}
	if m.Features[descending(m.Relevances)[0]] != "sharp" {
		t.Errorf("the relevances of %q are %v", m.Features, m.Relevances)
	}
}

func TestOtherDevicesInTheTestDataAreStrangers(t *testing.T) {
	test, err := blobs(3, 30, 20, 2).Select([]string{"duller", "sharp", "dull"})
	if err != nil {
		t.Fatal(err)
	}
	for j := range test.Columns {
		test.Values.Row(0)[j] = math.NaN()
	}
	r := run(t, dataset.Set{Table: blobs(2, 50, 20, 1)}, Options{Test: dataset.Set{Table: test}})
	m := r.Methods[0]
	if !slices.Equal(r.Strangers, []string{"c"}) || m.StrangersRefused.Items != 30 || m.StrangersRefused.Value != 1 {
		t.Errorf("strangers %q: %+v", r.Strangers, m.StrangersRefused)
	}
	if want := [][]int{{29, 0, 1}, {0, 30, 0}}; m.Unmeasured != 1 || !slices.EqualFunc(m.Confusion, want, slices.Equal) || math.Abs(m.Bursts.Named.Value-59.0/60) > 1e-12 {
		t.Errorf("confusion %v, named %+v, want %v with the empty row wrong", m.Confusion, m.Bursts.Named, want)
	}
}

func silence(name, device string) dataset.Recording {
	b := burst.Burst{Samples: make([]complex64, 1<<16)}
	b.AddNoise(1e-4, rand.NewPCG(1, 1))
	return dataset.Recording{Source: recording.FromSamples(recording.Info{Name: name}, b.Samples), Device: device}
}

func TestTrainingAndEvaluationCountAnArraysTrialsAlike(t *testing.T) {
	const rounds, length = 30, 1500
	c := campaign(2, 1, 1)
	rows := testenv.Must(c.Scene.Cut(c.Protocol, 40, length, slices.Repeat(c.Devices, rounds)...))
	array := func(session string, from, to int) dataset.Recording {
		r := dataset.Recording{Source: recording.FromSamples(recording.Info{Name: "x.npz", RowLength: length}, rows.Samples), Session: session}
		for row := from; row < to; row++ {
			r.Spans = append(r.Spans, dataset.Span{Start: int64(row) * length, Length: length, Device: c.Devices[row%2].Name})
		}
		return r
	}
	for _, want := range []struct {
		recordings []dataset.Recording
		trials     int
		optimistic bool
	}{
		{[]dataset.Recording{array("", 0, 2*rounds)}, 2 * rounds, true},
		{[]dataset.Recording{array("monday", 0, rounds), array("friday", rounds, 2*rounds)}, 4, false},
	} {
		set := dataset.Set{Recordings: want.recordings}
		r, trained := run(t, set, Options{Training: onTraits, SkipLeftOut: true}), testenv.Must(model.Train(t.Context(), nil, set, onTraits))
		s, alone := trained.Summary(), testenv.Must(trained.Enroll(t.Context(), nil, model.Change{Remove: trained.Devices()[:1]})).Summary()
		if alone.Named.Groups != want.trials/2 {
			t.Errorf("one device alone has %+v, want %d trials", alone.Named, want.trials/2)
		}
		if r.Methods[0].Bursts.Named.Groups != want.trials || s.Named.Groups != want.trials {
			t.Errorf("evaluation has %+v and training %+v, want %d trials", r.Methods[0].Bursts.Named, s.Named, want.trials)
		}
		if says(r.Cautions, "optimistic") != want.optimistic || slices.Contains(s.CautionKinds, model.CautionDivided) != want.optimistic {
			t.Errorf("cautions: %q and %q", r.Cautions, s.Cautions)
		}
	}
}

func TestALoneRecordingIsSplitAndTheReportSaysSo(t *testing.T) {
	r := run(t, recorded(t, campaign(2, 1, 9)), Options{Training: onTraits, Folds: 3, SkipLeftOut: true})
	if named := r.Methods[0].Bursts.Named; named.Items != 18 || named.Value != 1 {
		t.Errorf("named %+v, want all 18", named)
	}
	if said := where(r.Cautions, func(c string) bool { return strings.Contains(c, "optimistic") }); len(said) != 1 || !says(said, "No whole recording") {
		t.Errorf("cautions: %q", r.Cautions)
	}
}

func TestSessionsAreTheTrialsOfADeviceThatHasSeveral(t *testing.T) {
	set := inSessions(recorded(t, campaign(2, 4, 2)), func(i int) string { return fmt.Sprint("day", i%2*(i/4)) })
	m := run(t, set, Options{Training: onTraits, SkipLeftOut: true}).Methods[0]
	if one, two := m.Devices[0].Bursts.Named, m.Devices[1].Bursts.Named; one.Groups != 4 || two.Groups != 2 {
		t.Errorf("four recordings of one session give %+v, and of two sessions %+v", one, two)
	}
}

func TestMissedBurstsCountAsWrong(t *testing.T) {
	marked := mixed(t, "marked", false)
	marked.Marks = append([]dataset.Mark{{Sample: 1, Device: "device-2"}}, marked.Marks...)
	test := dataset.Set{Recordings: []dataset.Recording{marked, silence("silent", "device-3")}}
	m := run(t, recorded(t, campaign(3, 3, 3)), Options{Training: onTraits, Test: test, SkipLeftOut: true}).Methods[0]
	if want := [][]int{{4, 0, 0, 0}, {0, 4, 0, 1}, {0, 0, 4, 1}}; m.Missed != 2 || !slices.EqualFunc(m.Confusion, want, slices.Equal) {
		t.Errorf("%d missed, confusion %v, want %v", m.Missed, m.Confusion, want)
	}
	if got := m.Devices[2].Recordings.Named; got.Items != 2 || got.Value != 0.5 {
		t.Errorf("recordings of the device with a silent one: %+v", got)
	}
}

func TestAFoldThatCannotBeTrainedCountsAsWrong(t *testing.T) {
	set := recorded(t, campaign(2, 2, 4))
	set.Recordings[3] = silence("silent", "device-2")
	r := run(t, set, Options{Training: onTraits, SkipLeftOut: true})
	if named := r.Methods[0].Bursts.Named; named.Items != 13 || named.Value != 0.25 || !says(r.Cautions, "Training failed in 1 of the folds") {
		t.Errorf("named %+v, with cautions %q", named, r.Cautions)
	}
}

func TestVerdictsAreThoseOfIdentify(t *testing.T) {
	alike := campaign(3, 4, 4)
	for i := range alike.Devices {
		alike.Devices[i].Radio = alike.Devices[0].Radio
	}
	train := recorded(t, alike)
	alike.Scene.Seed++
	test := recorded(t, alike)
	inputs := lists.Map(test.Recordings, func(r dataset.Recording) dataset.Input { return dataset.Input{Recording: r} })
	pooling := model.Options{Pool: 2}
	pooling.Classifier.Method = model.KLD
	for _, o := range []model.Options{onTraits, pooling} {
		taught, err := model.Train(t.Context(), nil, train, o)
		if err != nil {
			t.Fatal(err)
		}
		m := run(t, train, Options{Training: o, Test: test, SkipLeftOut: true}).Methods[0]
		for perFile, got := range map[bool]Accuracy{false: m.Bursts, true: m.Recordings} {
			var all, named, accepted float64
			err := taught.Identify(t.Context(), nil, inputs, model.Query{PerFile: perFile}, func(v model.Verdict) error {
				if all++; v.Nearest == inputs[v.Input].Device {
					named++
				}
				if v.Device == inputs[v.Input].Device {
					accepted++
				}
				return nil
			})
			if err != nil || named == all || math.Abs(got.Named.Value-named/all) > 1e-9 || math.Abs(got.Accepted.Value-accepted/all) > 1e-9 {
				t.Errorf("%s, per file %v: %+v, but Identify named %g and accepted %g of %g (%v)", m.Name, perFile, got, named, accepted, all, err)
			}
		}
	}
}

func TestPoolsEndWithTheirRecordings(t *testing.T) {
	r := run(t, recorded(t, campaign(2, 2, 4)), Options{Training: model.Options{Pool: 5}, Methods: []string{"kld", "mda:traits"}, SkipLeftOut: true})
	if !says(r.Methods[0].Cautions, "16 of 16 bursts were in pools of fewer than 5") || says(r.Methods[1].Cautions, "pools") {
		t.Errorf("cautions: %q", r.Warnings())
	}
}

func TestAnArraysRowsAreTrialsAndNoRecording(t *testing.T) {
	c := campaign(2, 1, 1)
	made, err := c.Scene.Record(c.Protocol, slices.Repeat(c.Devices, 8)...)
	if err != nil {
		t.Fatal(err)
	}
	const length = 512
	var array dataset.Recording
	var samples []complex64
	for row, b := range made.Bursts {
		samples = append(samples, made.Samples[b.Start:][:length]...)
		array.Spans = append(array.Spans, dataset.Span{Start: int64(row * length), Length: length, Device: b.Device})
	}
	array.Source = recording.FromSamples(recording.Info{Name: "rows", RowLength: length}, samples)
	m := run(t, dataset.Set{Recordings: []dataset.Recording{array}}, Options{Training: onTraits, Folds: 2, SkipLeftOut: true}).Methods[0]
	if named := m.Bursts.Named; named.Value != 1 || named.Items != 16 || named.Groups != 16 || m.Recordings.Named.Items != 0 {
		t.Errorf("bursts %+v, recordings %+v", named, m.Recordings.Named)
	}
}

func TestNoiseBringsABurstToItsSNR(t *testing.T) {
	b := &burst.Burst{Samples: slices.Repeat([]complex64{2}, 1<<14), To: 1 << 14}
	b.AddNoise(0.04, rand.NewPCG(1, 1)) // 20 dB
	for snrDB, want := range map[float64]float64{0: 0, 15: 15, 30: 20} {
		var power float64
		for _, z := range (&noise{snrDB: snrDB}).copyOf(b).Samples {
			power += float64(real(z-2)*real(z-2)+imag(z)*imag(z)) / float64(len(b.Samples))
		}
		if got := 10 * math.Log10(4/power); math.Abs(got-want) > 0.2 {
			t.Errorf("asked for %g dB: got %.2f, want %g", snrDB, got, want)
		}
	}
}

func TestTheReportIsTheSameOnAnyNumberOfThreads(t *testing.T) {
	set := recorded(t, campaign(3, 2, 3))
	for _, clean := range []bool{false, true} {
		o := Options{Methods: []string{"mda:traits", "kld"}, SNRdB: []float64{60, -30}, CleanTraining: clean, SkipLeftOut: clean, Pictures: true}
		var reports []string
		for _, threads := range []int{1, 3} {
			m, _ := compute.New("", threads)
			r, err := Run(t.Context(), m, set, o)
			if err != nil {
				t.Fatal(err)
			}
			var page strings.Builder
			if _, err := r.Page("title").WriteTo(&page); err != nil {
				t.Fatal(err)
			}
			reports = append(reports, fmt.Sprint(r.Figures(), page.String()))
			mda := r.Methods[0]
			if low, high := mda.Noise[0], mda.Noise[1]; low.Named.Value > 0.7 || low.Noisier > 0 || high.Noisier != 1 || high.Named != mda.Bursts.Named {
				t.Errorf("with clean training %v, the sweep is %+v", clean, mda.Noise)
			}
			if c := r.Methods[1].Against; mda.Against != nil || c.Lead != r.Methods[1].Bursts.Named.Value-mda.Bursts.Named.Value || c.Low > c.Lead || c.High < c.Lead {
				t.Errorf("kld against mda: %+v", c)
			}
		}
		if reports[0] != reports[1] {
			t.Errorf("with clean training %v, 1 and 3 threads give different reports", clean)
		}
		for _, plot := range []string{"Bursts in device-1", "A burst of", "Natural measure", "Fingerprint space", "Confusion", "Accuracy against SNR", "Owners accepted", "Relevance"} {
			if !strings.Contains(reports[0], plot) {
				t.Errorf("the page has no %q", plot)
			}
		}
	}
}

func TestTestDataThatWasTrainedOn(t *testing.T) {
	dir := t.TempDir()
	load := func(name string) dataset.Recording {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, make([]byte, 1000), 0o600); err != nil {
			t.Fatal(err)
		}
		sources, err := recording.Find(path, recording.Hints{})
		if err != nil {
			t.Fatal(err)
		}
		return dataset.Recording{Source: sources[0], Device: "a"}
	}
	of := func(r dataset.Recording, session string, spans ...dataset.Span) dataset.Set {
		r.Session, r.Spans = session, spans
		return dataset.Set{Recordings: []dataset.Recording{r}}
	}
	x, y, rows := load("x.cu8"), load("y.cu8"), blobs(2, 5, 1, 1)
	for _, c := range []struct {
		train, test dataset.Set
		want        string
	}{
		{of(x, "monday"), of(y, "friday"), "[] <nil>"},
		{of(x, "monday"), of(y, "monday"), "share sessions"},
		{of(x, ""), of(x, ""), "in both the training data and --test"},
		{of(x, ""), of(x, "", dataset.Span{Length: 9}), "in both the training data and --test"},
		{of(x, "", dataset.Span{Length: 9}), of(x, "", dataset.Span{Start: 9, Length: 9}), "Other parts of"},
		{dataset.Set{Table: rows}, dataset.Set{Table: rows}, "in both the training data and --test"},
		{dataset.Set{Table: rows.Take([]int{0, 1})}, dataset.Set{Table: rows}, "2 of 10"},
		{dataset.Set{Table: rows}, of(x, ""), "one kind"},
	} {
		if got := fmt.Sprintln(checkTest(c.train, c.test)); !strings.Contains(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestDegenerateDataGivesAReport(t *testing.T) {
	lonely, constant := blobs(3, 5, 9, 1).Take([]int{0, 1, 2, 3, 4, 6, 7}), blobs(2, 5, 9, 1)
	clear(constant.Values.Data)
	narrow, _ := blobs(14, 4, 1, 1).Select([]string{"sharp"})
	for name, c := range map[string]struct{ data, test dataset.Set }{
		"one device":            {data: dataset.Set{Table: blobs(1, 9, 0, 1)}},
		"one row":               {data: dataset.Set{Table: lonely}},
		"constant":              {data: dataset.Set{Table: constant}},
		"one feature":           {data: dataset.Set{Table: narrow}},
		"nothing but strangers": {dataset.Set{Table: blobs(2, 9, 9, 1)}, dataset.Set{Table: blobs(3, 2, 9, 2).Take([]int{2, 5})}},
	} {
		r := run(t, c.data, Options{Methods: []string{"auto", "mda"}, Test: c.test, Pictures: true})
		var page strings.Builder
		if _, err := r.Page(name).WriteTo(&page); err != nil {
			t.Fatal(err)
		}
		if text := fmt.Sprint(r.Tables(), page.String()); strings.Contains(text, "NaN") || strings.Contains(text, "%!") || len(r.Figures()) < 3 {
			t.Errorf("%s: %v", name, r.Tables())
		}
		if name == "one row" && !says(r.Cautions, `No burst of "c" could be tested`) {
			t.Errorf("cautions: %q", r.Cautions)
		}
	}
}

func TestFaults(t *testing.T) {
	rows := dataset.Set{Table: blobs(2, 5, 9, 1)}
	for want, o := range map[string]Options{
		"give 2 to":          {Folds: 1},
		"a table has none":   {SNRdB: []float64{3}},
		"at most 200 SNRs":   {SNRdB: []float64{math.NaN()}},
		"needs --snr":        {CleanTraining: true},
		`not "svm"`:          {Methods: []string{"svm"}},
		`not "fast"`:         {Baseline: "mda:fast"},
		"kld: blobs1: kld c": {Methods: []string{"mda", "kld"}},
	} {
		if _, err := Run(t.Context(), nil, rows, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := Run(t.Context(), nil, dataset.Set{Table: blobs(2, 1, 9, 1)}, Options{}); err == nil || !strings.Contains(err.Error(), "nothing can be held out") {
		t.Errorf("one row a device: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	var o Options
	o.Training.Progress = func(stage string, _, _ int) {
		if stage == "evaluating" {
			cancel()
		}
	}
	if _, err := Run(ctx, nil, rows, o); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	cancel()
}

func TestParseSNRs(t *testing.T) {
	for text, want := range map[string][]float64{
		"0:6:2": {0, 2, 4, 6}, "0:5:2": {0, 2, 4}, "-1:1": {-1, 0, 1}, "0:0.3:0.1": {0, 0.1, 0.2, 0.3}, "5, 10,0:1": {5, 10, 0, 1},
		"": nil, "6:0:2": nil, "0:6:0": nil, "0:1:1:1": nil, "NaN": nil, "Inf": nil, "0:24:1e-300": nil, "ten": nil,
	} {
		if got, err := ParseSNRs(text); !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%q: got %v, %v, want %v", text, got, err, want)
		}
	}
}
