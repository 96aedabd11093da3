// The part of CUDA's device language that the kernels use, for g++.
#pragma once
#include <math.h>

struct Dim {
  unsigned x, y;
};

// None of these changes while a thread lives.
__attribute__((const)) Dim emulatedThread(), emulatedBlock(), emulatedGrid();
#define threadIdx emulatedThread()
#define blockIdx emulatedBlock()
#define gridDim emulatedGrid()

#define __global__
#define __device__
#define __launch_bounds__(threads)
#define __shared__ __attribute__((section("emulated_shared")))
#define __popc __builtin_popcount

int __syncthreads_or(int vote);
inline void __syncthreads() { __syncthreads_or(0); }
double __shfl_xor_sync(unsigned mask, double value, int apart);
double __shfl_sync(unsigned mask, double value, int member);
void atomicAdd(unsigned *counter, unsigned value);
inline int min(int a, int b) { return a < b ? a : b; }
inline int max(int a, int b) { return a > b ? a : b; }

struct Kernel {
  const char *name;
  int parameters;
  void (*run)(const unsigned long *words);
};
extern const Kernel kernels[]; // ends with a null name
