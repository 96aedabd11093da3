package burst

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/kernels"
)

// How much Learn looks at.
const (
	learnRecordings = 48
	learnReadyCut   = 64      // bursts in all
	shortPacket     = 1 << 14 // a file this short is a packet, however like noise it looks
)

// Learn finds, without labels, the settings that suit some recordings. It
// reads a sample of them a few times over, so none may be a stream.
func Learn(ctx context.Context, m *compute.Machine, recordings []dataset.Recording, cut Cut) (Settings, error) {
	recordings = dsp.Spread(recordings, learnRecordings)
	settings, witnesses := AsCut(cut), make([]*witness, len(recordings))
	err := m.Each(ctx, len(recordings), func(_, i int) (err error) {
		witnesses[i], err = newWitness(m, settings, recordings[i])
		return err
	})
	if err != nil {
		return Settings{}, err
	}
	settings.Tuning.RateHz = commonest(witnesses, func(info recording.Info) float64 { return info.RateHz })
	witnesses = slices.DeleteFunc(witnesses, func(w *witness) bool { return settings.Tuning.ratio(w.info) != 1 })
	settings.Tuning.CenterHz = commonest(witnesses, func(info recording.Info) float64 { return info.CenterHz })

	continuous := slices.DeleteFunc(slices.Clone(witnesses), func(w *witness) bool { return w.readyCut })
	if len(continuous) > 0 {
		if settings.Profile, err = learnProfile(ctx, m, continuous); err != nil {
			return Settings{}, err
		}
		packets := cut == Auto && arePackets(m, continuous, settings.Profile)
		if !packets {
			return settings, nil
		}
		settings.Profile = Profile{Window: minWindow, Packets: true, Long: MaxLength}
	}
	packets := settings.Profile.Packets
	settings.Profile, err = learnFromReadyCut(ctx, m, settings, witnesses)
	settings.Profile.Packets = packets || cut == Auto && settings.Profile.Short <= shortPacket
	return settings, err
}

// commonest returns the known value that most witnesses have, the least of equals.
func commonest(witnesses []*witness, of func(recording.Info) float64) (best float64) {
	votes := map[float64]int{}
	for _, w := range witnesses {
		votes[of(w.info)]++
	}
	delete(votes, 0)
	for _, value := range slices.Sorted(maps.Keys(votes)) {
		if votes[value] > votes[best] {
			best = value
		}
	}
	return best
}

func learnProfile(ctx context.Context, m *compute.Machine, witnesses []*witness) (Profile, error) {
	listen := func(window int, closely bool) error {
		return m.Each(ctx, len(witnesses), func(_, i int) error { return witnesses[i].listen(ctx, m.Kernels(), window, closely) })
	}
	// The shortest window that hears most of what any does keeps pulses apart.
	windows, heard := []int{256, 64, minWindow}, make([]float64, 3)
	for i, window := range windows {
		if err := listen(window, false); err != nil {
			return Profile{}, err
		}
		for _, w := range witnesses {
			w.energies[i] = w.energy()
		}
	}
	for _, w := range witnesses {
		for i, energy := range w.energies {
			heard[i] += energy / max(slices.Max(w.energies[:]), math.SmallestNonzeroFloat64)
		}
	}
	window := minWindow
	for i := range windows {
		if heard[i] >= 0.7*slices.Max(heard) {
			window = windows[i]
		}
	}
	if err := listen(window, true); err != nil {
		return Profile{}, err
	}
	return describePulses(witnesses, window), nil
}

// describePulses turns the pulses that a window heard into a profile.
func describePulses(witnesses []*witness, window int) Profile {
	pulses := func(w *witness) []pulse { return w.pulses }
	length := func(p pulse) float64 { return float64(p.Length) }
	typical := vote(witnesses, pulses, length, 0.5)
	if typical == 0 {
		return Profile{Window: minWindow, MinPulse: 3 * minWindow / 2, Gap: 2 * minWindow}
	}
	examined := func(w *witness) []pulse { return w.examined }
	share := vote(witnesses, examined, func(p pulse) float64 { return p.width }, 0.5) / (2 * math.Pi)

	// A narrow signal may be weak across the whole band, so it gets a longer window.
	var p Profile
	if vote(witnesses, examined, func(p pulse) float64 { return float64(p.lines) }, 0.5) <= toneLines {
		p.Window = max(window, clampWindow(min(typical/2, 32/share)))
		p.MinPulse = int(vote(witnesses, pulses, length, 0.1)) / 2
		p.Gap = keyingGap(witnesses, p.MinPulse, window)
	} else {
		p.Window = max(window, clampWindow(min(typical/8, 32/share)))
		p.MinPulse = min(p.Window/2+minWindow, int(typical)/2)
	}
	p.Gap = min(max(p.Gap, p.Window, 2*minWindow, int(typical)/20), MaxLength)
	bursts := func(w *witness) []pulse { return w.bursts(p) }
	p.Short, p.Long = int(vote(witnesses, bursts, length, 0.1)), int(vote(witnesses, bursts, length, 0.9))
	return p
}

