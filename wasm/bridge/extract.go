//go:build js

package main

import (
	"context"
	"encoding/binary"
	"math"

	"github.com/rfprint/rfprint/engine"
)

// extracted names the rows and columns of an attached matrix of float64.
type extracted struct {
	Columns []string `json:"columns"`
	Bursts  []place  `json:"bursts"`
}

type place struct {
	File   string `json:"file"`
	Start  int64  `json:"start"`
	Length int64  `json:"length"`
}

func extract(c *call) (extracted, error) {
	recordings, err := c.recordings()
	if err != nil {
		return extracted{}, err
	}
	front, err := c.frontFor(recordings)
	if err != nil {
		return extracted{}, err
	}
	e, values := extracted{front.Plan.Names(), []place{}}, []byte{}
	err = engine.Extract(context.Background(), c.machine, recordings, engine.Scan{Front: front, Listener: c.listener}, func(b engine.Burst, row []float64) error {
		e.Bursts = append(e.Bursts, place{recordings[b.Recording].Source.Name, b.Start, b.Length})
		for _, v := range row {
			values = binary.LittleEndian.AppendUint64(values, math.Float64bits(v))
		}
		return nil
	})
	c.attach(values)
	return e, err
}
