//go:build !gpu

package compute

import "testing"

func TestAutoWithNoGPUStaysQuietlyOnTheCPU(t *testing.T) {
	t.Setenv("CUDA_VISIBLE_DEVICES", "")
	m, err := NewWithGPU("auto", 0, GPU{Warn: func(text string) { t.Error("warned:", text) }})
	if err != nil {
		t.Fatal(err)
	}
	if done, err := m.OnGPU(t.Context(), "a test", nil, nil); done || err != nil || m.WantsGPU(Work{CoreNanos: 1e15}) {
		t.Errorf("auto still counts on a GPU: done is %v, and the error %v", done, err)
	}
}
