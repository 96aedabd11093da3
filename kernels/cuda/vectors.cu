// From fingerprints to the nearest stored vectors. Each step gives the CPU's bits.
#include "burst.cuh"
#include "metric.cuh"
#include "ranking.cuh"
#include "tile.cuh"

// A thread for each used feature of each burst. A fingerprint is what the host gave,
// then RF-DNA, then each bin's share of the samples.
KERNEL assemble(double *x, int bursts, const long *used, int usedCount, const double *given, int givenCount,
                const double *rfdna, int rfdnaCount, const unsigned *counts, int bins, const Span *spans, int real) {
  const long i = threadItem(), burst = i / usedCount;
  if (burst >= bursts)
    return;
  const long feature = used[i % usedCount], inRFDNA = feature - givenCount, bin = inRFDNA - rfdnaCount;
  const double samples = (spans[burst + 1].start - spans[burst].start) / (real ? 1 : 2);
  x[i] = bin >= 0       ? counts[burst * bins + bin] / samples
         : inRFDNA >= 0 ? rfdna[burst * rfdnaCount + inRFDNA]
                        : given[burst * givenCount + feature];
}

// A thread for each value sets it to (x - centre)·gain, within ±limit. NaN stays.
KERNEL standardize(double *x, long values, int columns, const double *centre, const double *gain, double limit) {
  const long i = threadItem();
  if (i >= values)
    return;
  const double z = (x[i] - centre[i % columns]) * gain[i % columns];
  x[i] = z > limit ? limit : z < -limit ? -limit : z;
}

// A block for each tile of queries and axes, as kernels.Project.
KERNEL project(double *projected, const double *queries, int queryCount, const double *axes, int axisCount, int columns) {
  const Tile tile = blockTile(queryCount, axisCount, columns);
  Pairs sums;
  tile.sum<exactLanes>(sums, Stored{queries}, Stored{axes}, [](double sum, double x, double w) { return sum + x * w; });
  tile.eachPair([&](int i, int j, long query, int axis) { projected[query * axisCount + axis] = sums[i][j]; });
}

// A warp for each query or stored row. Its point is √(2·weights)·x, with half the
// squared norm as its bias. Under the cosine it is √weights·x at norm 1, with a half.
// Scaled features lie about zero, so they need no centre.
KERNEL placeVectors(Quad *points, Mark *marks, const double *vectors, int count, int columns, const double *weights,
                    int cosine) {
  const long item = Warp::item();
  if (item >= count)
    return;
  const double *x = vectors + item * columns;
  const double scale = cosine ? 1 / Metric{weights, columns, true}.squaredNorm(x) : 2;
  const double squares = placePoint(points, item, columns, [&](int j) {
    return weights[j] < 0 ? INFINITY : sqrt(scale * weights[j]) * x[j]; // the first has no bound
  });
  if (Warp::member() == 0)
    marks[item] = markOf(cosine ? 0.5 : squares / 2, squares, columns);
}

KERNEL rankVectors(Neighbour *nearest, int k, const Lead *leads, const Mark *queryMarks, int queryCount, long firstRow,
                   int rowCount, int columns, const double *queries, const double *rows, const double *weights,
                   int cosine) {
  const Metric between{weights, columns, bool(cosine)};
  rank(nearest, k, leads, queryMarks, queryCount, firstRow, rowCount,
       [&](long query, long row) { return between(queries + query * columns, rows + row * columns); });
}
