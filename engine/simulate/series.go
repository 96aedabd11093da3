package simulate

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/recording"
)

// Series is several orbits of chaotic systems, each system standing for a
// device. Start from [NewSeries].
type Series struct {
	Kind       string // one of [SeriesKinds]
	Recordings int    // orbits of each system
	Length     int    // samples in each
	Seed       uint64
}

// SeriesKinds lists the systems by name, then "chaos" for all of them.
func SeriesKinds() []string { return []string{"lorenz", "rossler", "wien", "logistic", "chaos"} }

// NewSeries returns eight orbits of the paper's length. It reports false if the
// kind is not one of [SeriesKinds].
func NewSeries(kind string, seed uint64) (Series, bool) {
	kind = strings.ToLower(kind)
	return Series{Kind: kind, Recordings: 8, Length: 20_000, Seed: seed}, slices.Contains(SeriesKinds(), kind)
}

// Systems returns the names of the systems that the kind stands for.
func (s Series) Systems() []string {
	all := slices.DeleteFunc(SeriesKinds(), func(name string) bool { return name == "chaos" })
	return slices.DeleteFunc(all, func(name string) bool { return s.Kind != name && s.Kind != "chaos" })
}

// Write saves the x coordinate of each orbit as real SigMF that is one labelled
// burst, in a subfolder of dir for each system. It refuses a system's folder that
// holds anything already.
func (s Series) Write(ctx context.Context, m *compute.Machine, dir string) error {
	names := s.Systems()
	if len(names) == 0 {
		return errUnknownKind(s.Kind)
	}
	err := errors.Join(within("the number of recordings", float64(s.Recordings), 1, 1e6),
		within("the length of a series", float64(s.Length), 1, maxSamples/8), checkFolders(dir, names))
	if err != nil {
		return err
	}
	return m.Each(ctx, len(names)*s.Recordings, func(_, i int) error {
		name, index := names[i/s.Recordings], i%s.Recordings
		meta := recording.Meta{
			Type: "rf32_le", Description: fmt.Sprintf("Simulated %s series.", name),
			Annotations: []recording.Annotation{{Length: int64(s.Length), Label: name}},
		}
		return save(filepath.Join(dir, name), recordingName(index, s.Recordings), meta, s.orbit(name, index))
	})
}

func (s Series) orbit(name string, index int) []complex64 {
	system := slices.Index(SeriesKinds(), name)
	seed := subseed(s.Seed, orbitStream, uint64(system), uint64(index))
	var x []float64
	if name == "logistic" {
		x = Logistic(s.Length, seed)
	} else {
		x = System(system).Orbit(s.Length, seed)[0]
	}
	samples := make([]complex64, len(x))
	for i, v := range x {
		samples[i] = complex(float32(v), 0)
	}
	return samples
}
