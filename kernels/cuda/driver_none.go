//go:build !linux || !amd64 || nocuda || purego

package cuda

import "fmt"

// Built reports whether this build can reach a GPU.
const Built = false

const fatbin = ""

func connect(int) (driver, string, error) {
	return nil, "", fmt.Errorf("%w: this build has no CUDA driver, which needs linux/amd64 without the tags nocuda and purego", ErrNoGPU)
}
