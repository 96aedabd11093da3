package model_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/simulate"
	"github.com/rfprint/rfprint/internal/testenv"
)

func encode(t testing.TB, m *model.Model) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := m.Write(&file); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func decode(file []byte) (*model.Model, error) {
	return model.Read("devices.rfp", bytes.NewReader(file), int64(len(file)))
}

// reload checks that a model loses nothing in its file.
func reload(t testing.TB, m *model.Model) *model.Model {
	t.Helper()
	file := encode(t, m)
	loaded, err := decode(file)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(encode(t, loaded), file) {
		t.Fatal("the model changed in its file")
	}
	return loaded
}

func TestAModelReadForScoringGivesTheSameVerdictsAndShowsDamage(t *testing.T) {
	recordings := recordingsOf(record(fleet(simulate.GenericQPSK(), 3, 1)))
	whole := train(t, recordings, model.Options{})
	file := encode(t, whole)
	read := func() (*model.Model, error) {
		return model.ReadForScoring("devices.rfp", bytes.NewReader(file), int64(len(file)))
	}
	light := testenv.Must(read())
	if got, want := identify(t, light, model.Query{}, recordings...), identify(t, whole, model.Query{}, recordings...); !reflect.DeepEqual(got, want) {
		t.Error("the verdicts differ")
	}
	testenv.WantError(t, light.Write(io.Discard), "only for scoring")
	_, err := light.Enroll(t.Context(), nil, model.Change{Remove: light.Devices()[:1]})
	testenv.WantError(t, err, "only for scoring")

	file[bytes.Index(file, []byte("sample_fingerprints"))+1000] ^= 1
	_, err = read()
	testenv.WantError(t, err, "damaged", "sample_fingerprints")
}

func TestAModelIsTheSameOnAnyThreadsAndFromItsFile(t *testing.T) {
	takes := record(fleet(simulate.GenericQPSK(), 3, 1))
	pooling := using(0, model.KLD)
	pooling.Pool = 2
	cosine := using(fingerprint.WithRFDNA, classify.GRLVQI)
	cosine.Classifier.Distance = classify.Cosine{}
	for _, o := range []model.Options{{}, pooling, cosine, using(fingerprint.WithHistogram, classify.MDA), using(fingerprint.WithEntropy, classify.KNN)} {
		var models []*model.Model
		for _, threads := range []int{1, 3} {
			models = append(models, testenv.Must(model.Train(t.Context(), testenv.Must(compute.New("", threads)), dataset.Set{Recordings: recordingsOf(takes)}, o)))
		}
		if !bytes.Equal(encode(t, models[0]), encode(t, models[1])) {
			t.Errorf("%+v: the threads changed the model", o)
		}
		if want, got := ask(t, models[0], takes), ask(t, reload(t, models[0]), takes); !reflect.DeepEqual(got, want) {
			t.Errorf("%+v: the file changed the verdicts", o)
		}
	}
}

// rewrite returns a model's file with one member changed, or dropped if change returns nil.
func rewrite(file []byte, name string, change func([]byte) []byte) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, member := range testenv.Must(zip.NewReader(bytes.NewReader(file), int64(len(file)))).File {
		content := testenv.Must(io.ReadAll(testenv.Must(member.Open())))
		if member.Name == name {
			content = change(content)
		}
		if content != nil {
			testenv.Must(testenv.Must(w.CreateHeader(&zip.FileHeader{Name: member.Name})).Write(content))
		}
	}
	testenv.Must(0, w.Close())
	return out.Bytes()
}

const fixture = "testdata/format1.rfp"

// The fixture is of simulated radios, and stays as it is when the format changes.
func TestFormat1StillOpens(t *testing.T) {
	m, err := model.Load(fixture)
	if err != nil {
		t.Fatal(err)
	}
	c := fixtureFleet()
	again := record(later(c))
	atLeast(t, "accepted", ask(t, m, only(again, isNot(c.Devices[2].Name))).accepted(), 90)
	m = enroll(t, m, adding(only(record(c), is(c.Devices[2].Name))))
	atLeast(t, "named after enrolling", ask(t, m, again).named(), 95)
}

func fixtureFleet() simulate.Campaign {
	c := fleet(simulate.BluetoothLE(), 3, 10)
	c.Recordings, c.Bursts = 4, 2
	return c
}

