package evaluate

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/rfprint/rfprint/engine/compute"
	"github.com/rfprint/rfprint/engine/dataset"
	"github.com/rfprint/rfprint/engine/fingerprint"
	"github.com/rfprint/rfprint/engine/model"
	"github.com/rfprint/rfprint/engine/simulate"
	"github.com/rfprint/rfprint/engine/table"
)

// campaign returns radios whose carriers are far apart.
func campaign(devices, recordings, bursts int) simulate.Campaign {
	c := simulate.NewCampaign(simulate.GenericFSK(20e3, 16), devices, 1)
	c.Recordings, c.Bursts = recordings, bursts
	for i := range c.Devices {
		c.Devices[i].Radio.CarrierPPM = 25 * float64(i-1)
	}
	return c
}

func recorded(t *testing.T, c simulate.Campaign) dataset.Set {
	t.Helper()
	set, err := c.Set(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

// onTraits trains quickly.
var onTraits = model.Options{Recipe: fingerprint.Recipe{Features: fingerprint.WithTraits}}

// blobs returns devices a, b, c... whose first feature is some scatters apart.
func blobs(devices, rows int, apart float64, seed uint64) *table.Table {
	random := rand.New(rand.NewPCG(seed, 0))
	t := &table.Table{Name: fmt.Sprint("blobs", seed), Columns: []string{"sharp", "dull", "duller"}, Values: compute.Matrix[float64]{Cols: 3}}
	for i := range devices * rows {
		device := i % devices
		t.Labels = append(t.Labels, string(rune('a'+device)))
		t.Values.Append([]float64{apart*float64(device) + random.NormFloat64(), random.NormFloat64(), random.NormFloat64()})
	}
	return t
}

func run(t *testing.T, set dataset.Set, o Options) *Result {
	t.Helper()
	r, err := Run(t.Context(), nil, set, o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}
