package fingerprint

import (
	"math"

	"github.com/rfprint/rfprint/engine/internal/dsp"
)

const (
	minEdges     = 16
	longestRun   = 6    // in symbols; a longer one is a pause
	runTolerance = 0.25 // in symbols
)

// run is the time between two edges.
type run struct {
	length  float64
	sign    float64 // +1 if high, -1 if low
	symbols float64 // 0 if it fits no usual length
	timed   bool    // it counts toward the clock
	misfit  bool    // it is no pause, and fits no usual length
}

// level is 0 for a low run and 1 for a high one.
func (r run) level() int { return int(r.sign+1) / 2 }

// clock lays a burst's runs on its symbol grid.
type clock struct {
	usual        [2][]float64 // as Signal.Runs
	runs         []run
	symbol, bias float64
}

func (c *clock) load(s *slicer) {
	sign := -1.0
	if s.firstHigh {
		sign = 1
	}
	for i := range dsp.Resize(&c.runs, max(len(s.edges)-1, 0)) {
		c.runs[i], sign = run{length: s.edges[i+1] - s.edges[i], sign: sign}, -sign
	}
}

// chatters reports whether many runs are far shorter than any symbol, as those of noise are.
func (c *clock) chatters(nominal float64) bool {
	short := 0
	for i := range c.runs {
		short += int(math.Float64bits(c.runs[i].length-0.5*nominal) >> 63)
	}
	return 4*short > len(c.runs)
}

// nearestWhole returns the whole number of symbols closest to a run's length, or 0 for a pause.
func nearestWhole(length float64) float64 {
	if length >= longestRun+0.5 {
		return 0
	}
	return float64(max(int(length+0.5), 1))
}

// nearestUsual is nearestWhole for runs that have usual lengths of their own.
func nearestUsual(usual []float64, length float64) (symbols float64, timed bool) {
	symbols, longest := usual[0], usual[0]
	for _, u := range usual[1:] {
		if longest = max(longest, u); math.Abs(length-u) < math.Abs(length-symbols) {
			symbols = u
		}
	}
	if length > max(longestRun, 1.5*longest) {
		return 0, false
	}
	// Off the grid, a mix of lengths would let the bits into the clock.
	return symbols, symbols == usual[0]
}

// assign counts each run's symbols, and returns the share of the runs, less pauses, that fit.
func (c *clock) assign(tolerance float64) float64 {
	fitting, short, perSample := 0, 0, 1/c.symbol
	for i := range c.runs {
		r := &c.runs[i]
		length := (r.length - r.sign*c.bias) * perSample
		if r.misfit = false; len(c.usual[0]) == 0 {
			r.symbols, r.timed = nearestWhole(length), length < longestRun+0.5
		} else {
			r.symbols, r.timed = nearestUsual(c.usual[r.level()], length)
		}
		if r.symbols == 0 {
			continue
		}
		short++
		if miss := math.Abs(length - r.symbols); miss < tolerance || miss < 0.03*r.symbols {
			fitting++
		} else {
			r.symbols, r.timed, r.misfit = 0, false, true
		}
	}
	return float64(fitting) / float64(max(short, 8))
}

// distrust leaves out the runs near a misfit, since half of those that
// interference makes fit by chance. A burst with misfits all along is only weak, and keeps them.
func (c *clock) distrust() {
	const reach = 3
	near := func(do func(*run)) {
		next := 0
		for i := range c.runs {
			if c.runs[i].misfit {
				for next = max(next, i-reach); next <= min(i+reach, len(c.runs)-1); next++ {
					do(&c.runs[next])
				}
			}
		}
	}
	doubted := 0
	if near(func(*run) { doubted++ }); doubted > 0 && 5*doubted < 3*len(c.runs) && len(c.runs)-doubted >= minEdges {
		near(func(r *run) { r.symbols, r.timed = 0, false })
	}
}

