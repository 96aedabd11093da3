// Package cuda runs the kernels of the .cu files on an NVIDIA GPU. The engine
// reaches it through [compute.Machine], which also checks it against the CPU.
//
// The kernels have run only on the emulated driver in emulator/. See docs/gpu.md.
//
// On linux/amd64 the driver is loaded at run time, so one binary serves machines
// with and without a GPU. The build tag gorgonia binds gorgonia.org/cu instead,
// and the tags nocuda and purego leave the driver and the kernels out.
//
// Matrices are slices stored row after row. A slice of the wrong length is a bug
// in the caller.
package cuda
