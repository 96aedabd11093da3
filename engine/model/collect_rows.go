package model

import (
	"fmt"
	"math"
	"slices"

	"github.com/rfprint/rfprint/engine/internal/dsp"
	"github.com/rfprint/rfprint/engine/table"
	"github.com/rfprint/rfprint/internal/lists"
)

// collectRows is collect for a table.
func collectRows(t *table.Table, devices []string, counts bool) (examples []example, failed []int, err error) {
	sessions := t.Sessions
	if sessions == nil {
		sessions = make([]string, t.Values.Rows)
	}
	failed, found := make([]int, len(devices)), make([]bool, len(devices))
	for i, group := range groupsOf(sessions) {
		row, device := t.Values.Row(i), lists.Place(devices, t.Labels[i])
		switch j := slices.IndexFunc(row, isNoCount); {
		case t.Labels[i] == "":
		case !dsp.IsMeasured(row) || counts && j < 0 && slices.Max(row) == 0:
			failed[device]++
		case counts && j >= 0:
			return nil, nil, fmt.Errorf("%s: kld compares counts, but row %d has %g under %q; choose another --method", t.Name, i+1, row[j], t.Columns[j])
		default:
			examples, found[device] = append(examples, example{device: device, recording: group, group: group, inSession: sessions[i] != "", copies: [][]float64{slices.Clone(row)}}), true
		}
	}
	if i := slices.Index(found, false); i >= 0 {
		return nil, nil, fmt.Errorf("%s: no row of device %q has a value", t.Name, devices[i])
	}
	return examples, failed, nil
}

func isNoCount(v float64) bool { return !(v >= 0 && v <= math.MaxUint32 && v == math.Trunc(v)) }
