package kernels

// PrototypeDistances writes Σ relevances·(x - prototype)² to dst for each of the
// prototypes, which lie back to back. The lengths of dst and x are Padded.
func (t Tier) PrototypeDistances(dst, x, prototypes, relevances []float32) {
	mustBePadded(len(dst) | len(x))
	prototypes, relevances = first(prototypes, len(dst)*len(x)), first(relevances, len(x))
	for i, most := 0, Padded(rowsPerRun(len(dst), len(x))); i < len(dst); i += most {
		t.over(len(x), 1).prototypeDistances(run(dst, i, most), x, prototypes[i*len(x):], relevances)
	}
}

func mustBePadded(n int) {
	if n != Padded(n) {
		panic("kernels: a length is not padded to whole vectors")
	}
}

func prototypeDistancesGo(dst, x, prototypes, relevances []float32) {
	for p := range dst {
		var sum float32
		for i, w := range prototypes[p*len(x):][:len(x)] {
			sum += relevances[i] * (x[i] - w) * (x[i] - w)
		}
		dst[p] = sum
	}
}

// LeastRelevance keeps a relevance able to recover, and to be divided by.
const LeastRelevance = 1e-12

// Move is one step of relevance learning vector quantisation.
type Move struct {
	Pull, Push             float32 // the share of its gap to x that the own and the rival prototype covers
	OwnGrowth, RivalGrowth float32 // of a relevance's logarithm, for each unit of squared gap
	Gain                   float32 // on every relevance, first
	// Nominal weighs each share by its relevance, and grows the relevances themselves.
	Nominal bool
}

// MovePrototypes takes a step in place, and returns the sum of the relevances. The
// length of x is Padded.
func (t Tier) MovePrototypes(x, own, rival, relevances []float32, m *Move) float32 {
	n := len(x)
	mustBePadded(n)
	own, rival, relevances = first(own, n), first(rival, n), first(relevances, n)
	if m.Nominal {
		return t.moveNominally(x, own, rival, relevances, m.Pull, m.Push, m.OwnGrowth, m.RivalGrowth, m.Gain)
	}
	return t.movePrototypes(x, own, rival, relevances, m.Pull, m.Push, m.OwnGrowth, m.RivalGrowth, m.Gain)
}

// Grown returns relevance·eᵍ for a growth g held within ±0.5, by five terms of the series.
func Grown[T float32 | float64](relevance, growth T) T {
	g := min(max(growth, -0.5), 0.5)
	return relevance + relevance*g*(1+g*(1./2+g*(1./6+g*(1./24))))
}

func movePrototypesGo(x, own, rival, relevances []float32, pull, push, ownGrowth, rivalGrowth, gain float32) (total float32) {
	for i, v := range x {
		a, b := v-own[i], v-rival[i]
		own[i] += pull * a
		rival[i] += push * b
		relevances[i] = max(Grown(gain*relevances[i], ownGrowth*a*a+rivalGrowth*b*b), LeastRelevance)
		total += relevances[i]
	}
	return total
}

func moveNominallyGo(x, own, rival, relevances []float32, pull, push, ownGrowth, rivalGrowth, gain float32) (total float32) {
	for i, v := range x {
		a, b, relevance := v-own[i], v-rival[i], gain*relevances[i]
		own[i] += pull * relevance * a
		rival[i] += push * relevance * b
		relevances[i] = max(relevance+ownGrowth*a*a+rivalGrowth*b*b, LeastRelevance)
		total += relevances[i]
	}
	return total
}
