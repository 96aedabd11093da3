// What the threads of a block do together.
#pragma once

constexpr int blockThreads = 128; // as in lane.go
constexpr int warpThreads = 32;
constexpr int blockWarps = blockThreads / warpThreads;

#define KERNEL extern "C" __global__ void __launch_bounds__(blockThreads)

// The item of a kernel that has a thread for each.
__device__ inline long threadItem() { return long(blockIdx.x) * blockThreads + threadIdx.x; }

__device__ inline int groups(int n, int size) { return (n + size - 1) / size; }

struct Sum {
  __device__ double operator()(double a, double b) const { return a + b; }
};
struct Least {
  __device__ double operator()(double a, double b) const { return fmin(a, b); }
};
struct Greatest {
  __device__ double operator()(double a, double b) const { return fmax(a, b); }
};

// A team is a Warp or a Block. Its reductions give every member the same bits, in
// every run.
struct Warp {
  static constexpr int size = warpThreads;
  __device__ static int member() { return threadIdx.x % warpThreads; }
  __device__ static long item() { return threadItem() / warpThreads; } // of a kernel that has a warp for each
  __device__ static double from(int member, double value) { return __shfl_sync(0xffffffff, value, member); }
  template <class Join> __device__ static double reduce(double value, Join join) {
    for (int apart = warpThreads / 2; apart > 0; apart /= 2)
      value = join(value, __shfl_xor_sync(0xffffffff, value, apart));
    return value;
  }
};

__shared__ double warpResults[blockWarps];

struct Block {
  static constexpr int size = blockThreads;
  __device__ static int member() { return threadIdx.x; }
  template <class Join> __device__ static double reduce(double value, Join join) {
    value = Warp::reduce(value, join);
    if (Warp::member() == 0)
      warpResults[threadIdx.x / warpThreads] = value;
    __syncthreads();
    value = warpResults[0];
    for (int warp = 1; warp < blockWarps; warp++)
      value = join(value, warpResults[warp]);
    __syncthreads(); // before the next reduction overwrites the results
    return value;
  }
};
