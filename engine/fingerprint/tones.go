package fingerprint

import (
	"math"

	"github.com/rfprint/rfprint/engine/internal/dsp"
)

// The terms that a run's frequency is fitted with. Settling comes last, so that the others can be fitted without it.
const (
	termCarrier = iota
	termDrift
	termDeviation
	termShaping
	termSettle
	termCount
)

// tone is the frequency of one run.
type tone struct {
	terms             [termCount]float64
	frequency, weight float64
}

// toneFitter measures the frequency of each run, and fits the traits to them.
type toneFitter struct {
	tones          []tone
	chirps, errors []float64
	rises          float64 // the sum of the chirps, whatever their level
}

// measure takes the slope of each fitting run's phase, a fifth of a symbol in from its edges.
func (f *toneFitter) measure(z []complex64, s *slicer, c *clock) {
	f.tones, f.chirps, f.rises = f.tones[:0], f.chirps[:0], 0
	shortest, trim := math.Inf(1), min(c.symbol/5, (c.symbol-2.5)/2)
	for i, r := range c.runs {
		from, to := int(s.edges[i]+trim)+1, int(s.edges[i+1]-trim)
		if r.symbols == 0 || to <= from || s.kind == OOK && r.sign < 0 {
			continue
		}
		slope, chirp := phaseSlope(s.steps[from:to])
		n := float64(to - from + 1)
		power := dsp.Norm(z[from]) + dsp.Norm(z[(from+to)/2]) + dsp.Norm(z[to])
		next := tone{frequency: slope, weight: n * (n*n - 1) * float64(power)}
		next.terms[termCarrier], next.terms[termDrift] = 1, float64(from+to)
		if s.kind == FSK {
			next.terms[termDeviation], next.terms[termShaping] = r.sign, r.sign/(r.symbols*r.symbols)
		}
		f.tones, f.rises = append(f.tones, next), f.rises+chirp
		if r.symbols < shortest {
			shortest, f.chirps = r.symbols, f.chirps[:0]
		}
		if r.symbols == shortest && to-from > 1 {
			f.chirps = append(f.chirps, r.sign*chirp)
		}
	}
}

// sweep returns half of how far the frequency rises within a run, on average.
func (f *toneFitter) sweep() float64 { return f.rises / float64(len(f.tones)) }

// phaseSlope returns the least-squares slope of a phase from its steps, and half the slope's change from end to end.
func phaseSlope(steps []float32) (slope, chirp float64) {
	n := float64(len(steps) + 1)
	for i, step := range steps {
		at := float64(i + 1)
		weighted := at * (n - at) * float64(step)
		slope, chirp = slope+weighted, chirp+weighted*(2*at-n)
	}
	return slope * 6 / (n * (n*n - 1)), chirp * 30 / ((n*n - 1) * max(n*n-4, 1))
}

// fit writes the traits of frequency, in radians per sample of the tones. One that the runs cannot show is NaN.
func (f *toneFitter) fit(traits *[traitCount]float64) bool {
	terms, settle, ok := f.solve()
	traits[traitCarrier], traits[traitDrift], traits[traitDeviation] = terms[termCarrier], terms[termDrift], terms[termDeviation]
	traits[traitShaping] = terms[termShaping] / terms[termDeviation]
	traits[traitSettle], traits[traitChirp] = settle, dsp.Median(f.chirps)
	return ok
}

// solve fits the tones without settling, and then finds the settling that they leave.
func (f *toneFitter) solve() (terms [termCount]float64, settle float64, ok bool) {
	if len(f.tones) < minEdges/2 {
		return terms, 0, false
	}
	first, last := f.tones[0].terms[termDrift], f.tones[len(f.tones)-1].terms[termDrift]
	var sums normalEquations
	for i := range f.tones {
		t := &f.tones[i]
		elapsed := (t.terms[termDrift] - first) / (last - first)
		t.terms[termDrift], t.terms[termSettle] = elapsed-0.5, math.Exp(-10*elapsed)
		sums.add(t, t.weight)
	}

	// Runs that interference or a slipped cycle spoiled are taken out again.
	terms = sums.solve(termSettle)
	errors := dsp.Resize(&f.errors, len(f.tones))
	for i := range f.tones {
		errors[i] = f.tones[i].squaredError(&terms)
	}
	limit := 36 * dsp.Quantile(errors, 0.5)
	for i := range f.tones {
		if t := &f.tones[i]; t.squaredError(&terms) > limit {
			sums.add(t, -t.weight)
		}
	}

	return sums.solve(termSettle), sums.solve(termCount)[termSettle], sums.gram[termCarrier][termCarrier] > 0
}

func (t *tone) squaredError(terms *[termCount]float64) float64 {
	miss := t.frequency
	for i, term := range t.terms[:termSettle] {
		miss -= term * terms[i]
	}
	return miss * miss * t.weight
}

// normalEquations is a weighted least-squares problem small enough to solve without allocating.
type normalEquations struct {
	gram  [termCount][termCount]float64 // the lower triangle
	right [termCount]float64
}

func (n *normalEquations) add(t *tone, weight float64) {
	for i := range termCount {
		weighted := weight * t.terms[i]
		n.right[i] += weighted * t.frequency
		for j := 0; j <= i; j++ {
			n.gram[i][j] += weighted * t.terms[j]
		}
	}
}

// solve fits the first count terms by elimination. A term that the earlier ones explain gets 0.
func (n *normalEquations) solve(count int) (x [termCount]float64) {
	gram, right := n.gram, n.right
	for i := range count {
		if !(gram[i][i] > 1e-7*n.gram[i][i]) {
			gram[i][i] = math.Inf(1)
		}
		for j := i + 1; j < count; j++ {
			factor := gram[j][i] / gram[i][i]
			right[j] -= factor * right[i]
			for k := i + 1; k <= j; k++ {
				gram[j][k] -= factor * gram[k][i]
			}
		}
	}
	for i := count - 1; i >= 0; i-- {
		for j := i + 1; j < count; j++ {
			right[i] -= gram[j][i] * x[j]
		}
		x[i] = right[i] / gram[i][i]
	}
	return x
}
