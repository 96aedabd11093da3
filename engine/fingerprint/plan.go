package fingerprint

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Features is a set of kinds of feature.
type Features uint8

// The kinds of feature, in the order in which a fingerprint holds them.
const (
	WithTraits Features = 1 << iota
	WithShape           // the shared part's departure from the fleet's mean waveform; only for Other
	WithRFDNA
	WithHistogram
	WithEntropy

	regional = WithRFDNA | WithHistogram | WithEntropy
)

var featureNames = [...]string{"traits", "shape", "rfdna", "histogram", "entropy"}

// Has reports whether any of some kinds is in the set.
func (f Features) Has(kinds Features) bool { return f&kinds != 0 }

// String lists the kinds with commas. The empty set is "auto".
func (f Features) String() string {
	var names []string
	for i, name := range featureNames {
		if f.Has(1 << i) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return "auto"
	}
	return strings.Join(names, ",")
}

// MarshalText writes what UnmarshalText reads.
func (f Features) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads auto, or a list of kinds with commas.
func (f *Features) UnmarshalText(text []byte) error {
	if *f = 0; string(text) == "auto" {
		return nil
	}
	for name := range strings.SplitSeq(string(text), ",") {
		i := slices.Index(featureNames[:], strings.TrimSpace(name))
		if i < 0 {
			return fmt.Errorf("features are auto, or a list of %s, not %q", strings.Join(featureNames[:], ", "), name)
		}
		*f |= 1 << i
	}
	return nil
}

// Recipe is a user's choice of features.
type Recipe struct {
	Features  Features  `json:"features"`
	Region    Region    `json:"region"`
	RFDNA     RFDNA     `json:"rfdna"`
	Histogram Histogram `json:"histogram"`
	Entropy   Entropy   `json:"entropy"`
}

// Validate reports a setting that is out of range.
func (r Recipe) Validate() error {
	return errors.Join(r.RFDNA.Validate(), r.Histogram.Validate(), r.Entropy.Validate())
}

// UsesRegion reports whether any feature describes the region.
func (r Recipe) UsesRegion() bool { return r.Features.Has(regional) }

// NeedsSignal reports whether the features depend on what LearnSignal finds.
func (r Recipe) NeedsSignal() bool { return r.Features.Has(^regional) || r.Region.Kind != Whole }

// Plan is all that decides a burst's fingerprint.
type Plan struct {
	Recipe
	Signal Signal `json:"signal"`
	// ChecksKind gives no fingerprint to a burst of another kind of signal. Traits do so in any case.
	ChecksKind bool `json:"checks_kind"`
}

// Validate reports a plan that cannot be followed.
func (p *Plan) Validate() error {
	switch {
	case p.Features == 0:
		return errors.New("no features are chosen")
	case p.Features.Has(WithShape) && len(p.Signal.Reference) == 0:
		return errors.New("shape needs a signal with no two levels, whose bursts begin alike; choose other --features")
	case p.NeedsSignal():
		return errors.Join(p.Recipe.Validate(), p.Signal.Validate())
	}
	return p.Recipe.Validate()
}

// ReadsHead reports whether any feature rests on the part that the enrolled devices share.
func (p *Plan) ReadsHead() bool {
	return p.UsesRegion() && p.Region.Kind <= Transient || p.Features.Has(^regional) && len(p.Signal.Reference) > 0
}

// Names returns the name of each feature.
func (p *Plan) Names() (names []string) {
	for kind := WithTraits; kind <= WithEntropy; kind <<= 1 {
		names = append(names, p.namesOf(kind)...)
	}
	return names
}

func (p *Plan) namesOf(kind Features) []string {
	switch p.Features & kind {
	case WithTraits:
		return p.Signal.TraitNames()
	case WithShape:
		return shapeNames(p.Signal.Shared)
	case WithRFDNA:
		return p.RFDNA.Names()
	case WithHistogram:
		return p.Histogram.Names()
	case WithEntropy:
		return p.Entropy.Names()
	}
	return nil
}

// Columns returns the places in a fingerprint of some of its kinds of feature.
func (p *Plan) Columns(kinds Features) (columns []int) {
	at := 0
	for kind := WithTraits; kind <= WithEntropy; kind <<= 1 {
		for range p.namesOf(kind) {
			if kinds.Has(kind) {
				columns = append(columns, at)
			}
			at++
		}
	}
	return columns
}
