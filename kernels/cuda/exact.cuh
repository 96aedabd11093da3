// Float64 sums with the bits of the CPU's.
#pragma once
#include "block.cuh"

// The CPU deals the terms of a sum out to eight lanes in turn, but gives the last
// ones to the last lanes. This is the column for a turn, or -1 if it has none.
constexpr int exactLanes = 8; // as in search.go
__device__ inline int columnAt(int turn, int columns) {
  const int last = (columns - 1) & -exactLanes, column = turn - (last + exactLanes - columns);
  return turn < last ? turn : column >= last && column < columns ? column : -1;
}

// Σ term(column), with a thread for each lane. A whole warp calls it, for four sums.
template <class Term> __device__ double exactSum(int columns, Term term) {
  double sum = 0;
  for (int firstTurn = 0; firstTurn < columns; firstTurn += exactLanes)
    if (const int column = columnAt(firstTurn + threadIdx.x % exactLanes, columns); column >= 0)
      sum += term(column);
  for (int apart = exactLanes / 2; apart > 0; apart /= 2)
    sum += __shfl_xor_sync(0xffffffff, sum, apart);
  return sum;
}
