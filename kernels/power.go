package kernels

import "math"

// Power sets dst[i] to |x[i]-dc|². It is exact.
func (t Tier) Power(dst []float32, x []complex64, dc complex64) {
	dst = first(dst, len(x))
	for i := 0; i < len(x); i += maxRun {
		t.power(dst[i:], run(x, i, maxRun), real(dc), imag(dc))
	}
}

// Magnitude sets dst[i] to |x[i]|, the root of a float32 power, which holds
// magnitudes from 1e-19 to 1e19. It is exact.
func (t Tier) Magnitude(dst []float32, x []complex64) {
	dst = first(dst, len(x))
	for i := 0; i < len(x); i += maxRun {
		t.magnitude(dst[i:], run(x, i, maxRun))
	}
}

func powerGo(dst []float32, x []complex64, dcRe, dcIm float32) {
	for i, v := range x {
		dst[i] = squaredMagnitude(v - complex(dcRe, dcIm))
	}
}

func magnitudeGo(dst []float32, x []complex64) {
	for i, v := range x {
		dst[i] = float32(math.Sqrt(float64(squaredMagnitude(v))))
	}
}

func squaredMagnitude(v complex64) float32 {
	return float32(real(v)*real(v)) + float32(imag(v)*imag(v))
}

// Magnitude64 returns |v| in float64, where the squares of float32 values are exact.
func Magnitude64(v complex64) float64 { return math.Sqrt(squaredMagnitude64(v)) }

func squaredMagnitude64(v complex64) float64 {
	re, im := float64(real(v)), float64(imag(v))
	return re*re + im*im
}
