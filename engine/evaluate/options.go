package evaluate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/model"
)

const (
	defaultFolds = 5
	maxFolds     = 1000
	maxSNRs      = 200
	maxSNRdB     = 100
)

// Options say what to measure. The zero value cross-validates the default model.
type Options struct {
	// Training is how each model is trained. Its classifier's Seed also seeds the
	// added noise, and its Listener hears of the evaluation as a whole.
	Training model.Options
	// Methods are compared on the same splits. Each is auto or one of
	// model.Methods, with any variants after colons: cosine, euclidean, tune,
	// nominal, squared, plain, or kinds of feature, as in "grlvqi:cosine:rfdna".
	// With none, Training names the one method.
	Methods []string
	// Baseline is the method that others are measured against. By default it is
	// mda if that is among several, or else the first.
	Baseline string

	// Test, unless it is empty, is tested on in place of cross-validation. Its
	// devices that were not trained on are strangers.
	Test dataset.Set
	// Folds is the most blocks that each device's data is cut into. 0 means 5.
	Folds int
	// SkipLeftOut spares the trainings that leave out devices to see them refused.
	SkipLeftOut bool
	// Margin draws the ROCs from the margin between the claimed device's distance
	// and the best other's, in place of the score that Verify uses.
	Margin bool

	// SNRdB lists the signal-to-noise ratios to bring the bursts down to.
	SNRdB []float64
	// CleanTraining adds the noise only to the tested bursts. Otherwise each SNR
	// has its own models, trained at that SNR.
	CleanTraining bool

	// Pictures gathers the waveforms and fingerprints that Result.Page draws.
	Pictures bool
}

// contender is a method, and how to train it.
type contender struct {
	name string
	model.Options
}

// resolve checks the options, fills in their defaults, and returns what to compare.
func (o *Options) resolve() ([]contender, error) {
	o.Folds, o.SNRdB = cmp.Or(o.Folds, defaultFolds), slices.Compact(slices.Sorted(slices.Values(o.SNRdB)))
	switch {
	case o.Folds < 2 || o.Folds > maxFolds:
		return nil, fmt.Errorf("cannot cross-validate in %d folds; give 2 to %d", o.Folds, maxFolds)
	case len(o.SNRdB) > maxSNRs || slices.ContainsFunc(o.SNRdB, func(snr float64) bool { return !(math.Abs(snr) <= maxSNRdB) }):
		return nil, errSNRs
	case o.CleanTraining && len(o.SNRdB) == 0:
		return nil, errors.New("--clean-training says where added noise goes, so it needs --snr")
	}
	names := slices.Clone(o.Methods)
	if len(names) == 0 {
		names = []string{cmp.Or(string(o.Training.Classifier.Method), "auto")}
	}
	if o.Baseline != "" {
		names = append(names, o.Baseline)
	}
	var distinct []string
	for _, name := range names {
		if name = strings.TrimSpace(name); !slices.Contains(distinct, name) {
			distinct = append(distinct, name)
		}
	}
	switch {
	case len(distinct) == 1:
		o.Baseline = ""
	case o.Baseline == "":
		o.Baseline = distinct[max(slices.Index(distinct, string(classify.MDA)), 0)]
	}
	contenders := make([]contender, len(distinct))
	for i, name := range distinct {
		var err error
		if contenders[i], err = newContender(name, o.Training, len(distinct) > 1); err != nil {
			return nil, err
		}
	}
	return contenders, nil
}

func newContender(name string, o model.Options, amongOthers bool) (contender, error) {
	words := strings.Split(name, ":")
	method := classify.Method(words[0])
	if method == "auto" {
		method = ""
	} else if !slices.Contains(model.Methods(), method) {
		return contender{}, fmt.Errorf("a method is auto or one of %v, not %q", model.Methods(), words[0])
	}
	o.Classifier.Method, o.Listener = method, model.Listener{}
	if amongOthers {
		dropOthersSettings(&o)
	}
	var features fingerprint.Features
	for _, variant := range words[1:] {
		var kind fingerprint.Features
		switch c := &o.Classifier; {
		case variant == "cosine":
			c.Distance = classify.Cosine{}
		case variant == "euclidean":
			c.Distance = classify.Euclidean{}
		case variant == "tune":
			c.Tune = true
		case variant == "nominal":
			c.Nominal = true
		case variant == "squared":
			c.SquaredCost = true
		case variant == "plain":
			c.PlainMDA = true
		case kind.UnmarshalText([]byte(variant)) == nil:
			features |= kind
		default:
			return contender{}, fmt.Errorf("method %q: a variant is cosine, euclidean, tune, nominal, squared, plain or a kind of feature, not %q", name, variant)
		}
	}
	o.Recipe.Features = cmp.Or(features, o.Recipe.Features)
	return contender{name, o}, nil
}

// dropOthersSettings lets one list of settings serve methods that cannot all take them.
func dropOthersSettings(o *model.Options) {
	switch o.Classifier.Method {
	case model.KLD:
		o.Recipe.Features, o.Classifier.Distance, o.Classifier.Tune = 0, nil, false
		return
	case classify.MDA:
		o.Classifier.Distance, o.Classifier.Tune = nil, false
	case classify.KNN:
		o.Classifier.Tune = false
	}
	o.Pool = 0
}

var errSNRs = fmt.Errorf("give at most %d SNRs, each from -%d to %[2]d dB", maxSNRs, maxSNRdB)

// ParseSNRs reads decibels as FROM:TO:STEP, such as 0:24:2, or as a list with
// commas. Without a step, it is 1.
func ParseSNRs(text string) (snrs []float64, err error) {
	for part := range strings.SplitSeq(text, ",") {
		fields, values := strings.Split(part, ":"), []float64{0, 0, 1}
		for i, field := range fields {
			value, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
			if err != nil || i >= len(values) {
				return nil, fmt.Errorf("SNRs are FROM:TO:STEP in dB, such as 0:24:2, or a list such as 5,10,20, not %q", text)
			}
			values[i] = value
		}
		if len(fields) == 1 {
			values[1] = values[0]
		}
		from, to, step := values[0], values[1], values[2]
		if !(from <= to && step > 0) {
			return nil, fmt.Errorf("the SNRs %q do not rise; put the lowest first, with a step above 0", part)
		}
		steps := math.Floor((to-from)/step + 1e-9)
		if from < -maxSNRdB || to > maxSNRdB || steps+float64(len(snrs)) >= maxSNRs {
			return nil, errSNRs
		}
		for i := range int(steps) + 1 {
			snrs = append(snrs, math.Round((from+float64(i)*min(step, 2*maxSNRdB))*1e6)/1e6)
		}
	}
	return snrs, nil
}
