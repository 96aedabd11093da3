#pragma once
#include "tile.cuh"

__device__ inline double squaredGap(double x, double w, double weight) { return (x - w) * weight * (x - w); }

// Σ weights·(query - row)², with the bits of kernels.SquaredDistances.
struct Euclidean {
  const double *queries, *rows, *weights;

  __device__ void operator()(Pairs &distances, const Tile &tile) const {
    tile.sum<exactLanes>(distances, Stored{queries}, Stored{rows}, weights,
                         [](double sum, double x, double w, double weight) { return sum + squaredGap(x, w, weight); });
  }
};
