package burst

import (
	"context"
	"math"
	"math/bits"

	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/kernels"
)

// detector finds bursts in a stream. It reuses its memory from one to the next.
type detector struct {
	tape   tape
	floors floorTracker
	slicer slicer
	joiner joiner
	pulse  piece // the run above the threshold that reaches the page being judged
	inside bool

	page      verdicts
	burst     Burst
	neighbour neighbourFilter
}

// scan reads r, whose first sample has index first, at the start of a page. It
// stops at the end of r, or once every burst that starts before until is out.
func (d *detector) scan(ctx context.Context, t kernels.Tier, p Profile, r sampleReader, first, until int64, emit func(piece) error) error {
	d.tape.reset(first)
	d.floors.reset(p.floorPages(), first/pageLength)
	d.slicer.tier, d.slicer.profile, d.slicer.overFloor, d.slicer.reach = t, p, p.overFloor(), p.reachUnits()
	d.joiner, d.inside = joiner{profile: p, emit: emit}, false

	ahead, reach := int64(p.aheadPages()+1)*pageLength, int64(p.reachUnits()*unitLength)
	for page := first; ; page += pageLength {
		for wanted := max(page+ahead, first+int64(p.firstPages())*pageLength); !d.tape.ended && d.tape.end() < wanted; {
			q, err := d.tape.readPage(t, r)
			if err != nil {
				return err
			}
			d.floors.add(q)
		}
		if page >= d.tape.end() {
			return d.finish()
		}
		if err := d.judge(page, reach); err != nil {
			return err
		}
		oldest := d.joiner.oldest(d.settled(page + pageLength))
		if err := ctx.Err(); err != nil || oldest >= until {
			return err
		}
		d.tape.forget(oldest - reach - 2*margin)
	}
}

// settled returns the index before which no new pulse can start.
func (d *detector) settled(judged int64) int64 {
	if d.inside {
		return d.pulse.Start
	}
	return judged
}

func (d *detector) judge(page, reach int64) error {
	floor := d.floors.floor()
	if clear(d.page.cells[:]); floor.live {
		v := d.slicer.look(&d.tape, d.tape.clamp(page-reach), d.tape.clamp(page+pageLength+reach), floor)
		d.slicer.slice(v, page, &d.page)
	}
	if d.inside && page+pageLength-d.pulse.Start > d.joiner.profile.maxLength() {
		if err := d.endPulse(page); err != nil {
			return err
		}
	}
	if err := d.followCells(page, floor); err != nil {
		return err
	}
	return d.joiner.advance(d.settled(page + pageLength))
}

// followCells starts and ends a pulse wherever the cells change.
func (d *detector) followCells(page int64, floor *quiet) error {
	if !d.inside && d.page.cells == [pageUnits]uint64{} {
		return nil
	}
	cell := d.joiner.profile.cellLength()
	all := ^uint64(0) >> (64 - unitLength/cell)
	for u, word := range &d.page.cells {
		level, before := d.page.thresholds[u], word<<1
		if d.inside {
			before |= 1
		}
		for changes := (word ^ before) & all; changes != 0; changes &= changes - 1 {
			at := min(page+int64(u*unitLength+cell*bits.TrailingZeros64(changes)), d.tape.end())
			if !d.inside {
				d.pulse, d.inside = piece{span: span{Start: at}, floor: *floor, startLevel: level, endLevel: level}, true
			} else if err := d.endPulse(at); err != nil {
				return err
			}
		}
		if word != 0 {
			d.pulse.endLevel = level
		}
	}
	return nil
}

func (d *detector) endPulse(at int64) error {
	d.pulse.Length, d.inside = at-d.pulse.Start, false
	return d.joiner.add(d.pulse)
}

func (d *detector) finish() error {
	if d.inside {
		if err := d.endPulse(d.tape.end()); err != nil {
			return err
		}
	}
	return d.joiner.advance(math.MaxInt64)
}

// isFloorStep reports whether a piece is only a rise in the noise, which the floor had yet to follow:
// far longer than any burst, and nowhere strong.
func (d *detector) isFloorStep(p piece) bool {
	if long := d.joiner.profile.Long; long == 0 || p.Length < 3*int64(long) {
		return false
	}
	blocks := d.tape.blocks[d.tape.clamp(p.Start)/blockLength : d.tape.clamp(p.end())/blockLength]
	var energy, crests float32
	for _, b := range blocks {
		energy, crests = energy+b.Energy, crests+b.Peak
	}
	// The peak of a block of noise is 4.7 times its mean, and that of a carrier as strong as the noise 3.7.
	return crests*blockLength > 4.2*energy && energy < 10*p.floor.power*float32(len(blocks)*blockLength)
}

// cut returns a piece as a burst, with its edges placed to the sample.
func (d *detector) cut(p piece) *Burst {
	window := int64(d.joiner.profile.Window)
	low, high := d.tape.clamp(p.Start-window-margin), d.tape.clamp(p.end()+window+margin)
	b := &d.burst
	*b = Burst{Samples: d.tape.samples[low:high], DC: p.floor.dc, Noise: p.floor.variance}
	b.From, b.To = d.tape.clamp(p.Start)-low, d.tape.clamp(p.end())-low
	if d.tape.padded(low, high) {
		b.Samples = append(d.slicer.cleaned[:0], b.Samples...)
		d.slicer.cleaned = b.Samples
		d.tape.silencePadding(b.Samples, low, b.DC)
	}
	if p.floor.steady() {
		d.neighbour.remove(d.slicer.tier, b, p.floor)
	} else {
		sharpenEdges(b, int(window), p.startLevel, p.endLevel)
	}
	b.Start, b.Length = d.tape.first+int64(low+b.From), int64(b.To-b.From)
	// A triggered capture ends inside every burst, and then that is the usual length.
	endsInside := d.tape.ended && b.Start+b.Length > d.tape.end()-window/2 && 10*b.Length < 9*int64(d.joiner.profile.Short)
	b.Truncated = b.Start < window/2 || endsInside
	return b
}

// sharpenEdges undoes the blur of the averaging window. An edge goes where the
// sum of the power's excess over the threshold, taken inward, is least.
func sharpenEdges(b *Burst, window int, startLevel, endLevel float32) {
	inward := min(window, (b.To-b.From-1)/2)
	edge := func(from, to, step int, level float32) int {
		// The bits of a negative sum grow as it falls, so the greatest key is the first
		// least sum, with no branch. The low half counts steps down from all ones.
		const minusZero = 1 << 31
		samples, dc, sum := b.Samples, b.DC, float32(0)
		left := uint32(math.MaxUint32)
		best := minusZero<<32 | uint64(left)
		for i := from; i != to; i += step {
			sum, left = sum+(dsp.Norm(samples[i]-dc)-level), left-1
			best = max(best, uint64(math.Float32bits(sum))<<32|uint64(left))
		}
		return from + step*int(^uint32(best))
	}
	b.From, b.To = edge(max(b.From-window, 0), b.From+inward, 1, startLevel),
		edge(min(b.To+window, len(b.Samples))-1, b.To-1-inward, -1, endLevel)+1
}
