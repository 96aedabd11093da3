// Float64 sums over the columns of every pair in a tile of queries and stored rows,
// for the projection, and for the divergences that float32 cannot give.
#pragma once
#include "exact.cuh"

constexpr int tileQueries = 32, tileRows = 32; // as in search.go
constexpr int threadQueries = 4, threadRows = 2;
constexpr int threadsAcross = tileQueries / threadQueries, threadsDown = tileRows / threadRows;
static_assert(threadsAcross * threadsDown == blockThreads, "each pair has one thread");

// The columns that are in shared memory at a time. The extra place spreads them over its banks.
constexpr int slabColumns = 16;
__shared__ double slabQueries[slabColumns][tileQueries + 1], slabRows[slabColumns][tileRows + 1];

__device__ inline double joinLanes(const double (&l)[1]) { return l[0]; }
__device__ inline double joinLanes(const double (&l)[exactLanes]) {
  return ((l[0] + l[4]) + (l[2] + l[6])) + ((l[1] + l[5]) + (l[3] + l[7]));
}

// A value for each of a thread's pairs.
using Pairs = double[threadQueries][threadRows];

struct Tile {
  int firstQuery, queries, firstRow, rows, columns; // queries and rows count all, not only the tile's

  // Calls visit(i, j, query, row) for those of the thread's pairs that exist.
  template <class Visit> __device__ void eachPair(Visit visit) const {
#pragma unroll
    for (int i = 0; i < threadQueries; i++)
#pragma unroll
      for (int j = 0; j < threadRows; j++)
        if (firstQuery + queryOf(i) < queries && firstRow + rowOf(j) < rows)
          visit(i, j, firstQuery + queryOf(i), firstRow + rowOf(j));
  }

  // Folds add(sum, x, w) over the columns, where x = query(at) and w = row(at)
  // for places in row-major matrices. With exactLanes the order is the CPU's.
  template <int lanes, class Query, class Row, class Add>
  __device__ void sum(Pairs &sums, Query query, Row row, Add add) const {
    double partial[threadQueries][threadRows][lanes] = {};
    for (int firstTurn = 0; firstTurn < columns; firstTurn += slabColumns) {
      const int turn = threadIdx.x % slabColumns, column = columnAt(firstTurn + turn, columns);
      load(slabQueries[turn], firstQuery, queries, column, query);
      load(slabRows[turn], firstRow, rows, column, row);
      __syncthreads();
#pragma unroll
      for (int c = 0; c < slabColumns; c++)
#pragma unroll
        for (int i = 0; i < threadQueries; i++)
#pragma unroll
          for (int j = 0; j < threadRows; j++) {
            double &lane = partial[i][j][c % lanes];
            lane = add(lane, slabQueries[c][queryOf(i)], slabRows[c][rowOf(j)]);
          }
      __syncthreads(); // before the next slab is loaded
    }
    eachPair([&](int i, int j, int, int) { sums[i][j] = joinLanes(partial[i][j]); });
  }

private:
  __device__ static int queryOf(int i) { return threadIdx.x % threadsAcross + i * threadsAcross; }
  __device__ static int rowOf(int j) { return threadIdx.x / threadsAcross + j * threadsDown; }

  template <int size, class Value>
  __device__ void load(double (&slab)[size], int first, int count, int column, Value value) const {
    for (int i = threadIdx.x / slabColumns; i < size - 1; i += blockThreads / slabColumns)
      slab[i] = column >= 0 && first + i < count ? value(long(first + i) * columns + column) : 0;
  }
};

// The tile of this block, in a grid that has one block for each.
__device__ inline Tile blockTile(int queries, int rows, int columns) {
  return {int(blockIdx.x) * tileQueries, queries, int(blockIdx.y) * tileRows, rows, columns};
}

struct Stored {
  const double *values;
  __device__ double operator()(long at) const { return values[at]; }
};
