package fingerprint_test

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/simulate"
	"github.com/rfprint/rfprint/kernels"
)

// sentBursts returns three bursts of each device, with the silence around them.
func sentBursts(t *testing.T, p simulate.Protocol, fleet []simulate.Device) (bursts []*burst.Burst, devices []int) {
	t.Helper()
	scene := p.Scene(1)
	r, err := scene.Record(p, slices.Repeat(fleet, 3)...)
	if err != nil {
		t.Fatal(err)
	}
	for i, b := range r.Bursts {
		samples, noise := r.Samples[b.Start-300:b.Start+b.Length+300], math.Pow(10, -scene.SNRdB/10)/16
		bursts, devices = append(bursts, &burst.Burst{Samples: samples, From: 300, To: len(samples) - 300, Noise: float32(noise)}), append(devices, i%len(fleet))
	}
	return bursts, devices
}

func idealFleet(p simulate.Protocol) []simulate.Device {
	fleet := p.Fleet(3, 1)
	for i := range fleet {
		fleet[i].Radio = simulate.Radio{CarrierPPM: 4 * float64(i), ClockPPM: 2000 * float64(i), DeviationPercent: 3 * float64(i)}
	}
	return fleet
}

func TestTraitsMeasureTheRadio(t *testing.T) {
	for _, p := range []simulate.Protocol{simulate.GenericFSK(10e3, 64), simulate.OOKManchester(), simulate.ZWaveR2()} {
		fleet := idealFleet(p)
		bursts, devices := sentBursts(t, p, fleet)
		plan := fingerprint.Plan{Recipe: fingerprint.Recipe{Features: fingerprint.WithTraits}, Signal: fingerprint.LearnSignal(kernels.Best(), bursts, devices)}
		extractor, hertz := fingerprint.NewExtractor(kernels.Best(), &plan), p.RateHz/(2*math.Pi)
		traits := make([]float64, extractor.Len())
		for i, b := range bursts {
			if err := extractor.Extract(traits, b); err != nil {
				t.Fatal(err)
			}
			radio := fleet[devices[i]].Radio
			check := func(name string, scale, want, tolerance float64) {
				if j := slices.Index(plan.Names(), name); j >= 0 && !(math.Abs(scale*traits[j]-want) <= tolerance) {
					t.Errorf("%s: the %s is %g, want %g", p.Name, name, scale*traits[j], want)
				}
			}
			check("carrier", hertz, p.CarrierHz*(1+radio.CarrierPPM/1e6)-p.CenterHz, 15)
			check("clock", 1, math.Log(p.RateHz/p.SymbolRateHz/(1+radio.ClockPPM/1e6)), 2e-4)
			check("deviation", hertz, math.Abs(p.DeviationHz)*(1+radio.DeviationPercent/100), 0.02*math.Abs(p.DeviationHz))
		}
	}
}

func TestTheSharedRegionEndsBeforeTheID(t *testing.T) {
	for _, p := range []simulate.Protocol{simulate.GenericFSK(10e3, 64), simulate.BluetoothLE()} {
		fleet := idealFleet(p)
		fleet[0].ID, fleet[1].ID = 0, math.MaxUint64
		bursts, devices := sentBursts(t, p, fleet)
		preamble := (p.LeadSeconds + float64(len(p.Preamble))/p.SymbolRateHz) * p.RateHz
		if shared := float64(fingerprint.LearnSignal(kernels.Best(), bursts, devices).Shared); shared > preamble || shared < 0.85*preamble {
			t.Errorf("%s: %g samples are shared, and the preamble has %g", p.Name, shared, preamble)
		}
	}
}

func TestTraitsAreTheSameOnEveryTierAndAllocateNothing(t *testing.T) {
	for _, p := range []simulate.Protocol{simulate.GenericFSK(10e3, 64), simulate.OOKPWM(), simulate.BluetoothLE()} {
		bursts, devices := sentBursts(t, p, p.Fleet(2, 1))
		plan := fingerprint.Plan{Recipe: fingerprint.Recipe{Features: fingerprint.WithTraits}, Signal: fingerprint.LearnSignal(kernels.Go, bursts, devices)}
		var want []float64
		for _, tier := range kernels.Available() {
			if signal := fingerprint.LearnSignal(tier, bursts, devices); !reflect.DeepEqual(signal, plan.Signal) {
				t.Errorf("%s on %s: learned %+v, and plain Go %+v", p.Name, tier, signal, plan.Signal)
			}
			extractor := fingerprint.NewExtractor(tier, &plan)
			got := make([]float64, extractor.Len())
			allocations := testing.AllocsPerRun(3, func() { _ = extractor.Extract(got, bursts[1]) })
			if want == nil {
				want = got
			}
			if !slices.Equal(got, want) || allocations > 0 {
				t.Errorf("%s on %s: got %v with %g allocations, and plain Go %v", p.Name, tier, got, allocations, want)
			}
		}
	}
}

func TestAConstantRealRowHasZeroStatistics(t *testing.T) {
	plan := fingerprint.Plan{Recipe: fingerprint.Recipe{Features: fingerprint.WithRFDNA, Region: fingerprint.Region{Kind: fingerprint.Whole}}}
	for _, tier := range kernels.Available() {
		got := make([]float64, len(plan.Names()))
		err := fingerprint.NewExtractor(tier, &plan).Extract(got, &burst.Burst{Samples: slices.Repeat([]complex64{14.3}, 140), To: 140, Real: true, ReadyCut: true})
		if err != nil || slices.Min(got) != 0 || slices.Max(got) != 0 {
			t.Errorf("%s: got %v and %v", tier, got, err)
		}
	}
}

func TestABurstOfAnotherKindHasNoFingerprint(t *testing.T) {
	p, other := simulate.GenericFSK(10e3, 64), simulate.OOKPWM()
	bursts, devices := sentBursts(t, p, p.Fleet(2, 1))
	plan := fingerprint.Plan{Recipe: fingerprint.Recipe{Features: fingerprint.WithTraits | fingerprint.WithRFDNA}, Signal: fingerprint.LearnSignal(kernels.Best(), bursts, devices)}
	extractor := fingerprint.NewExtractor(kernels.Best(), &plan)
	others, _ := sentBursts(t, other, other.Fleet(1, 1))
	faint := bursts[0].Clone()
	faint.Noise = 1
	for want, b := range map[error]*burst.Burst{
		fingerprint.ErrOtherSignal: others[0], fingerprint.ErrTooShort: bursts[0].Beginning(400), fingerprint.ErrTooWeak: faint,
	} {
		row := make([]float64, extractor.Len())
		if err := extractor.Extract(row, b); !errors.Is(err, want) || slices.ContainsFunc(row, func(v float64) bool { return !math.IsNaN(v) }) {
			t.Errorf("got %v, want %v and no value", err, want)
		}
	}
}
