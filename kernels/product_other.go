//go:build !amd64

package kernels

func spareAdders() bool { return false }
