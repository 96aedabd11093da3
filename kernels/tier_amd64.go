//go:build !purego

package kernels

import "github.com/klauspost/cpuid/v2"

var (
	avx2Features   = []cpuid.FeatureID{cpuid.AVX, cpuid.AVX2, cpuid.FMA3, cpuid.BMI1, cpuid.BMI2, cpuid.POPCNT}
	avx512Features = []cpuid.FeatureID{
		cpuid.AVX512F, cpuid.AVX512BW, cpuid.AVX512DQ, cpuid.AVX512VL,
		cpuid.AVX512VBMI, cpuid.GFNI, cpuid.AVX512VPOPCNTDQ, cpuid.AVX512VNNI,
	}
)

func vectorTiers() []Tier { return tiersOf(&cpuid.CPU) }

func tiersOf(cpu *cpuid.CPUInfo) []Tier {
	switch {
	case !cpu.Supports(avx2Features...):
		return nil
	case !cpu.Supports(avx512Features...):
		return []Tier{AVX2}
	}
	return []Tier{AVX2, AVX512}
}
