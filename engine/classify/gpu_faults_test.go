//go:build gpu && emulator

package classify

import (
	"reflect"
	"testing"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/internal/testenv"
)

func TestGPUTrainsOnMoreThanItsMemory(t *testing.T) {
	const smallCard, itsBytes = 2, 1 << 20
	m, e, o := testenv.Must(compute.NewWithGPU(compute.CUDA, 0, compute.GPU{Number: smallCard})), clouds(1, 2, 220, 300, 0.1), Options{Batch: 16, Epochs: 1, Prototypes: 2}
	if got, want := mustTrain(t, m, e, o).State(), mustTrain(t, nil, e, o).State(); !reflect.DeepEqual(got, want) || m.GPURuns() != 1 || 8*len(e.X.Data) < itsBytes {
		t.Errorf("%d runs on the card, with %d values, gave %v, want %v", m.GPURuns(), len(e.X.Data), got, want)
	}
}
