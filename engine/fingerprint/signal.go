package fingerprint

import (
	"errors"
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/burst"
)

// Kind is how a signal is keyed.
type Kind string

// The kinds of signal.
const (
	OOK   Kind = "ook"
	FSK   Kind = "fsk"
	Other Kind = "other" // no two levels to be seen: PSK, OFDM, chirps, or under four samples a symbol
)

// Signal is what the bursts of one kind of device have in common.
type Signal struct {
	Kind Kind `json:"kind"`
	// Symbol is the length of a symbol; for Other, one over the bandwidth.
	Symbol float64 `json:"symbol"`
	// Band is how far from its carrier a burst is kept.
	Band float64 `json:"band"`
	// Carriers are where to look for a burst that a neighbour hides. For Other,
	// it is the one carrier that the reference has.
	Carriers []float64 `json:"carriers"`
	// Runs lists the usual low and high runs, in symbols and commonest first. It
	// is empty if runs are whole numbers of symbols.
	Runs [2][]float64 `json:"runs"`
	// Continuous says that FSK keeps its phase from one tone to the next.
	Continuous bool `json:"continuous"`

	// FromStart says that ready-cut bursts come aligned, so a region begins at
	// their first sample. Otherwise it begins at the leading edge.
	FromStart bool `json:"from_start"`
	// Lead is how long before its leading edge such a burst begins.
	Lead int `json:"lead"`
	// Abrupt says that ready-cut bursts hold no turn-on. Transient is then all of them that holds no id.
	Abrupt bool `json:"abrupt"`
	// Shared is the length of the part that all devices send alike, or 0 if there is none.
	Shared int `json:"shared"`
	// Transient is the length of the turn-on.
	Transient int `json:"transient"`
	// Reference is the mean waveform of the shared part, for Other.
	Reference []complex64 `json:"-"`
}

// Keyed reports whether the signal has two levels, which its traits are measured on.
func (s *Signal) Keyed() bool { return s.Kind != Other }

// Validate reports a signal that no training gives.
func (s *Signal) Validate() error {
	within := func(least, most float64, values ...float64) bool {
		return !slices.ContainsFunc(values, func(v float64) bool { return !(v >= least && v <= most) })
	}
	valid := slices.Contains([]Kind{OOK, FSK, Other}, s.Kind) &&
		within(1, maxSymbol, s.Symbol) && within(s.leastBand(), math.Pi, s.Band) &&
		within(-2*math.Pi, 2*math.Pi, s.Carriers...) && len(s.Carriers) <= maxCarriers &&
		within(0.1, burst.MaxLength, slices.Concat(s.Runs[:]...)...) && (len(s.Runs[0]) == 0) == (len(s.Runs[1]) == 0) &&
		max(len(s.Runs[0]), len(s.Runs[1])) <= runClasses &&
		within(0, maxHead, float64(s.Shared), float64(s.Transient), float64(s.Lead)) &&
		(len(s.Reference) == 0 || len(s.Reference) == s.Shared && s.Shared >= minShared && len(s.Carriers) == 1)
	if !valid {
		return errors.New("the description of the signal is out of range")
	}
	return nil
}

// leastBand bounds the length of the filters.
func (s *Signal) leastBand() float64 {
	if s.Keyed() {
		return 1 / s.Symbol
	}
	return 1e-3
}

// edgeHead is how much of a burst's beginning its level is taken from.
func (s *Signal) edgeHead() int { return int(64 + 8*s.Symbol) }

// The traits, in the order of their features.
const (
	traitCarrier   = iota // the middle of the tones, in radians per sample
	traitClock            // the logarithm of the symbol's length
	traitBias             // how much longer high runs are than low ones, in symbols
	traitDrift            // the carrier's change over the burst
	traitSettle           // the carrier's extra offset at turn-on
	traitChirp            // the frequency's change within a short run
	traitDeviation        // from the carrier to a tone
	traitShaping          // the share of the deviation that a short run gains
	traitCount
)

var traitNames = [traitCount]string{"carrier", "clock", "bias", "drift", "settle", "chirp", "deviation", "shaping"}

// TraitNames lists the traits that can be measured on this signal. The carrier is always first.
func (s *Signal) TraitNames() []string {
	switch {
	case s.Kind == FSK:
		return traitNames[:]
	case s.Kind == OOK:
		return traitNames[:traitDeviation]
	case len(s.Reference) > 0:
		return []string{traitNames[traitCarrier], traitNames[traitDrift], traitNames[traitDeviation]}
	}
	return traitNames[:traitClock]
}

// BitEffects returns, for each trait, how far a burst's bits can move it where noise moves it less.
// The slicer's threshold follows the balance of the bits. Off the grid, so does the mix of runs that are timed.
func (s *Signal) BitEffects() []float64 {
	var effects [traitCount]float64
	if effects[traitBias] = 0.025; s.Kind == FSK {
		effects[traitBias] = 0.12
	}
	if len(s.Runs[0]) > 0 {
		effects[traitClock], effects[traitBias] = 0.03, 0.12
	}
	return effects[:len(s.TraitNames())]
}
