// compute.Divergence(row, query) for histograms of any sizes.
//
// In units of its own counts, a side's empty bin holds fill = min(1, its total over the
// other's), so one of the two fills is 1. With p and q the counts, Z and Y the masks
// of their empty bins, and ln q taken as 0 under Y, Σ p ln q becomes
//
//     ⟨p, ln q⟩ + fillP·⟨Z, ln q⟩ + ln fillQ·⟨p + Z, Y⟩
//
// A query is separable if its fill is the same against every row, and every row's is 1.
// It then has a point in the screen: with P and Q the frequencies, and r any centre,
//
//     D(P‖Q) = D(P‖r) + D(r‖Q) - ⟨√r·ln(Q/r), (P - r)/√r⟩
//
// The other queries take the three products in float64.
#include "ranking.cuh"
#include "tile.cuh"

struct Tally { // its size is in divergence.go
  double total, logTotal, empties, countsByLogs;
  bool separable;
};

constexpr double emptyLog = -1; // no count has it

// A warp sums up a histogram, and gives keep each bin's logarithm.
template <class Keep> __device__ Tally tally(const unsigned *counts, int bins, Keep keep) {
  double total = 0, empties = 0, countsByLogs = 0;
  for (int j = Warp::member(); j < bins; j += warpThreads) {
    const double count = counts[j], logCount = count > 0 ? log(count) : emptyLog;
    total += count, empties += count == 0, countsByLogs += count * logCount;
    keep(j, logCount);
  }
  total = Warp::reduce(total, Sum());
  return {total, log(total), Warp::reduce(empties, Sum()), Warp::reduce(countsByLogs, Sum()), false};
}

struct Centre { // of one bin, as in divergence.go
  double root, log;
};

// A warp for each stored histogram.
KERNEL placeStoredHistograms(Quad *points, Mark *marks, const unsigned *counts, int histograms, int bins, Tally *tallies,
                             const Centre *centre) {
  const long row = Warp::item();
  if (row >= histograms)
    return;
  counts += row * bins;
  const Tally p = tally(counts, bins, [](int, double) {});
  const double mass = p.total + p.empties;
  double byCentre = 0;
  const double squares = placePoint(points, row, bins, [&](int j) {
    const double frequency = fmax(double(counts[j]), 1.) / mass;
    byCentre += frequency * centre[j].log;
    return frequency / centre[j].root - centre[j].root;
  });
  const double fromCentre = p.countsByLogs / mass - log(mass) - Warp::reduce(byCentre, Sum());
  if (Warp::member() == 0)
    tallies[row] = p, marks[row] = markOf(fromCentre, squares, bins);
}

// A warp for each query. The stored rows' totals run from least to most, and
// leastSparse is the least of a row with an empty bin.
KERNEL placeQueryHistograms(Quad *points, Mark *marks, const unsigned *counts, int histograms, int bins, Tally *tallies,
                            const Centre *centre, double *logs, double least, double most, double leastSparse) {
  const long query = Warp::item();
  if (query >= histograms)
    return;
  logs += query * bins;
  Tally q = tally(counts + query * bins, bins, [&](int j, double logCount) { logs[j] = logCount; });
  q.separable = q.total > 0 && q.total <= leastSparse && (q.empties == 0 || q.total >= most || least == most);
  const double fill = fmin(1., q.total / most), logFill = log(fill), logMass = log(q.total + q.empties * fill);
  double fromCentre = 0;
  const double squares = placePoint(points, query, bins, [&](int j) {
    const double logRatio = q.separable ? (logs[j] == emptyLog ? logFill : logs[j]) - logMass - centre[j].log : 0;
    fromCentre -= centre[j].root * centre[j].root * logRatio;
    return centre[j].root * logRatio;
  });
  fromCentre = Warp::reduce(fromCentre, Sum());
  if (Warp::member() == 0)
    tallies[query] = q, marks[query] = markOf(fromCentre, q.total > 0 ? squares : NAN, bins);
}

// The divergence of a pair, from its three products.
__device__ inline double divergence(const Tally &p, const Tally &q, double counted, double underZ, double underY) {
  const double fillP = fmin(1., p.total / q.total), logFillP = fmin(0., p.logTotal - q.logTotal);
  const double fillQ = fmin(1., q.total / p.total), logFillQ = fmin(0., q.logTotal - p.logTotal);
  const double massP = p.total + p.empties * fillP, massQ = q.total + q.empties * fillQ;
  const double own = p.countsByLogs + p.empties * fillP * logFillP;
  const double crossed = counted + fillP * underZ + logFillQ * underY;
  return q.total > 0 ? fmax(0., (own - crossed) / massP + log(massQ / massP)) : NAN;
}

struct Divergence {
  const double *queryLogs;
  const Tally *queryTallies;
  const unsigned *rowCounts;
  const Tally *rowTallies;

  __device__ double logQ(long at) const { return fmax(queryLogs[at], 0.); }
  __device__ double y(long at) const { return queryLogs[at] == emptyLog; }
  __device__ double p(long at) const { return rowCounts[at]; }
  __device__ double z(long at) const { return rowCounts[at] == 0; }

