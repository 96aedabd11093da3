// The k nearest rows of each query, kept while the distances are made, so that their
// matrix never reaches memory.
#pragma once
#include "tile.cuh"

struct Neighbour { // as in search.go
  double distance;
  long row; // -1 for none

  __device__ bool before(Neighbour other) const {
    return distance < other.distance || (distance == other.distance && (unsigned long)row < (unsigned long)other.row);
  }
};

// Neighbours in order. Ties go to the lower row, and a NaN never enters.
class Ranking {
  Neighbour *list;
  int k;
  Neighbour last = {INFINITY, -1};

public:
  __device__ Ranking(Neighbour *list, int k) : list(list), k(k) {}

  __device__ void clear() {
    for (int i = 0; i < k; i++)
      list[i] = last;
  }

  __device__ void offer(Neighbour n) {
    if (!n.before(last))
      return;
    int at = k - 1;
    for (; at > 0 && n.before(list[at - 1]); at--)
      list[at] = list[at - 1];
    list[at] = n;
    last = list[k - 1];
  }
};

__shared__ double tileDistances[tileRows][tileQueries];

// A block takes a tile's queries through every gridDim.y-th tile of rows, and leaves k
// neighbours in lists for each. measure(distances, tile) fills a thread's pairs, and
// competes(query, row) may keep a row out.
template <class Measure, class Competes>
__device__ void rank(Neighbour *lists, int k, Tile tile, Measure measure, Competes competes) {
  const int query = tile.firstQuery + threadIdx.x;
  const bool ranks = threadIdx.x < tileQueries && query < tile.queries;
  Ranking ranking(lists + (long(query) * gridDim.y + blockIdx.y) * k, k);
  if (ranks)
    ranking.clear();
  for (; tile.firstRow < tile.rows; tile.firstRow += gridDim.y * tileRows) {
    Pairs distances;
    measure(distances, tile); // its barriers also part this tile's distances from the last's
    tile.eachPair([&](int i, int j, int query, int row) {
      tileDistances[row - tile.firstRow][query - tile.firstQuery] = distances[i][j];
    });
    __syncthreads();
    for (int i = 0; ranks && i < min(tileRows, tile.rows - tile.firstRow); i++)
      if (competes(query, tile.firstRow + i))
        ranking.offer({tileDistances[i][threadIdx.x], tile.firstRow + i});
  }
}

struct EveryRow {
  __device__ bool operator()(int, int) const { return true; }
};

// A thread for each query joins the lists that rank left.
KERNEL mergeRankings(Neighbour *nearest, int k, const Neighbour *lists, int listsPerQuery, int queries) {
  const long query = threadItem();
  if (query >= queries)
    return;
  Ranking ranking(nearest + query * k, k);
  ranking.clear();
  for (int i = 0; i < listsPerQuery * k; i++)
    ranking.offer(lists[query * listsPerQuery * k + i]);
}
