//go:build !purego

package kernels

func vectorTiers() []Tier { return []Tier{NEON} }