  // Those of a tile, which leaves out the products that none of its pairs needs.
  __device__ void operator()(Pairs &divergences, const Tile &tile) const {
    const auto add = [](double sum, double x, double w) { return fma(x, w, sum); };
    const auto logs = [&](long at) { return logQ(at); };
    bool rowIsFilled = false, queryIsFilled = false;
    tile.eachPair([&](int, int, int query, int row) {
      rowIsFilled |= rowTallies[row].empties > 0;
      queryIsFilled |= queryTallies[query].empties > 0 && queryTallies[query].total < rowTallies[row].total;
    });
    Pairs counted, underZ = {}, underY = {};
    tile.sum<1>(counted, logs, [&](long at) { return p(at); }, add);
    if (__syncthreads_or(rowIsFilled))
      tile.sum<1>(underZ, logs, [&](long at) { return z(at); }, add);
    if (__syncthreads_or(queryIsFilled))
      tile.sum<1>(underY, [&](long at) { return y(at); }, [&](long at) { return p(at) + z(at); }, add);
    tile.eachPair([&](int i, int j, int query, int row) {
      divergences[i][j] = divergence(rowTallies[row], queryTallies[query], counted[i][j], underZ[i][j], underY[i][j]);
    });
  }

  // That of one pair, by the threads of an exactSum.
  __device__ double operator()(long query, long row, int bins) const {
    const long i = query * bins, j = row * bins;
    const double counted = exactSum(bins, [&](int bin) { return logQ(i + bin) * p(j + bin); });
    const double underZ = exactSum(bins, [&](int bin) { return logQ(i + bin) * z(j + bin); });
    const double underY = exactSum(bins, [&](int bin) { return y(i + bin) * (p(j + bin) + z(j + bin)); });
    return divergence(rowTallies[row], queryTallies[query], counted, underZ, underY);
  }
};

// The matrix is rows by queries. Two kernels share it out: float32 gives the pairs of
// two tight sides, for which it is surely within the tolerance.
constexpr float tolerance = 1e-5;
__device__ inline bool isTight(Mark mark) { return mark.slack <= tolerance / 2; }

// A block for each tile of the screen.
KERNEL tightDivergences(float *matrix, int queryCount, int rowCount, int bins, const Quad *queries,
                        const Mark *queryMarks, const Quad *rows, const Mark *rowMarks, const Tally *queryTallies) {
  const Screen tile(queries, queryCount, rows, rowCount, bins);
  Mark marks[threadSide];
#pragma unroll
  for (int j = 0; j < threadSide; j++)
    marks[j] = tile.row(j) < rowCount ? rowMarks[tile.row(j)] : Mark{0, INFINITY};
#pragma unroll
  for (int i = 0; i < threadSide; i++) {
    const int query = tile.query(i);
    const Mark mark = query < queryCount && queryTallies[query].separable ? queryMarks[query] : Mark{0, INFINITY};
#pragma unroll
    for (int j = 0; j < threadSide; j++)
      if (isTight(mark) && isTight(marks[j]))
        matrix[long(tile.row(j)) * queryCount + query] = fmaxf(0, marks[j].bias - tile.products[i][j] + mark.bias);
  }
}

// A block for each float64 tile.
KERNEL looseDivergences(float *matrix, int queryCount, int rowCount, int bins, const Mark *queryMarks,
                        const Mark *rowMarks, const double *queryLogs, const Tally *queryTallies,
                        const unsigned *rowCounts, const Tally *rowTallies) {
  const Tile tile = blockTile(queryCount, rowCount, bins);
  const auto isLoose = [&](int query, int row) {
    return !(queryTallies[query].separable && isTight(queryMarks[query]) && isTight(rowMarks[row]));
  };
  bool anyIsLoose = false;
  tile.eachPair([&](int, int, int query, int row) { anyIsLoose |= isLoose(query, row); });
  if (!__syncthreads_or(anyIsLoose))
    return;
  Pairs divergences;
  Divergence{queryLogs, queryTallies, rowCounts, rowTallies}(divergences, tile);
  tile.eachPair([&](int i, int j, int query, long row) {
    if (isLoose(query, row))
      matrix[row * queryCount + query] = divergences[i][j];
  });
}

__shared__ float tileBounds[tileRows][tileQueries];

// Replaces the screen's leads for the queries that are not separable. A block takes a
// tile's queries through one group of rows.
KERNEL screenInseparable(Lead *leads, int queryCount, int rowCount, int bins, const double *queryLogs,
                         const Tally *queryTallies, const unsigned *rowCounts, const Tally *rowTallies) {
  Tile tile = blockTile(queryCount, rowCount, bins);
  const long query = tile.firstQuery + threadIdx.x;
  const bool leading = threadIdx.x < tileQueries && query < queryCount && !queryTallies[query].separable;
  if (!__syncthreads_or(leading))
    return;
  Lead lead = noLead();
  const int end = min(rowCount, int(blockIdx.y + 1) * groupRows);
  for (tile.firstRow = blockIdx.y * groupRows; tile.firstRow < end; tile.firstRow += tileRows) {
    Pairs divergences; // whose barriers also part this tile's bounds from the last's
    Divergence{queryLogs, queryTallies, rowCounts, rowTallies}(divergences, tile);
    tile.eachPair([&](int i, int j, int query, int row) {
      tileBounds[row - tile.firstRow][query - tile.firstQuery] = divergences[i][j] * (1 - 0x1p-23); // so it rounds down
    });
    __syncthreads();
    for (int i = 0; leading && i < min(tileRows, end - tile.firstRow); i++)
      lead.offer(tileBounds[i][threadIdx.x], tile.firstRow + i);
  }
  if (leading)
    leads[query * gridDim.y + blockIdx.y] = lead;
}

KERNEL rankDivergent(Neighbour *nearest, int k, const Lead *leads, const Mark *queryMarks, int queryCount, long firstRow,
                     int rowCount, int bins, const double *queryLogs, const Tally *queryTallies,
                     const unsigned *rowCounts, const Tally *rowTallies) {
  const Divergence between{queryLogs, queryTallies, rowCounts, rowTallies};
  rank(nearest, k, leads, queryMarks, queryCount, firstRow, rowCount,
       [&](long query, long row) { return between(query, row, bins); });
}
