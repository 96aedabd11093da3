package fingerprint

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rfprint/rfprint/engine/burst"
)

// Region is the part of a burst that RF-DNA, histograms and entropy describe.
// The zero Region is the part that all devices share.
type Region struct {
	Kind RegionKind
	// Start and End bound a Span. They count from a ready-cut burst's first
	// sample, or from a detected burst's leading edge.
	Start, End int
}

// RegionKind is how a region is found.
type RegionKind int

// The kinds of region.
const (
	Shared    RegionKind = iota // the part that all devices send alike
	Transient                   // the turn-on
	Whole                       // the burst as it is stored, with no filter, offset removal or trim
	Span
)

var regionNames = [...]string{Shared: "auto", Transient: "transient", Whole: "whole"}

func (r Region) String() string {
	if r.Kind == Span {
		return fmt.Sprintf("%d:%d", r.Start, r.End)
	}
	return regionNames[r.Kind]
}

// MarshalText writes what UnmarshalText reads.
func (r Region) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads auto, transient, whole or START:END.
func (r *Region) UnmarshalText(text []byte) error {
	for kind, name := range regionNames {
		if name == string(text) {
			*r = Region{Kind: RegionKind(kind)}
			return nil
		}
	}
	first, second, _ := strings.Cut(string(text), ":")
	start, startErr := strconv.Atoi(first)
	end, endErr := strconv.Atoi(second)
	if startErr != nil || endErr != nil || start < 0 || end <= start || end > burst.MaxLength {
		return fmt.Errorf("a region is auto, transient, whole, or START:END in samples with START before END, not %q", text)
	}
	*r = Region{Kind: Span, Start: start, End: end}
	return nil
}

// anchor returns where in a burst's Samples its shared part begins.
func (s *Signal) anchor(b *burst.Burst) int {
	if s.FromStart && b.ReadyCut {
		return b.From
	}
	edge, _ := b.On(s.edgeHead())
	return max(edge-s.Lead, 0)
}

// turnOn returns where in Samples a burst leaves the noise, and the power that it rises to.
func (s *Signal) turnOn(b *burst.Burst) (start int, level float32) {
	edge, end := b.On(s.edgeHead())
	level = burst.Level(b.Samples[edge:min(edge+s.edgeHead(), end)], b.DC)
	early := max(edge-s.edgeHead(), 0)
	if b.ReadyCut {
		early = max(early, b.From)
	}
	return early + burst.Rise(b.Samples[early:edge+1], b.DC, min(max(3*b.Noise, level/100), level/4)), level
}

// Locate returns the region of a burst as indices of its Samples. They may run past its end.
func (p *Plan) Locate(b *burst.Burst) (from, to int) {
	switch p.Region.Kind {
	case Whole:
		return b.From, b.To
	case Span:
		if from = b.From; !b.ReadyCut {
			from = p.Signal.anchor(b)
		}
		return from + p.Region.Start, from + p.Region.End
	case Shared:
		if p.Signal.Shared > 0 {
			from = p.Signal.anchor(b)
			return from, from + p.Signal.Shared
		}
	}
	if from = p.Signal.anchor(b); !p.Signal.Abrupt {
		from, _ = p.Signal.turnOn(b)
	}
	if p.Signal.Shared == 0 && !p.Signal.Abrupt {
		// The id may begin at once, so the region ends inside the first symbol.
		edge, _ := b.On(p.Signal.edgeHead())
		from = max(min(from, edge+int(p.Signal.Symbol/4)-p.Signal.Transient), 0)
	}
	return from, from + p.Signal.Transient
}

// RegionLength returns how many samples the region has, or 0 if that is up to each burst.
func (p *Plan) RegionLength() int {
	switch {
	case p.Region.Kind == Whole || p.Region.Kind == Span:
		return p.Region.End - p.Region.Start
	case p.Region.Kind == Shared && p.Signal.Shared > 0:
		return p.Signal.Shared
	}
	return p.Signal.Transient
}

// Head returns a copy of as much of a burst as all its features but keyed traits need.
func (p *Plan) Head(b *burst.Burst) *burst.Burst {
	edge, _ := b.On(p.Signal.edgeHead())
	return b.Beginning(edge + max(p.Signal.Shared, p.Signal.Transient) + 2*p.Signal.edgeHead())
}
