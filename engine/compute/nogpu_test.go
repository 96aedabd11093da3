//go:build !gpu

package compute

import "testing"

func TestAutoWithNoGPUStaysQuietlyOnTheCPU(t *testing.T) {
	t.Setenv("CUDA_VISIBLE_DEVICES", "")
	m, err := NewWithGPU("auto", 0, GPU{Warn: func(text string) { t.Error("warned:", text) }})
	if err != nil {
		t.Fatal(err)
	}
	if m.WantsGPU(Work{CoreNanos: 1e15}) {
		t.Error("auto counts on a GPU")
	}
}
