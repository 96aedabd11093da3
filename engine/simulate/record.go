package simulate

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/rfprint/rfprint/engine/compute"
)

// Recording is samples, and the truth about them.
type Recording struct {
	Samples          []complex64
	RateHz, CenterHz float64
	Bits             int     // the converter's, or 0 for floats
	RowLength        int     // above 0, Samples is ready-cut rows of this length
	Bursts           []Burst // in time order
}

// Burst is where one transmission lies in a recording, from turn-on to its last
// turn-off, as far as the recording or its row holds it.
type Burst struct {
	Start, Length int64
	TurnOn        float64 // the exact start, in samples
	Device        string
}

// Rows returns ready-cut bursts as a matrix that shares the samples. A
// continuous recording is one row.
func (r Recording) Rows() compute.Matrix[complex64] {
	cols := cmp.Or(r.RowLength, len(r.Samples))
	return compute.Matrix[complex64]{Rows: len(r.Samples) / max(cols, 1), Cols: cols, Data: r.Samples}
}

// Transmission is one burst to place in a recording.
type Transmission struct {
	Protocol     Protocol
	Device       Device
	StartSeconds float64
	LevelDB      float64 // relative to the level that the scene's SNR is stated for
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Render returns n samples that hold the transmissions. They may be of any
// protocols, overlap, and run past either end.
func (s Scene) Render(n int, transmissions ...Transmission) (Recording, error) {
	r, err := s.blank(float64(n))
	if err != nil {
		return Recording{}, err
	}
	if r.Bursts, err = s.fill(r.Samples, transmissions, s.Seed); err != nil {
		return Recording{}, err
	}
	return r, nil
}

// Record returns a continuous recording with one burst from each sender in
// turn, between silences of random length.
func (s Scene) Record(p Protocol, senders ...Device) (Recording, error) {
	if err := errors.Join(s.check(), p.check()); err != nil {
		return Recording{}, err
	}
	random := newRandom(s.Seed, layoutStream)
	gap := func(burstSeconds float64) float64 {
		return cmp.Or(s.GapSeconds, max(burstSeconds, 4096/s.RateHz)) * (1 + random.Float64()/2)
	}
	transmissions, now, seconds := make([]Transmission, len(senders)), 0.0, 0.0
	for i, d := range senders {
		if err := d.check(); err != nil {
			return Recording{}, err
		}
		e := s.emission(p, d, subseed(s.Seed, uint64(i)))
		seconds = e.seconds()
		transmissions[i] = Transmission{Protocol: p, Device: d, StartSeconds: now + gap(seconds)}
		now = transmissions[i].StartSeconds + seconds
	}
	samples := math.Ceil((now + gap(seconds)) * s.trueRateHz())
	if err := checkLength(samples); err != nil {
		return Recording{}, err
	}
	return s.Render(int(samples), transmissions...)
}

// Cut returns ready-cut bursts, one row of the given length for each sender.
// Each turns on within the sample after the first lead; a negative lead leaves
// out the start of the burst.
func (s Scene) Cut(p Protocol, lead, length int, senders ...Device) (Recording, error) {
	if err := within("the length of a row", float64(length), 1, maxSamples); err != nil {
		return Recording{}, err
	}
	r, err := s.blank(float64(length) * float64(len(senders)))
	if err != nil {
		return Recording{}, err
	}
	r.RowLength = length
	random := newRandom(s.Seed, layoutStream)
	for i, d := range senders {
		sent := Transmission{Protocol: p, Device: d, StartSeconds: (float64(lead) + random.Float64()) / s.trueRateHz()}
		bursts, err := s.fill(r.Rows().Row(i), []Transmission{sent}, subseed(s.Seed, rowStream, uint64(i)))
		if err != nil {
			return Recording{}, err
		}
		if len(bursts) == 0 {
			return Recording{}, errors.New("the rows hold none of the burst; give a lead nearer to 0")
		}
		bursts[0].Start += int64(i * length)
		bursts[0].TurnOn += float64(i * length)
		r.Bursts = append(r.Bursts, bursts[0])
	}
	return r, nil
}

func checkLength(samples float64) error {
	return within("the number of samples in one recording", samples, 0, maxSamples)
}

func (s Scene) blank(samples float64) (Recording, error) {
	if err := errors.Join(s.check(), checkLength(samples)); err != nil {
		return Recording{}, err
	}
	return Recording{Samples: make([]complex64, int(samples)), RateHz: s.RateHz, CenterHz: s.CenterHz, Bits: s.Bits}, nil
}

func (s Scene) fill(x []complex64, transmissions []Transmission, seed uint64) ([]Burst, error) {
	w := workspaces.Get().(*workspace)
	defer workspaces.Put(w)
	var bursts []Burst
	for i, t := range transmissions {
		err := errors.Join(t.Protocol.check(), t.Device.check(),
			within("StartSeconds", t.StartSeconds, -1e6, 1e6), within("LevelDB", t.LevelDB, -200, 200))
		if err != nil {
			return nil, err
		}
		e := s.emission(t.Protocol, t.Device, subseed(seed, uint64(i)))
		turnOn, samples := t.StartSeconds*s.trueRateHz(), grid{0, 1, len(x)}
		start, end := samples.index(turnOn), samples.index(turnOn+e.seconds()*s.trueRateHz())
		if start == end {
			continue
		}
		if err := s.receive(x, &e, turnOn, nominalLevel*amplitude(s.GainDB+t.LevelDB), w); err != nil {
			return nil, err
		}
		bursts = append(bursts, Burst{int64(start), int64(end - start), turnOn, t.Device.Name})
	}
	s.digitise(x, seed)
	slices.SortStableFunc(bursts, func(a, b Burst) int { return cmp.Compare(a.TurnOn, b.TurnOn) })
	return bursts, nil
}
