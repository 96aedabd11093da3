//go:build purego || !(amd64 || arm64 || (wasm && go1.27))

package kernels

func vectorTiers() []Tier { return nil }
