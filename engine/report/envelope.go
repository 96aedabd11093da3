package report

import "math"

// Envelope is the amplitude of a recording of any length, boiled down to about a
// column a pixel. The zero value is empty.
type Envelope struct {
	columns []column
	shift   uint // a column holds 2^shift samples
	samples int64
}

// column holds powers, which spares a square root for each sample.
type column struct{ least, most, sum float64 }

const mostColumns = 1024

// Add appends samples. How they are divided among calls does not matter.
func (e *Envelope) Add(samples []complex64) {
	for len(samples) > 0 {
		if e.samples == mostColumns<<e.shift {
			e.halve()
		}
		if e.samples == int64(len(e.columns))<<e.shift {
			e.columns = append(e.columns, column{least: math.Inf(1)})
		}
		n := min(int64(len(e.columns))<<e.shift-e.samples, int64(len(samples)))
		c := e.columns[len(e.columns)-1]
		for _, z := range samples[:n] {
			i, q := float64(real(z)), float64(imag(z))
			power := i*i + q*q
			if power < c.least {
				c.least = power
			}
			if power > c.most {
				c.most = power
			}
			c.sum += power
		}
		e.columns[len(e.columns)-1] = c
		e.samples, samples = e.samples+n, samples[n:]
	}
}

func (e *Envelope) halve() {
	for i := range mostColumns / 2 {
		a, b := e.columns[2*i], e.columns[2*i+1]
		e.columns[i] = column{min(a.least, b.least), max(a.most, b.most), a.sum + b.sum}
	}
	e.columns, e.shift = e.columns[:mostColumns/2], e.shift+1
}

// amplitudes returns the middle sample of each column, and its least, greatest
// and root-mean-square amplitude.
func (e *Envelope) amplitudes() (middle, least, most, rms []float64) {
	for i, c := range e.columns {
		first := int64(i) << e.shift
		n := float64(min(1<<e.shift, e.samples-first))
		middle, rms = append(middle, float64(first)+n/2), append(rms, math.Sqrt(c.sum/n))
		least, most = append(least, math.Sqrt(c.least)), append(most, math.Sqrt(c.most))
	}
	return middle, least, most, rms
}
