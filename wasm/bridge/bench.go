//go:build js

package main

import (
	"context"

	"github.com/rfprint/rfprint/bench"
)

// A workload is cut down to what a phone holds, and plain Go finishes in seconds.
// One of samples stays long enough for a browser's coarse clock.
const (
	sampleParts = 2
	searchParts = 32
)

func measure(c *call) (bench.Result, error) {
	workloads, err := bench.Workloads(c.Workload)
	if err != nil {
		return bench.Result{}, err
	}
	parts := searchParts
	if workloads[0].Unit == "samples" {
		parts = sampleParts
	}
	return bench.Run(context.Background(), c.machine, workloads[0].Part(parts))
}
