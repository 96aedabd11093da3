//go:build !purego && go1.27

package kernels

func vectorTiers() []Tier { return []Tier{WASM} }
