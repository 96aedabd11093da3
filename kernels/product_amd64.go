package kernels

import "github.com/klauspost/cpuid/v2"

// spareAdders reports whether vector additions run beside multiplications at no
// cost. They do on AMD's cores, and share ports on Intel's.
func spareAdders() bool { return cpuid.CPU.VendorID == cpuid.AMD }
