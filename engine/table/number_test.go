package table

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestNumbersRoundAsStrconvDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		cell := strconv.FormatFloat(random.NormFloat64()*math.Pow(10, float64(random.IntN(16)-4)), 'f', random.IntN(18), 64)
		want, _ := strconv.ParseFloat(cell, 64)
		if got, ok := parsePlain(strings.Replace(cell, ".", ",", 1), ','); !ok || math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%s gives %v", cell, got)
		}
	}
}

func TestLookalikesAreText(t *testing.T) {
	for _, cell := range []string{"0x10", "1_000", "1e999", "1.2.3", "12,34,5", "2024-01-05", ".", "e5", "3 dB"} {
		if value, k := (notation{decimal: '.'}).parse(cell); k != text {
			t.Errorf("%q is read as %v", cell, value)
		}
	}
}

func FuzzNumber(f *testing.F) {
	for _, cell := range []string{"288013533.4", "-0", "1e-7", "1.234,5", "(3)", "1'000", "9007199254740993"} {
		f.Add(cell)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		if value, k := (notation{decimal: ','}).parse(cell); (k == number) == (math.IsNaN(value) || math.IsInf(value, 0)) {
			t.Errorf("%q gives %v, of kind %d", cell, value, k)
		}
		got, ok := parsePlain(cell, '.')
		if want, err := strconv.ParseFloat(cell, 64); ok && (err != nil || math.Float64bits(got) != math.Float64bits(want)) {
			t.Errorf("%q gives %v, but strconv gives %v, %v", cell, got, want, err)
		}
	})
}
