package simulate

import "math/rand/v2"

// Each use of a seed has a stream of its own, so that changing one setting
// leaves the other draws as they were.
const (
	radioStream uint64 = iota + 1
	fleetStream
	idStream
	dataStream
	oscillatorStream
	noiseStream
	layoutStream
	sceneStream
	rowStream
	orbitStream
)

// subseed derives an unrelated seed for each path, by SplitMix64's mixer.
func subseed(seed uint64, path ...uint64) uint64 {
	for _, step := range path {
		seed = scramble(scramble(seed) + step)
	}
	return seed
}

func scramble(v uint64) uint64 {
	v += 0x9e3779b97f4a7c15
	v = (v ^ v>>30) * 0xbf58476d1ce4e5b9
	v = (v ^ v>>27) * 0x94d049bb133111eb
	return v ^ v>>31
}

func newRandom(seed uint64, path ...uint64) *rand.Rand {
	seed = subseed(seed, path...)
	return rand.New(rand.NewPCG(seed, scramble(seed)))
}
