package bench

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/rfprint/rfprint/engine"
	"github.com/rfprint/rfprint/engine/classify"
	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/kernels"
)

// endToEnd goes from a ci16 file of back-to-back bursts, through RF-DNA and MDA, to CSV.
func (p Program) endToEnd() Workload {
	const length, taught = 1024, 900
	return Workload{Name: "end-to-end", Unit: "bursts", rows: 20_000, onDisk: true, prepare: func(ctx context.Context, rows int, f folder) (job, error) {
		bursts := preambles(taught+rows, length)
		if err := f.write(inputFolder+"/bursts.ci16", asCI16(bursts.Slice(taught, bursts.Rows))); err != nil {
			return job{}, err
		}
		for device := range devices {
			own := compute.Matrix[complex64]{Cols: length}
			for b := device; b < taught; b += devices {
				own.Append(bursts.Row(b))
			}
			if err := f.write(fmt.Sprintf("training/%d/bursts.ci16", device), asCI16(own)); err != nil {
				return job{}, err
			}
		}
		data, err := engine.Open(f.path("training"))
		if err != nil {
			return job{}, err
		}
		return p.identifying(ctx, f, rows, data, engine.Options{
			Cut:        length,
			Recipe:     fingerprint.Recipe{Features: fingerprint.WithRFDNA, Region: fingerprint.Region{Kind: fingerprint.Whole}},
			Classifier: classify.Options{Method: classify.MDA},
		})
	}}
}

// asCI16 puts an amplitude of 1 at a quarter of full scale.
func asCI16(x compute.Matrix[complex64]) []byte {
	stored := make([]byte, 0, 4*len(x.Data))
	for _, v := range kernels.Floats(x.Data) {
		stored = binary.LittleEndian.AppendUint16(stored, uint16(int16(math.Round(8192*float64(v)))))
	}
	return stored
}
