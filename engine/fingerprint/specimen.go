package fingerprint

import (
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/kernels"
)

// specimen is a burst that a signal is learned from, with what demodulating it found.
type specimen struct {
	*burst.Burst
	device int
	// stretch is its symbol length over the signal's. Cheap clocks differ by several percent.
	stretch float64
	// foreign says that it is not of this keyed signal.
	foreign bool
}

// specimens demodulates each burst, if the signal is keyed.
func (s *Signal) specimens(t kernels.Tier, bursts []*burst.Burst, devices []int) []specimen {
	var meter keyedMeter
	if s.Keyed() {
		meter.design(t, s)
	}
	all := make([]specimen, len(bursts))
	for i, b := range bursts {
		all[i] = specimen{Burst: b, device: devices[i], stretch: 1, foreign: s.Keyed() && meter.measure(b) != nil}
		if s.Keyed() && !all[i].foreign {
			all[i].stretch = math.Exp(meter.traits[traitClock]) / s.Symbol
		}
	}
	return all
}

// measurable leaves out the foreign specimens, unless all are.
func measurable(all []specimen) []specimen {
	if kept := slices.DeleteFunc(slices.Clone(all), func(s specimen) bool { return s.foreign }); len(kept) > 0 {
		return kept
	}
	return all
}

func unzip(specimens []specimen) (bursts []*burst.Burst, devices []int) {
	for _, s := range specimens {
		bursts, devices = append(bursts, s.Burst), append(devices, s.device)
	}
	return bursts, devices
}
