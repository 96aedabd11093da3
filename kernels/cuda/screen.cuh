// Every distance between a query and a stored row can be written
//
//     the query's bias + the row's bias - ⟨the query's point, the row's point⟩
//
// The screen works that out in float32, with a bound on its error, so that float64 is
// needed only for the few rows that may be nearest.
#pragma once
#include "block.cuh"

// A point is its coordinates, filled up with zeros to whole quads.
struct alignas(16) Quad {
  float at[4];
};

// A pair's distance in float32 is within the sum of its two slacks. The slack is
// infinite for a point too far out for float32, and NaN for one that has no distances.
struct Mark { // its size is in search.go
  float bias, slack;
};

constexpr double farthest = 1e15; // products stay finite

// A warp writes a point, and returns its squared norm.
template <class Coordinate> __device__ double placePoint(Quad *points, long item, int columns, Coordinate coordinate) {
  const int quads = groups(columns, 4);
  double squares = 0;
  for (int j = Warp::member(); j < 4 * quads; j += warpThreads) {
    const double x = j < columns ? coordinate(j) : 0;
    points[item * quads + j / 4].at[j % 4] = fmin(fmax(x, -farthest), farthest);
    squares += x * x;
  }
  return Warp::reduce(squares, Sum());
}

// A term of a product passes through at most columns + 4 roundings of 2⁻²⁴, and the terms'
// sizes add up to at most (|u|² + |w|²)/2. A bias passes through four. What is allowed
// beyond those covers underflow, and the rounding of both sides' float64.
__device__ inline Mark markOf(double bias, double squares, int columns) {
  if (!(squares <= farthest * farthest))
    return {0, float(squares * INFINITY)};
  return {float(bias), float(expm1((columns + 6) * 0x1p-24) * squares / 2 + 0x1p-21 * fabs(bias) + 1e-14 * (columns + 100))};
}

// A block's tile is one group of rows, and a thread has eight by eight of its pairs in registers.
constexpr int screenQueries = 128, groupRows = 64; // as in search.go
constexpr int threadSide = 8, screenAcross = screenQueries / threadSide, screenDown = groupRows / threadSide;
static_assert(screenAcross * screenDown == blockThreads, "each pair has one thread");

// The quads that are in shared memory at a time. The extra one spreads them over its banks.
constexpr int sharedQuads = 4;
__shared__ Quad queryQuads[screenQueries][sharedQuads + 1], rowQuads[groupRows][sharedQuads + 1];

// The products of this block's tile, in a grid of groups by queries.
struct Screen {
  float products[threadSide][threadSide] = {};

  // The pair of products[i][j]. It may lie past the last query or row.
  __device__ static int query(int i) { return blockIdx.y * screenQueries + queryInTile(i); }
  __device__ static int row(int j) { return blockIdx.x * groupRows + rowInTile(j); }
  __device__ static int queryInTile(int i) { return threadIdx.x % screenAcross + i * screenAcross; }
  __device__ static int rowInTile(int j) { return threadIdx.x / screenAcross + j * screenDown; }

  __device__ Screen(const Quad *queries, int queryCount, const Quad *rows, int rowCount, int columns) {
    const int quads = groups(columns, 4);
    for (int first = 0; first < quads; first += sharedQuads) {
      load(queryQuads, queries, blockIdx.y * screenQueries, queryCount, first, quads);
      load(rowQuads, rows, blockIdx.x * groupRows, rowCount, first, quads);
      __syncthreads();
      for (int quad = 0; quad < min(sharedQuads, quads - first); quad++)
        add(quad);
      __syncthreads(); // before the next quads are loaded
    }
  }

private:
  template <int size>
  __device__ static void load(Quad (&to)[size][sharedQuads + 1], const Quad *points, int firstItem, int items,
                              int firstQuad, int quads) {
    const int quad = threadIdx.x % sharedQuads;
#pragma unroll
    for (int pass = 0; pass < size * sharedQuads / blockThreads; pass++) {
      const int i = (pass * blockThreads + threadIdx.x) / sharedQuads;
      to[i][quad] = points[long(min(firstItem + i, items - 1)) * quads + min(firstQuad + quad, quads - 1)];
    }
  }

  __device__ void add(int quad) {
    Quad w[threadSide];
#pragma unroll
    for (int j = 0; j < threadSide; j++)
      w[j] = rowQuads[rowInTile(j)][quad];
#pragma unroll
    for (int i = 0; i < threadSide; i++) {
      const Quad u = queryQuads[queryInTile(i)][quad];
#pragma unroll
      for (int c = 0; c < 4; c++)
#pragma unroll
        for (int j = 0; j < threadSide; j++)
          products[i][j] = fmaf(u.at[c], w[j].at[c], products[i][j]);
    }
  }
};

// All that is kept of a query against a group: two bounds from below, which still lack
// the query's own bias and slack. One is for the row that leads, and one for the others.
struct Lead { // its size is in search.go
  float least, others;
  int row;

  __device__ void offer(float bound, int of) {
    others = fminf(others, fmaxf(least, bound));
    row = bound < least ? of : row;
    least = fminf(least, bound);
  }
};

__device__ inline Lead noLead() { return {INFINITY, INFINITY, 0}; }

__shared__ Lead threadLeads[screenDown][screenQueries];
static_assert(screenQueries == blockThreads, "a thread joins the leads of each query");

// A block for each tile. The leads are queries by groups.
KERNEL screen(Lead *leads, int queryCount, int rowCount, int columns, const Quad *queries, const Quad *rows,
              const Mark *rowMarks) {
  const Screen tile(queries, queryCount, rows, rowCount, columns);
  float lowBiases[threadSide];
#pragma unroll
  for (int j = 0; j < threadSide; j++) {
    const Mark mark = tile.row(j) < rowCount ? rowMarks[tile.row(j)] : Mark{INFINITY, 0};
    lowBiases[j] = fmaxf(mark.bias - mark.slack, -INFINITY); // never NaN
  }
#pragma unroll
  for (int i = 0; i < threadSide; i++) {
    Lead lead = noLead();
#pragma unroll
    for (int j = 0; j < threadSide; j++)
      lead.offer(lowBiases[j] - tile.products[i][j], tile.row(j));
    threadLeads[tile.rowInTile(0)][tile.queryInTile(i)] = lead;
  }
  __syncthreads();
  Lead lead = noLead();
  for (int down = 0; down < screenDown; down++) {
    const Lead part = threadLeads[down][threadIdx.x];
    lead.offer(part.least, part.row);
    lead.others = fminf(lead.others, part.others);
  }
  if (const long query = blockIdx.y * screenQueries + threadIdx.x; query < queryCount)
    leads[query * gridDim.x + blockIdx.x] = lead;
}
