//go:build js

package main

import (
	"context"

	"github.com/rfprint/rfprint/bench"
)

// benchParts cuts a workload down to what a phone holds, and plain Go finishes in seconds.
const benchParts = 16

func measure(c *call) (bench.Result, error) {
	workloads, err := bench.Workloads(c.Workload)
	if err != nil {
		return bench.Result{}, err
	}
	return bench.Run(context.Background(), c.machine, workloads[0].Part(benchParts))
}
