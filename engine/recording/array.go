package recording

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rfprint/rfprint/kernels"
)

// array is a NumPy array or a MATLAB matrix of numbers.
type array struct {
	shape        []int64
	fortran      bool   // the first axis varies fastest
	class        number // the type that the user sees, which may be stored narrower
	i, q         plane  // with a step of one item; q is zero unless items are complex
	iView, qView view   // where the planes' offsets count from
	compressed   bool
}

// axis is a length, and the items from one index to the next.
type axis struct{ length, stride int64 }

func (a array) axes() []axis {
	axes := make([]axis, len(a.shape))
	stride := int64(1)
	for n := range axes {
		if !a.fortran {
			n = len(axes) - 1 - n
		}
		axes[n] = axis{a.shape[n], stride}
		stride *= a.shape[n]
	}
	return axes
}

// narrow keeps one index of an axis, or with pair its first two as I and Q.
func (a *array) narrow(along axis, index int64, pair bool) {
	a.i.offset += index * along.stride * a.i.step
	a.q.offset += index * along.stride * a.q.step
	if pair {
		a.q, a.qView = a.i, a.iView
		a.q.offset += along.stride * a.i.step
	}
}

// A table of numbers with few columns and many rows holds channels, not bursts.
const mostChannelColumns, leastChannelRows = 8, 256

// arrange finds an array's rows and samples, and narrows away its other axes.
// The rows' length is 0 for a single recording. If labels is not 0, it is the
// number of rows to expect.
func (a *array) arrange(labels int64, h Hints) (rows, samples axis, err error) {
	axes := a.axes()
	if len(axes) > 2 { // such as the channel axis that neural networks want
		axes = append(axes[:1], slices.DeleteFunc(axes[1:], func(x axis) bool { return x.length == 1 })...)
	}
	if last := len(axes) - 1; a.q.bytes == 0 && last > 0 {
		pairAt := -1
		switch {
		case axes[last].length == 2 && (last > 1 || h.Channel == ""):
			pairAt = last
		case last == 2 && axes[1].length == 2:
			pairAt = 1
		case last == 1 && axes[0].length == 2 && strings.EqualFold(h.Channel, "iq"):
			pairAt = 0
		case last == 1 && axes[0].length == 2 && axes[1].length > 2 && labels == 0:
			h.warnf("reading its two rows as two real bursts; if they are I and Q, pass --channel iq")
		}
		if pairAt >= 0 {
			a.narrow(axes[pairAt], 0, true)
			axes = slices.Delete(axes, pairAt, pairAt+1)
		}
	}
	switch {
	case len(axes) == 1:
		return axis{}, axes[0], nil
	case len(axes) != 2:
		return rows, samples, fmt.Errorf("an array of shape %v is not read; reshape it to samples, or to bursts by samples, with I and Q on a last axis if it is not complex", a.shape)
	case labels > 1 && labels != axes[0].length && labels == axes[1].length:
		return axes[1], axes[0], nil
	case axes[1].length <= 2 || labels == 0 && axes[1].length <= mostChannelColumns && axes[0].length >= leastChannelRows:
		channel, pair, err := pickChannel(axes[1].length, a.q.bytes == 0, false, h)
		a.narrow(axes[1], channel, pair)
		return axis{}, axes[0], err
	}
	return axes[0], axes[1], nil
}

func (a array) layout(format string, labels int64, h Hints) (*layout, error) {
	if slices.Contains(a.shape, 0) {
		return nil, errNoSamples
	}
	rows, samples, err := a.arrange(labels, h)
	if err != nil {
		return nil, err
	}
	total := max(rows.length, 1) * samples.length
	inner, outer := samples, rows
	transposed := rows.length > 1 && rows.stride < samples.stride
	if transposed {
		inner, outer = rows, samples
	}
	p := &packing{i: a.i, q: a.q}
	p.i.step *= inner.stride
	p.q.step *= inner.stride
	if outer.length > 1 && outer.stride != inner.length*inner.stride {
		p.rowLength, p.rowPitch = inner.length, outer.stride/inner.stride
	}
	if p.i.step > windowBytes || p.q.step > windowBytes {
		return nil, fmt.Errorf("an array of shape %v is not read in this order; save it in C order", a.shape)
	}
	l := &layout{info: sampleType{a.class, a.q.bytes != 0}.info(format, total)}
	if rows.length > 0 {
		l.info.RowLength = samples.length
	}
	if format == "npy" && !transposed && p.rowLength == 0 {
		l.packing = p
	}
	l.decoder = func(c content, tier kernels.Tier) decoder {
		u := p.decoder(a.iView(c), content{}, tier)
		if a.q.bytes != 0 {
			u.qWindow.content = a.qView(c)
		}
		if !transposed {
			return u
		}
		return &transposer{columns: u, rows: rows.length, length: samples.length, compressed: a.compressed}
	}
	return l, nil
}
