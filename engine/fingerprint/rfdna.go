package fingerprint

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"strconv"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/kernels"
	"github.com/rfprint/rfprint/kernels/cuda"
)

// Responses is a set of a burst's instantaneous responses. The empty set means all.
type Responses uint8

// The responses of RF-DNA, in the order of its features.
const (
	Amplitude Responses = 1 << iota // over its mean
	Phase                           // unwrapped, in radians
	Frequency                       // in cycles per sample

	allResponses = Amplitude | Phase | Frequency
)

// Statistics is a set of population moments. The empty set means all.
type Statistics uint8

// The statistics of RF-DNA, in the order of its features.
const (
	Variance Statistics = 1 << iota
	Skewness
	Kurtosis // 3 for a normal distribution

	allStatistics = Variance | Skewness | Kurtosis
)

var (
	responseNames  = [...]string{"amplitude", "phase", "frequency"}
	statisticNames = [...]string{"variance", "skewness", "kurtosis"}
)

const (
	defaultRegions = 20
	maxRegions     = 1 << 16
)

// RFDNA is the fingerprint of Bihl et al. (2020), section 2.1: statistics of
// each response over equal regions of a burst, and over the whole. Features run
// by response, then region, then statistic. The zero value gives the paper's 189.
//
// The paper leaves the conditioning open. Here the gain and the mean frequency
// are removed, samples that do not fill a region are dropped, and a constant
// region has 0 for every statistic.
type RFDNA struct {
	Regions       int        `json:"regions"` // 0 means 20
	Responses     Responses  `json:"responses"`
	Statistics    Statistics `json:"statistics"`
	KeepCarrier   bool       `json:"keep_carrier"`   // leave the mean frequency in the phase
	PeakNormalize bool       `json:"peak_normalize"` // divide each centred response by its largest magnitude
}

// Validate reports a setting that is out of range.
func (f RFDNA) Validate() error {
	if f.Regions < 0 || f.Regions > maxRegions {
		return fmt.Errorf("RF-DNA cannot use %d regions; give 1 to %d", f.Regions, maxRegions)
	}
	if f.Responses > allResponses || f.Statistics > allStatistics {
		return fmt.Errorf("RF-DNA has only the responses %v and the statistics %v", responseNames, statisticNames)
	}
	return nil
}

func (f RFDNA) withDefaults() RFDNA {
	f.Regions = cmp.Or(f.Regions, defaultRegions)
	f.Responses = cmp.Or(f.Responses, allResponses)
	f.Statistics = cmp.Or(f.Statistics, allStatistics)
	return f
}

// Len returns the number of features.
func (f RFDNA) Len() int {
	f = f.withDefaults()
	return bits.OnesCount8(uint8(f.Responses)) * (f.Regions + 1) * bits.OnesCount8(uint8(f.Statistics))
}

// Names returns a name for each feature, such as phase_07_skewness or
// amplitude_whole_variance.
func (f RFDNA) Names() []string {
	f = f.withDefaults()
	var names []string
	for r, response := range responseNames {
		for i := range f.Regions + 1 {
			region := "whole"
			if i < f.Regions {
				region = fmt.Sprintf("%0*d", len(strconv.Itoa(f.Regions)), i+1)
			}
			for s, statistic := range statisticNames {
				if f.Responses&(1<<r) != 0 && f.Statistics&(1<<s) != 0 {
					names = append(names, response+"_"+region+"_"+statistic)
				}
			}
		}
	}
	return names
}

// Extract writes the Len features of one burst to dst. They are within 1e-3 of
// float64 arithmetic on every tier: relatively for variances, and over
// max(1, |x|) for the rest. A burst with fewer samples than regions, with only
// zeros, or with a sample that is not finite gives ErrTooShort, ErrConstant or
// ErrNotFinite, and NaN features.
func (f RFDNA) Extract(t kernels.Tier, dst []float64, x []complex64, s *Scratch) error {
	if err := f.Validate(); err != nil {
		return err
	}
	f = f.withDefaults()
	return f.extractOrBlank(t, dst[:f.Len()], x, s)
}

// extractOrBlank takes valid settings with their defaults.
func (f *RFDNA) extractOrBlank(t kernels.Tier, dst []float64, x []complex64, s *Scratch) error {
	if err := f.extract(t, dst, x[:len(x)/f.Regions*f.Regions], s); err != nil {
		return blank(dst, err)
	}
	return nil
}

func (f *RFDNA) extract(t kernels.Tier, dst []float64, x []complex64, s *Scratch) error {
	if len(x) == 0 {
		return ErrTooShort
	}
	if f.extractQuickly(t, dst, x, s) {
		return nil
	}
	if !t.Finite(kernels.Floats(x)) {
		return ErrNotFinite
	}
	return f.extractPrecisely(dst, x, &s.precise)
}

// ExtractAll is Extract on each row of x. A burst with no fingerprint gives a
// *RowError, and does not stop the others.
func (f RFDNA) ExtractAll(ctx context.Context, m *compute.Machine, dst compute.Matrix[float64], x compute.Matrix[complex64]) error {
	if err := cmp.Or(f.Validate(), checkShape(dst, x.Rows, f.Len())); err != nil {
		return err
	}
	t, f := m.Kernels(), f.withDefaults()
	measure := func(row int, s *Scratch) error { return f.extractOrBlank(t, dst.Row(row), x.Row(row), s) }
	if done, err := rowsOnGPU(ctx, m, cuda.Fingerprints{RFDNA: f.forGPU(), Features: dst.Data}, kernels.Floats(x.Data), x.Rows, false, measure); done {
		return err
	}
	return eachRow(ctx, m, x.Rows, x.Cols, measure)
}
