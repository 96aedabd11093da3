// compute.Metric, bit for bit, by the threads of an exactSum.
#pragma once
#include "exact.cuh"

struct Metric {
  const double *weights;
  int columns;
  bool cosine; // otherwise it is the squared Euclidean distance

  __device__ double product(const double *x, const double *w) const {
    return exactSum(columns, [&](int j) { return weights[j] * x[j] * w[j]; });
  }

  // Floored as in compute.WeightedProducts.
  __device__ double squaredNorm(const double *x) const { return fmax(product(x, x), 1e-12); }

  __device__ double operator()(const double *x, const double *w) const {
    if (!cosine)
      return exactSum(columns, [&](int j) { return (x[j] - w[j]) * weights[j] * (x[j] - w[j]); });
    const double distance = 1 - product(x, w) / (sqrt(squaredNorm(x)) * sqrt(squaredNorm(w)));
    return distance < 0 ? 0 : distance;
  }
};
