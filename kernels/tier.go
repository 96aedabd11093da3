package kernels

import "slices"

// Tier is an instruction set that kernels run on. The zero Tier is plain Go.
type Tier uint8

// The tiers, slowest first within each architecture.
const (
	Go Tier = iota
	AVX2
	AVX512
	NEON
	WASM
)

var tierNames = [...]string{"go", "avx2", "avx512", "neon", "wasm"}

// String returns the name that --backend takes.
func (t Tier) String() string { return tierNames[t] }

const maxLanes = 16

// Lanes returns the number of float32 values in one vector. Plain Go counts as 4.
func (t Tier) Lanes() int {
	switch t {
	case AVX512:
		return maxLanes
	case AVX2:
		return 8
	}
	return 4
}

// orGo returns plain Go if n items do not fill a vector, which some assembly needs.
func (t Tier) orGo(n int) Tier {
	if n < t.Lanes() {
		return Go
	}
	return t
}

// ParseTier returns the tier of that name, whether or not this machine has it.
func ParseTier(name string) (Tier, bool) {
	i := slices.Index(tierNames[:], name)
	return Tier(max(i, 0)), i >= 0
}

// Available lists the tiers that this build can run on this machine, slowest first.
func Available() []Tier { return append([]Tier{Go}, vectorTiers()...) }

// Best returns the fastest available tier.
func Best() Tier { return slices.Max(Available()) }