func TestADamagedModelIsRefused(t *testing.T) {
	file := testenv.Must(os.ReadFile(fixture))
	whole := encode(t, testenv.Must(decode(file)))
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		altered := slices.Clone(file)
		altered[random.IntN(len(file))] ^= 1 << random.IntN(8)
		// A zip repeats some facts, so a flipped bit may leave the model whole.
		if m, err := decode(altered); err == nil && !bytes.Equal(encode(t, m), whole) {
			t.Fatal("an altered model was read")
		} else if err != nil {
			testenv.WantError(t, err, "devices.rfp")
		}
		_, err := decode(file[:random.IntN(len(file))])
		testenv.WantError(t, err, "devices.rfp", "cut short")
	}
	for _, member := range testenv.Must(zip.NewReader(bytes.NewReader(file), int64(len(file)))).File {
		_, err := decode(rewrite(file, member.Name, func([]byte) []byte { return nil }))
		testenv.WantError(t, err, "devices.rfp")
	}
	_, err := decode(rewrite(file, "model.json", func(text []byte) []byte {
		return []byte(strings.NewReplacer(`"version": 1`, `"version": 2`, `"pool": 1`, `"pool": {}`).Replace(string(text)))
	}))
	testenv.WantError(t, err, "version 2", "newer")
	_, err = decode(rewrite(file, "profile_gains.npy", func(array []byte) []byte {
		return append(array[:len(array)-8], bytes.Repeat([]byte{0xff}, 8)...)
	}))
	testenv.WantError(t, err, "profile_gains.npy", "NaN")
}

func TestAnEditedModelIsRefused(t *testing.T) {
	file := encode(t, testenv.Must(model.Load(fixture)))
	editHeader := func(edit func(map[string]any)) []byte {
		return rewrite(file, "model.json", func(text []byte) []byte {
			var values map[string]any
			testenv.Must(0, json.Unmarshal(text, &values))
			edit(values)
			return testenv.Must(json.Marshal(values))
		})
	}
	if _, err := decode(editHeader(func(map[string]any) {})); err != nil {
		t.Errorf("only respaced: %v", err)
	}
	_, err := decode(editHeader(func(values map[string]any) { values["limit"] = 1000 }))
	testenv.WantError(t, err, "devices.rfp", "altered")
	_, err = decode(editHeader(func(values map[string]any) { values["limit"] = 1000; delete(values, "digest") }))
	testenv.WantError(t, err, "devices.rfp", "altered")
	if _, err := decode(reseal(editHeader(func(values map[string]any) { values["limit"] = 1000 }))); err != nil {
		t.Errorf("with a new digest: %v", err)
	}
	_, err = decode(rewrite(file, "profile_centres.npy", func(array []byte) []byte {
		array[len(array)-8]++
		return array
	}))
	testenv.WantError(t, err, "devices.rfp", "altered")
}

// reseal gives an edited model the digest of what it now holds.
func reseal(file []byte) []byte {
	checksums := map[string]uint32{}
	for _, member := range testenv.Must(zip.NewReader(bytes.NewReader(file), int64(len(file)))).File {
		checksums[member.Name] = member.CRC32
	}
	delete(checksums, "model.json")
	return rewrite(file, "model.json", func(text []byte) []byte {
		sum, _ := model.Digest(text, checksums) // text that has none is refused anyway
		return regexp.MustCompile(`"digest": ?"\w*"`).ReplaceAll(text, []byte(`"digest":"`+sum+`"`))
	})
}

// FuzzRead changes a member, and mends the checksum and the digest, so that only the checks
// of sense are left. Pass -fuzzminimizetime 1x, or shrinking the first find takes the whole run.
func FuzzRead(f *testing.F) {
	file := testenv.Must(os.ReadFile(fixture))
	members := testenv.Must(zip.NewReader(bytes.NewReader(file), int64(len(file)))).File
	for i, member := range members {
		content := testenv.Must(io.ReadAll(testenv.Must(member.Open())))
		if compact := new(bytes.Buffer); json.Compact(compact, content) == nil {
			content = compact.Bytes()
		}
		if len(content) < 8<<10 {
			f.Add(uint8(i), content)
		}
	}
	c := fixtureFleet()
	c.Recordings, c.Bursts = 1, 2
	takes := record(c)[2:]
	f.Fuzz(func(t *testing.T, member uint8, content []byte) {
		m, err := decode(reseal(rewrite(file, members[int(member)%len(members)].Name, func([]byte) []byte { return content })))
		if err != nil {
			testenv.WantError(t, err, "devices.rfp")
			return
		}
		_ = m.Identify(t.Context(), nil, inputs(takes[0].Recording), model.Query{}, func(v model.Verdict) error {
			if v.Accepted() != (v.Score <= 1) || v.Score < 0 || math.IsInf(v.Score, 0) {
				t.Errorf("got %+v", v)
			}
			return nil
		})
		_, _ = m.Enroll(t.Context(), nil, adding(takes))
	})
}
