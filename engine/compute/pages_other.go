//go:build !linux

package compute

func preferHugePages[T Element]([]T) {}
