//go:build !purego

package kernels

import (
	"slices"
	"testing"

	"github.com/klauspost/cpuid/v2"
)

func TestEachMissingFeatureLowersTheTier(t *testing.T) {
	var iceLake cpuid.CPUInfo
	iceLake.Enable(cpuid.AVX, cpuid.AVX2, cpuid.FMA3, cpuid.BMI1, cpuid.BMI2, cpuid.POPCNT, cpuid.AVX512F, cpuid.AVX512BW,
		cpuid.AVX512DQ, cpuid.AVX512VL, cpuid.AVX512VBMI, cpuid.GFNI, cpuid.AVX512VPOPCNTDQ, cpuid.AVX512VNNI)
	for missing, want := range map[cpuid.FeatureID][]Tier{
		cpuid.AMXTILE: {AVX2, AVX512},
		cpuid.AVX512F: {AVX2}, cpuid.AVX512BW: {AVX2}, cpuid.AVX512DQ: {AVX2}, cpuid.AVX512VL: {AVX2},
		cpuid.AVX512VBMI: {AVX2}, cpuid.GFNI: {AVX2}, cpuid.AVX512VPOPCNTDQ: {AVX2}, cpuid.AVX512VNNI: {AVX2},
		cpuid.AVX: nil, cpuid.AVX2: nil, cpuid.FMA3: nil, cpuid.BMI1: nil, cpuid.BMI2: nil, cpuid.POPCNT: nil,
	} {
		cpu := iceLake
		cpu.Disable(missing)
		if got := tiersOf(&cpu); !slices.Equal(got, want) {
			t.Errorf("without %v the tiers are %v, want %v", missing, got, want)
		}
	}
}