// keyingGap returns twice the longest silence that on-off keying leaves inside
// a burst. It climbs from the median gap while another cluster lies close above.
func keyingGap(witnesses []*witness, minPulse, window int) int {
	var gaps []float64
	for _, w := range witnesses {
		pulses := w.bursts(Profile{MinPulse: minPulse})
		for i := 1; i < len(pulses); i++ {
			gaps = append(gaps, float64(pulses[i].Start-pulses[i-1].end()+int64(window)))
		}
	}
	// With few pulses to a recording, they are bursts of a bare carrier, not keying.
	if len(gaps) < 8*len(slices.DeleteFunc(slices.Clone(witnesses), func(w *witness) bool { return len(w.pulses) == 0 })) {
		return 0
	}
	slices.Sort(gaps)
	gap := gaps[len(gaps)/2]
	for {
		from, _ := slices.BinarySearch(gaps, 1.1*gap)
		to, _ := slices.BinarySearch(gaps, 4*gap)
		if 100*(to-from) < len(gaps) {
			return int(2 * gap)
		}
		gap = gaps[(from+to)/2]
	}
}

// vote returns a quantile of some measure of pulses. Each recording has one
// vote, shared among its pulses by energy, so weak litter does not count.
func vote(witnesses []*witness, of func(*witness) []pulse, measure func(pulse) float64, quantile float64) float64 {
	type ballot struct{ value, weight float64 }
	var ballots []ballot
	var voters float64
	for _, w := range witnesses {
		pulses := of(w)
		if total := totalEnergy(pulses); total > 0 {
			voters++
			for _, p := range pulses {
				ballots = append(ballots, ballot{measure(p), p.energy / total})
			}
		}
	}
	slices.SortFunc(ballots, func(a, b ballot) int { return cmp.Compare(a.value, b.value) })
	wanted := quantile * voters
	for _, b := range ballots {
		if wanted -= b.weight; wanted <= 0 {
			return b.value
		}
	}
	return 0
}

// arePackets reports whether most of the files are one tightly cut burst each.
func arePackets(m *compute.Machine, witnesses []*witness, p Profile) bool {
	votes := 0
	for _, w := range witnesses {
		if w.isPacket(m.Kernels(), p) {
			votes++
		}
	}
	return 2*votes > len(witnesses)
}

// learnFromReadyCut finds what would detect the same bursts in a continuous recording.
func learnFromReadyCut(ctx context.Context, m *compute.Machine, s Settings, witnesses []*witness) (Profile, error) {
	var lengths []int
	var padded []*witness
	cutter := Cutter{Settings: Settings{Cut: s.Cut, Profile: s.Profile}, Tier: m.Kernels()}
	for _, w := range witnesses {
		wanted := len(lengths) + max(learnReadyCut/len(witnesses), 1)
		err := cutter.Each(ctx, w.Recording, func(b *Burst) error {
			if len(padded) < learnReadyCut/4 {
				x := inSilence(m.Kernels(), b.Samples[:min(len(b.Samples), 1<<20)])
				padded = append(padded, &witness{Recording: dataset.Recording{Source: recording.FromSamples(recording.Info{}, x)}})
			}
			if lengths = append(lengths, len(b.Body())); len(lengths) == wanted {
				return ErrEnough
			}
			return nil
		})
		if err != nil {
			return Profile{}, err
		}
	}
	p, err := learnProfile(ctx, m, padded)
	short := dsp.Quantile(lengths, 0.1)
	p.Short, p.Long = min(cmp.Or(p.Short, short), short), dsp.Quantile(lengths, 1)
	return p, err
}

// inSilence returns a burst between stretches of noise like its own, or else 15 dB under it.
func inSilence(t kernels.Tier, x []complex64) []complex64 {
	level := float64(Level(x, 0))
	silence := Burst{Samples: make([]complex64, 2*pageLength+len(x)/2)}
	silence.AddNoise(min(max(1.5*quietPower(t, x), 1e-6*level), level/30), rand.NewPCG(1, 1))
	return slices.Concat(silence.Samples, x, silence.Samples)
}

// quietPower returns the power of the quietest short stretch of x.
func quietPower(t kernels.Tier, x []complex64) float64 {
	least := dsp.Energy(t, x) / float64(len(x))
	for from := 0; from+blockLength/2 <= len(x); from += blockLength / 2 {
		least = min(least, dsp.Energy(t, x[from:][:blockLength/2])/(blockLength/2))
	}
	return least
}
