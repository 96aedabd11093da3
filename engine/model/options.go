package model

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/fingerprint"
)

// KLD is the natural-measure method: the device whose pooled histogram has the
// least Kullback-Leibler divergence from the burst's.
const KLD classify.Method = "kld"

// Methods lists what Options.Classifier.Method may be, other than empty for auto.
func Methods() []classify.Method {
	return []classify.Method{classify.GRLVQI, classify.GRLVQ, classify.GLVQ, classify.MDA, KLD, classify.KNN}
}

const maxPool = 1 << 16

// Options are a user's choices for training. The zero value learns them all.
type Options struct {
	Cut burst.Cut
	// Recipe chooses the features of recordings. With no Features, training chooses.
	Recipe fingerprint.Recipe
	// Classifier chooses the method. With no Method, training chooses.
	Classifier classify.Options
	// Pool is how many consecutive bursts make one histogram under KLD. 0 means 1.
	Pool int
	// FalseReject is the most of an owner's bursts to refuse. 0 means 2%.
	FalseReject float64

	// Bursts, if set, is what burst.Learn found in these recordings, so that several trainings share it.
	Bursts *burst.Settings
	// Alter, if set, returns what to train on in place of a burst, such as a copy
	// with noise. It is called concurrently.
	Alter func(*burst.Burst) *burst.Burst
	// AnyKind lets the papers' features describe a burst that does not look like
	// the learned signal. Strangers are then refused less well.
	AnyKind bool
	Listener
}

// Listener hears how long work is going. Both functions are optional, and may
// be called concurrently.
type Listener struct {
	// Warn is told of what is left out.
	Warn func(string)
	// Progress is told how many of a stage's steps are done.
	Progress func(stage string, done, total int)
}

func (l Listener) warnf(format string, args ...any) {
	if l.Warn != nil {
		l.Warn(fmt.Sprintf(format, args...))
	}
}

func (l Listener) progress(stage string, done, total int) {
	if l.Progress != nil {
		l.Progress(stage, done, total)
	}
}

// resolve checks the options, and fills in what the method implies.
func (o *Options) resolve() error {
	method := o.Classifier.Method
	if method == KLD {
		o.Recipe.Features = cmp.Or(o.Recipe.Features, fingerprint.WithHistogram)
		if o.Recipe.Region.Kind == fingerprint.Shared {
			o.Recipe.Region.Kind = fingerprint.Transient
		}
	}
	o.Pool = cmp.Or(o.Pool, 1)
	switch {
	case method != "" && !slices.Contains(Methods(), method):
		return fmt.Errorf("a method is auto or one of %v, not %q", Methods(), method)
	case method == KLD && o.Recipe.Features != fingerprint.WithHistogram:
		return fmt.Errorf("kld compares histograms, not %s; leave out --features, or choose another method", o.Recipe.Features)
	case method == KLD && !isEuclidean(o.Classifier.Distance):
		return errors.New("kld is a distance of its own; leave out --distance, or choose another method")
	case o.Pool < 1 || o.Pool > maxPool:
		return fmt.Errorf("cannot pool %d bursts; give 1 to %d", o.Pool, maxPool)
	case o.Pool > 1 && method != KLD:
		return errors.New("--pool adds histograms together, so it needs --method kld")
	case o.Classifier.Tune && (method == KLD || method == classify.MDA || method == classify.KNN):
		return fmt.Errorf("--tune sets learning rates, which %s does not have; leave it out, or choose grlvqi", method)
	}
	return cmp.Or(checkFalseReject(o.FalseReject), o.Recipe.Validate())
}

func isEuclidean(d classify.Distance) bool {
	return d == nil || d.Name() == classify.Euclidean{}.Name()
}
