package fingerprint

import (
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/burst"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

const (
	minSymbol  = 3.5 // samples; with fewer, edges cannot be placed
	maxSymbol  = 1 << 16
	runClasses = 4 // the most usual lengths of a level's runs
)

// trial is how well one guess at the keying explains some bursts.
type trial struct {
	signal Signal
	share  float64
	runs   [2][]float64 // every low and high run, in symbols of its own burst
}

// learnKeying returns the OOK or FSK signal that the bursts are, if any. width is their bandwidth.
func learnKeying(t kernels.Tier, bursts []*burst.Burst, width float64) (Signal, bool) {
	var meter keyedMeter
	var best trial
	few := dsp.Spread(bursts, 12)
	length := medianOf(few, func(b *burst.Burst) float64 { return float64(b.To - b.From) })
	for guess := 4.0; guess <= min(maxSymbol/4, length/minEdges) && best.share < 0.98; guess *= 2 {
		for _, kind := range []Kind{OOK, FSK} {
			s := Signal{Kind: kind, Symbol: guess, Band: min(max(0.7*width, 2/guess), math.Pi)}
			if next := try(t, &meter, s, few); next.share > best.share+0.02 {
				best = next
			}
		}
	}
	if best.share < 0.8 {
		return Signal{}, false
	}
	return settle(t, &meter, best, bursts)
}

// try slices bursts with a guess at the symbol length, and looks for the true one near it.
func try(t kernels.Tier, meter *keyedMeter, s Signal, bursts []*burst.Burst) trial {
	meter.design(t, &s)
	var result trial
	var symbols, shares, squareness []float64
	for _, b := range bursts {
		x := meter.keying(b)
		x = x[:min(len(x), int(1000*s.Symbol))]
		z := meter.slice(x, b.DC, s.findCenter(t, x, b.DC))
		if !meter.hasTwoLevels() || s.Kind == OOK && !meter.powerIsKeyed(x, b) || s.Kind == FSK && !isSteady(t, z) {
			continue
		}
		lengths := make([]float64, len(meter.clock.runs))
		for i, r := range meter.clock.runs {
			lengths[i] = r.length
		}
		shortRun := dsp.Quantile(lengths, 0.2)
		share := meter.clock.lock(shortRun, 0.25)
		if share < minShare {
			meter.clock.symbol = shortRun
		}
		for _, r := range meter.clock.runs {
			level := &result.runs[r.level()]
			*level = append(*level, r.length/meter.clock.symbol)
		}
		symbols, shares = append(symbols, meter.clock.symbol*float64(meter.baseband.factor)), append(shares, share)
		squareness = append(squareness, meter.slicer.squareness())
	}
	symbol := dsp.Median(symbols)
	if 2*len(symbols) <= len(bursts) || symbol < max(minSymbol, 0.7*s.Symbol) || symbol > 4*s.Symbol || dsp.Median(squareness) < 0.77 {
		return trial{}
	}
	result.signal, result.share = s, dsp.Median(shares)
	result.signal.Symbol = symbol
	// Any lengths fit more easily than whole ones do, so they must fit better.
	if usual, share := usualRuns(result.runs); share-0.12 > result.share {
		result.signal.Runs, result.share = usual, share-0.12
	}
	return result
}

// isSteady reports whether the power keeps to its level as FSK's does, down to about 6 dB over the noise.
func isSteady(t kernels.Tier, z []complex64) bool {
	power := make([]float32, len(z))
	t.Power(power, z, 0)
	var fourth, second float64
	// Each stretch has its own level, so fading does not count.
	for stretch := range slices.Chunk(power, 256) {
		sum := t.Sum(stretch)
		fourth, second = fourth+t.Dot(stretch, stretch)*float64(len(stretch)), second+sum*sum
	}
	return fourth < 1.4*second
}

// powerIsKeyed reports whether the unfiltered power is off in the low runs. A
// sweep through the filter looks keyed too, and so do the dips of PSK.
func (k *keyedMeter) powerIsKeyed(x []complex64, b *burst.Burst) bool {
	var energy, samples [2]float64
	for i, r := range k.clock.runs {
		at := func(part float64) int { return int((k.slicer.edges[i]+part*r.length)*float64(k.baseband.factor) + 0.5) }
		from, to := at(0.2), at(0.8)
		for _, v := range x[from:to] {
			energy[r.level()] += float64(dsp.Norm(v - b.DC))
		}
		samples[r.level()] += float64(to - from)
	}
	off, on := energy[0]/samples[0], energy[1]/samples[1]
	if b.Noise == 0 {
		return on > 20*off
	}
	return on > 1.25*off && off-1.3*float64(b.Noise) < (on-off)/30
}

// usualRuns finds the clusters of each level's runs, and the share of the runs, less pauses, that they hold.
func usualRuns(runs [2][]float64) (usual [2][]float64, share float64) {
	var held, short int
	for level := range runs {
		left := slices.Sorted(slices.Values(runs[level]))
		for total := len(left); len(usual[level]) < runClasses; {
			from, to := densest(left)
			if to-from < max(total/25, 1) {
				break
			}
			usual[level], held = append(usual[level], left[(from+to)/2]), held+to-from
			left = slices.Delete(left, from, to)
		}
		if len(usual[level]) == 0 {
			return [2][]float64{}, 0
		}
		misfits, _ := slices.BinarySearch(left, max(longestRun, 1.5*slices.Max(usual[level])))
		short += misfits
	}
	return usual, float64(held) / float64(held+short)
}

// densest returns the most sorted lengths that one run's tolerance can span.
func densest(sorted []float64) (from, to int) {
	for low, high := 0, 0; high < len(sorted); high++ {
		for sorted[high]-sorted[low] > max(1.6*runTolerance, 0.05*sorted[low]) {
			low++
		}
		if high+1-low > to-from {
			from, to = low, high+1
		}
	}
	return from, to
}

// settle measures every burst with the best guess, and fits the band and the grid to what it finds.
func settle(t kernels.Tier, meter *keyedMeter, best trial, bursts []*burst.Burst) (Signal, bool) {
	s := best.signal
	s.Continuous = s.Kind == FSK && len(s.Runs[0]) == 0
	meter.design(t, &s)
	var traits [traitCount][]float64
	var wanders, sweeps, jumps []float64
	for _, b := range bursts {
		if meter.measure(b) == nil {
			for i, value := range meter.traits {
				if !math.IsNaN(value) {
					traits[i] = append(traits[i], value)
				}
			}
			wanders, jumps = append(wanders, meter.clock.wander()), append(jumps, meter.jump)
			sweeps = append(sweeps, math.Abs(meter.sweep)/float64(meter.baseband.factor))
		}
	}
	if 3*len(wanders) < 2*len(bursts) {
		return Signal{}, false
	}
	if s.Kind == FSK {
		deviation := math.Abs(dsp.Median(traits[traitDeviation]))
		// A sweep slices into even runs too, but its frequency never rests.
		if dsp.Median(sweeps) > deviation/4 {
			return Signal{}, false
		}
		s.Band = min(1.2*deviation+1.5/s.Symbol, math.Pi)
	}
	if len(s.Runs[0]) == 0 && dsp.Median(wanders) > 1.2 {
		s.Runs, _ = usualRuns(best.runs)
	}
	s.Continuous = s.Continuous && len(s.Runs[0]) == 0 && dsp.Median(jumps) < 0.6
	s.Band = max(s.Band, 1.5/s.Symbol)
	s.Carriers = spacedCarriers(traits[traitCarrier], s.Band)
	return s, true
}

func medianOf[T any](items []T, value func(T) float64) float64 {
	values := make([]float64, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return dsp.Median(values)
}
