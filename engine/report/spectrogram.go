package report

import (
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/internal/dsp"
)

const (
	spectrumBins = 64
	mostSpectra  = 320
	shades       = 8
	// The palest shade begins this far above the noise, or below the peak if that is higher.
	aboveNoiseDB = 6
	rangeDB      = 48
)

// spectrogram holds a shade for each bin of each spectrum, from the highest frequency down.
type spectrogram struct{ levels [][spectrumBins]uint8 }

func newSpectrogram(samples []complex64) (s spectrogram) {
	if len(samples) < spectrumBins {
		return s
	}
	// The spectra of a short stretch overlap.
	count := min(mostSpectra, len(samples)/(spectrumBins/8))
	length := max(len(samples)/count, spectrumBins)
	var decibels []float64
	for i := range int64(count) {
		from := min(max(int((2*i+1)*int64(len(samples))/int64(2*count))-length/2, 0), len(samples)-length)
		for _, power := range dsp.Spectrum(samples[from:][:length], spectrumBins) {
			decibels = append(decibels, 10*math.Log10(power+1e-300))
		}
	}
	peak := slices.Max(decibels)
	floor := max(dsp.Median(slices.Clone(decibels))+aboveNoiseDB, peak-rangeDB)
	s.levels = make([][spectrumBins]uint8, count)
	for i, db := range decibels {
		if db > floor {
			s.levels[i/spectrumBins][(3*spectrumBins/2-1-i%spectrumBins)%spectrumBins] = uint8(min(math.Ceil(shades*(db-floor)/(peak-floor)), shades))
		}
	}
	return s
}

// draw lays a translucent path over the canvas for each shade, so that louder is darker.
func (s spectrogram) draw(c canvas) {
	// Bin 0 is centred on zero, so the top row starts half a bin below the edge.
	c.printf(`<svg class="rf-spectra" viewBox="0 -0.5 %d %d" preserveAspectRatio="none">`, len(s.levels), spectrumBins)
	for shade := range uint8(shades) {
		c.printf(`<path d="`)
		for row := range spectrumBins {
			for from, to := 0, 0; from < len(s.levels); from = to + 1 {
				for to = from; to < len(s.levels) && s.levels[to][row] > shade; {
					to++
				}
				if to > from {
					c.printf("M%d %dH%dv1H%[1]dz", from, row, to)
				}
			}
		}
		c.printf(`"/>`)
	}
	c.printf(`</svg>`)
}

func frequencyAxis(rateHz float64) Axis {
	switch {
	case !(rateHz > 0 && plottable(rateHz)):
		return Axis{Title: "Frequency (cycles a sample)", Min: -0.5, Max: 0.5}
	case rateHz > 2e6:
		return Axis{Title: "Frequency (MHz from the centre)", Min: -rateHz / 2e6, Max: rateHz / 2e6}
	}
	return Axis{Title: "Frequency (kHz from the centre)", Min: -rateHz / 2e3, Max: rateHz / 2e3}
}
