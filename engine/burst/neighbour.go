package burst

import (
	"math"
	"math/cmplx"
	"sync"

	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

// notchWidth is half the band that is given up to a steady neighbour, in radians per sample.
const notchWidth = 0.3

var notchTaps = sync.OnceValue(func() []float32 { return dsp.LowPass(notchWidth/2, notchWidth) })

// neighbourFilter takes a transmitter that never stops out of a burst.
type neighbourFilter struct {
	filterer dsp.Filterer
	samples  []complex64
}

// remove leaves the burst alone if the floor is only narrow noise, or shares the burst's frequency.
func (n *neighbourFilter) remove(t kernels.Tier, b *Burst, floor quiet) {
	x := dsp.Resize(&n.samples, len(b.Samples))
	t.Mix(x, b.Samples, b.DC, 0)
	lag := complex128(floor.lag)
	frequency := cmplx.Phase(lag)
	n.filterer.Notch(t, x, frequency, notchTaps())

	body := x[b.From:b.To]
	own := cmplx.Phase(dsp.Autocorrelation(t, body, 1))
	before := dsp.Energy(t, b.Body()) - float64(len(body))*float64(floor.power)
	if floor.crest > 4 || math.Abs(dsp.Wrap(own-frequency)) < notchWidth || dsp.Energy(t, body) < before/2 && before > float64(len(body))*float64(floor.power)/4 {
		return
	}
	b.Samples, b.DC, b.Noise = x, 0, floor.variance*float32(max(1-cmplx.Abs(lag), 1e-4))
}
