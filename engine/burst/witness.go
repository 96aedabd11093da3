package burst

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/engine/recording"
	"github.com/rfprint/rfprint/kernels"
)

// A witness has said enough after this many pulses, or samples in pulses.
const (
	enoughPulses  = 256
	enoughSamples = 1 << 20
)

// toneLines is the most spectral lines that hold 70% of a plain tone's energy.
const toneLines = 8

var detectors = sync.Pool{New: func() any { return new(detector) }}

// pulse is a stretch above the threshold.
type pulse struct {
	span
	energy float64 // above the noise
	lines  int     // that hold 70% of it; about the number of symbols in a packet
	width  float64 // of its band, in radians per sample
}

func totalEnergy(pulses []pulse) (sum float64) {
	for _, p := range pulses {
		sum += p.energy
	}
	return sum
}

// witness is one recording that settings are learned from.
type witness struct {
	dataset.Recording
	info     recording.Info
	readyCut bool

	until    int64 // where the first pass had enough, so that all hear the same stretch
	pulses   []pulse
	examined []pulse // those whose spectrum was taken
	energies [3]float64
}

func newWitness(m *compute.Machine, s Settings, rec dataset.Recording) (*witness, error) {
	reader, err := rec.Source.Open(m.Kernels())
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	spans, rowLength, err := s.layout(rec, reader)
	return &witness{Recording: rec, info: reader.Info(), readyCut: len(spans) > 0 || rowLength > 0 || s.Cut == Whole}, err
}

// listen finds the pulses that a window hears, and if it listens closely, the spectra of some.
func (w *witness) listen(ctx context.Context, t kernels.Tier, window int, closely bool) error {
	reader, err := w.Source.Open(t)
	if err != nil {
		return err
	}
	defer reader.Close()
	first := w.From / pageLength * pageLength
	if err := reader.SeekSample(first); err != nil {
		return err
	}
	d := detectors.Get().(*detector)
	defer detectors.Put(d)
	w.pulses, w.examined = w.pulses[:0], w.examined[:0]
	var covered int64
	var heaviest float64
	// The length of bursts is not known yet, so the floor must outlast long ones.
	p := Profile{Window: window, MinPulse: window/2 + minWindow, Long: 1 << 19}
	err = d.scan(ctx, t, p, reader, first, cmp.Or(w.until, w.To, math.MaxInt64), func(found piece) error {
		x := d.tape.samples[d.tape.clamp(found.Start):d.tape.clamp(found.end())]
		energy := dsp.Energy(t, x) - float64(len(x))*float64(found.floor.power)
		p := pulse{span: found.span, energy: max(energy, 0)}
		w.pulses = append(w.pulses, p)
		if n := len(w.pulses); closely && (n <= 2 || n%32 == 0 || energy > 1.5*heaviest || n <= 8 && energy > heaviest/2) {
			heaviest = max(heaviest, energy)
			w.examined = append(w.examined, examine(t, p, x, found.floor.dc))
		}
		if covered += found.Length; w.until == 0 && (len(w.pulses) >= enoughPulses || covered >= enoughSamples) && found.end()-first > 1<<21 {
			w.until = found.end()
			return ErrEnough
		}
		return nil
	})
	if errors.Is(err, ErrEnough) {
		return nil
	}
	return err
}

// examine adds what the spectrum of a pulse's middle shows.
func examine(t kernels.Tier, p pulse, x []complex64, dc complex64) pulse {
	middle := make([]complex64, min(dsp.FloorPow2(float64(len(x))), 1<<14))
	t.Mix(middle, x[(len(x)-len(middle))/2:][:len(middle)], dc, 0)
	power := dsp.Spectrum(middle, len(middle))
	slices.Sort(power)
	// Noise spreads its power so that the median line has ln 2 of the mean.
	var wanted float64
	noise := power[len(power)/2] / math.Ln2
	for _, line := range power {
		wanted += 0.7 * (line - noise)
	}
	if wanted < 0.1*noise*float64(len(power)) {
		p.lines, wanted = len(power), 0
	}
	for ; wanted > 0 && p.lines < len(power); p.lines++ {
		wanted -= power[len(power)-1-p.lines]
	}
	p.width = dsp.OccupiedWidth(middle)
	return p
}

func (w *witness) energy() float64 { return totalEnergy(w.pulses) }

// bursts joins the pulses by a profile's shortest pulse and longest gap.
func (w *witness) bursts(p Profile) (joined []pulse) {
	for _, next := range w.pulses {
		switch last := len(joined) - 1; {
		case next.Length < int64(p.MinPulse):
		case last >= 0 && next.Start-joined[last].end() <= int64(p.Gap) && next.end()-joined[last].Start <= MaxLength:
			joined[last].Length = next.end() - joined[last].Start
			joined[last].energy += next.energy
		default:
			joined = append(joined, next)
		}
	}
	return joined
}

// isPacket reports whether the file is one burst with too little silence around it to detect.
func (w *witness) isPacket(t kernels.Tier, p Profile) bool {
	if w.info.Samples < 0 || w.info.Samples > maxPacketLength {
		return false
	}
	reader, err := w.Source.Open(t)
	if err != nil {
		return false
	}
	defer reader.Close()
	x := make([]complex64, w.info.Samples)
	if _, err := readFull(reader, x); err != nil || isConstant(x) {
		return false
	}
	if hasOnlyMargins(t, x) {
		return true
	}
	var inside, atEdge float64
	for _, b := range w.bursts(p) {
		if b.Start < int64(p.Window) || b.end() > w.info.Samples-int64(p.Window) {
			atEdge += b.energy
		} else {
			inside += b.energy
		}
	}
	return inside <= atEdge && (len(x) <= shortPacket || atEdge > 0 || isStructured(t, x))
}

// hasOnlyMargins reports whether x has silence at an end, but too little anywhere to give a noise floor.
func hasOnlyMargins(t kernels.Tier, x []complex64) bool {
	if len(x) < 2*blockLength {
		return false
	}
	ends := min(quietPower(t, x[:blockLength]), quietPower(t, x[len(x)-blockLength:]))
	for from := 0; from+unitLength <= len(x); from += unitLength {
		if dsp.Energy(t, x[from:][:unitLength]) < 3*ends*unitLength {
			return false
		}
	}
	return 3*ends < float64(Level(x, 0))
}
