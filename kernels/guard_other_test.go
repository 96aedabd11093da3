//go:build !unix

package kernels

import "testing"

// betweenGuardPages has no guard pages here, which leaves the arena's margins.
func betweenGuardPages(_ testing.TB, size int) []byte { return make([]byte, size) }