// lock finds the symbol length within span of a nominal one, and returns the share of runs that fit.
func (c *clock) lock(nominal, span float64) float64 {
	// Most clocks are crystals, so the search is seldom needed.
	if span <= clockSpan {
		c.symbol, c.bias = nominal, 0
		if c.chatters(nominal) {
			return 0
		}
		if share := c.assign(runTolerance); share > 0.97 {
			return share
		}
		if share := c.refine(nominal); share > 0.9 {
			return share
		}
	}
	const searchedRuns = 96
	from := max(len(c.runs)-searchedRuns, 0) / 2
	runs, steps := c.runs[from:min(from+searchedRuns, len(c.runs))], int(span/0.0125)
	best, bestScore := nominal, math.Inf(1)
	for step := -steps; step <= steps; step++ {
		symbol := nominal * (1 + span*float64(step)/float64(steps))
		if score := c.misfit(runs, symbol, bestScore); score < bestScore {
			best, bestScore = symbol, score
		}
	}
	return c.refine(best)
}

// misfit sums the errors of runs, and of pairs of them, in which bias cancels. It stops past a bound.
func (c *clock) misfit(runs []run, symbol, bound float64) (sum float64) {
	const most = 0.4
	// capped is min(|x|, most) with no branch.
	capped := func(x float64) float64 { return (math.Abs(x) + most - math.Abs(math.Abs(x)-most)) / 2 }
	last, perSample := 0.0, 1/symbol
	for i := 0; i < len(runs) && sum < bound; i++ {
		length := runs[i].length * perSample
		symbols := nearestWhole(length)
		if len(c.usual[0]) > 0 {
			symbols, _ = nearestUsual(c.usual[runs[i].level()], length)
		}
		sum, last = sum+capped(length-symbols)+capped(length-symbols+last), length-symbols
	}
	return sum
}

func (c *clock) refine(symbol float64) float64 {
	c.symbol, c.bias = symbol, 0
	c.assign(1.4 * runTolerance)
	if !c.fit() || math.Abs(c.symbol/symbol-1) > 0.1 || math.Abs(c.bias) > 1.4*runTolerance*symbol {
		c.symbol, c.bias = symbol, 0
		return 0
	}
	return c.assign(runTolerance)
}

// fit finds the symbol length and the bias by least squares on the edges'
// times, with a new origin after each run that is not timed.
func (c *clock) fit() bool {
	var kk, ks, ss, kt, st float64 // k counts symbols, s sums signs, and t is time
	c.eachTimedStretch(func(runs []run) {
		var k, s, t, sumK, sumS, sumT float64
		for _, r := range runs {
			k, s, t = k+r.symbols, s+r.sign, t+r.length-r.symbols*c.symbol
			sumK, sumS, sumT = sumK+k, sumS+s, sumT+t
			kk, ks, ss, kt, st = kk+k*k, ks+k*s, ss+s*s, kt+k*t, st+s*t
		}
		n := float64(len(runs) + 1)
		kk, ks, ss, kt, st = kk-sumK*sumK/n, ks-sumK*sumS/n, ss-sumS*sumS/n, kt-sumK*sumT/n, st-sumS*sumT/n
	})
	determinant := kk*ss - ks*ks
	if !(determinant > 1e-6*kk*ss) {
		return false
	}
	c.symbol, c.bias = c.symbol+(kt*ss-st*ks)/determinant, (st*kk-kt*ks)/determinant
	return true
}

func (c *clock) eachTimedStretch(do func([]run)) {
	for from := 0; from < len(c.runs); from++ {
		to := from
		for to < len(c.runs) && c.runs[to].timed {
			to++
		}
		if to > from {
			do(c.runs[from:to])
		}
		from = to
	}
}

// wander compares how far edges stray from the grid with how far each run
// does. It is 0.7 for jitter, and grows if runs are not whole symbols.
func (c *clock) wander() float64 {
	var strays, misses float64
	c.eachTimedStretch(func(runs []run) {
		var stray, sum, squares float64
		for _, r := range runs {
			miss := r.length - r.symbols*c.symbol - r.sign*c.bias
			stray, misses = stray+miss, misses+miss*miss
			sum, squares = sum+stray, squares+stray*stray
		}
		strays += squares - sum*sum/float64(len(runs)+1)
	})
	return math.Sqrt(strays / (misses + 1e-24))
}
