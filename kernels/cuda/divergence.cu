// compute.Divergence(row, query) for histograms of any sizes, as products in float64.
//
// In units of its own counts, a side's empty bin holds fill = min(1, its total over the
// other's), so one of the two fills is 1. With p and q the counts, Z and Y the masks
// of their empty bins, and ln q taken as 0 under Y, Σ p ln q becomes
//
//     ⟨p, ln q⟩ + fillP·⟨Z, ln q⟩ + ln fillQ·⟨p + Z, Y⟩
//
// A tile leaves out the products that none of its pairs needs.
#include "ranking.cuh"

struct Tally { // its size is in divergence.go
  double total, logTotal, empties, countsByLogs;
};

constexpr double emptyLog = -1; // no count has it

// A warp for each histogram. It also writes the counts' logarithms, unless logs is null.
KERNEL tally(Tally *tallies, double *logs, const unsigned *counts, int histograms, int bins) {
  const long histogram = threadItem() / warpThreads;
  if (histogram >= histograms)
    return;
  double total = 0, empties = 0, countsByLogs = 0;
  for (long at = histogram * bins + Warp::member(); at < (histogram + 1) * bins; at += warpThreads) {
    const double count = counts[at], logCount = count > 0 ? log(count) : emptyLog;
    total += count, empties += count == 0, countsByLogs += count * logCount;
    if (logs)
      logs[at] = logCount;
  }
  total = Warp::reduce(total, Sum()), empties = Warp::reduce(empties, Sum());
  countsByLogs = Warp::reduce(countsByLogs, Sum());
  if (Warp::member() == 0)
    tallies[histogram] = {total, log(total), empties, countsByLogs};
}

struct Divergence {
  const double *queryLogs;
  const Tally *queryTallies;
  const unsigned *rowCounts;
  const Tally *rowTallies;

  __device__ void operator()(Pairs &divergences, const Tile &tile) const {
    const auto add = [](double sum, double x, double w, double) { return fma(x, w, sum); };
    const auto logQ = [&](long at) { return fmax(queryLogs[at], 0.); };
    bool rowIsFilled = false, queryIsFilled = false;
    tile.eachPair([&](int, int, int query, int row) {
      rowIsFilled |= rowTallies[row].empties > 0;
      queryIsFilled |= queryTallies[query].empties > 0 && queryTallies[query].total < rowTallies[row].total;
    });
    Pairs counted, underZ = {}, underY = {};
    tile.sum<1>(counted, logQ, [&](long at) { return double(rowCounts[at]); }, nullptr, add);
    if (__syncthreads_or(rowIsFilled))
      tile.sum<1>(underZ, logQ, [&](long at) { return double(rowCounts[at] == 0); }, nullptr, add);
    if (__syncthreads_or(queryIsFilled))
      tile.sum<1>(
          underY, [&](long at) { return double(queryLogs[at] == emptyLog); },
          [&](long at) { return fmax(double(rowCounts[at]), 1.); }, nullptr, add);

    tile.eachPair([&](int i, int j, int query, int row) {
      const Tally p = rowTallies[row], q = queryTallies[query];
      const double fillP = fmin(1., p.total / q.total), logFillP = fmin(0., p.logTotal - q.logTotal);
      const double fillQ = fmin(1., q.total / p.total), logFillQ = fmin(0., q.logTotal - p.logTotal);
      const double massP = p.total + p.empties * fillP, massQ = q.total + q.empties * fillQ;
      const double own = p.countsByLogs + p.empties * fillP * logFillP;
      const double crossed = counted[i][j] + fillP * underZ[i][j] + logFillQ * underY[i][j];
      divergences[i][j] = q.total > 0 ? fmax(0., (own - crossed) / massP + log(massQ / massP)) : NAN;
    });
  }
};

// A block for each tile of the matrix, which is rows by queries.
KERNEL divergences(float *matrix, int queryCount, int rowCount, int bins, const double *queryLogs,
                   const Tally *queryTallies, const unsigned *rowCounts, const Tally *rowTallies) {
  const Tile tile = blockTile(queryCount, rowCount, bins);
  Pairs divergences;
  Divergence{queryLogs, queryTallies, rowCounts, rowTallies}(divergences, tile);
  tile.eachPair([&](int i, int j, int query, long row) { matrix[row * queryCount + query] = divergences[i][j]; });
}

KERNEL rankDivergent(Neighbour *lists, int k, int queryCount, int rowCount, int bins, const double *queryLogs,
                     const Tally *queryTallies, const unsigned *rowCounts, const Tally *rowTallies) {
  rank(lists, k, blockTile(queryCount, rowCount, bins), Divergence{queryLogs, queryTallies, rowCounts, rowTallies},
       EveryRow());
}
