package model

import "github.com/rfprint/rfprint/engine/compute"

// Kept returns a copy of the training fingerprints that the model keeps, one a
// row, and the device of each. A histogram's counts are as [Model.Match] leaves them.
func (m *Model) Kept() (x compute.Matrix[float64], devices []string) {
	x.Cols = len(m.columns)
	for _, e := range m.sample {
		x.Append(e.values())
		devices = append(devices, m.devices[e.device])
	}
	_ = m.prepare(x, x.Rows) // the shapes are the model's own
	return x, devices
}
