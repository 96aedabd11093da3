// Scaling, MDA's projection and the search of stored vectors. Each gives the CPU's bits.
#include "euclidean.cuh"
#include "ranking.cuh"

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
  tile.sum<exactLanes>(sums, Stored{queries}, Stored{axes}, nullptr,
                       [](double sum, double x, double w, double) { return sum + x * w; });
  tile.eachPair([&](int i, int j, long query, int axis) { projected[query * axisCount + axis] = sums[i][j]; });
}

KERNEL rankEuclidean(Neighbour *lists, int k, int queryCount, int rowCount, int columns, const double *queries,
                     const double *rows, const double *weights) {
  rank(lists, k, blockTile(queryCount, rowCount, columns), Euclidean{queries, rows, weights}, EveryRow());
}

// A thread for each row gives its weighted norm, floored as in compute.WeightedProducts.
KERNEL norms(double *norms, const double *rows, int rowCount, int columns, const double *weights) {
  constexpr double leastSquare = 1e-12;
  const long row = threadItem();
  if (row >= rowCount)
    return;
  const double *x = rows + row * columns;
  norms[row] = sqrt(fmax(exactSum(columns, [&](int j) { return weights[j] * x[j] * x[j]; }), leastSquare));
}

KERNEL rankCosine(Neighbour *lists, int k, int queryCount, int rowCount, int columns, const double *queries,
                  const double *rows, const double *weights, const double *queryNorms, const double *rowNorms) {
  const auto measure = [&](Pairs &distances, const Tile &tile) {
    tile.sum<exactLanes>(distances, Stored{queries}, Stored{rows}, weights,
                         [](double sum, double x, double w, double weight) { return sum + weight * x * w; });
    tile.eachPair([&](int i, int j, int query, int row) {
      const double distance = 1 - distances[i][j] / (queryNorms[query] * rowNorms[row]);
      distances[i][j] = distance < 0 ? 0 : distance;
    });
  };
  rank(lists, k, blockTile(queryCount, rowCount, columns), measure, EveryRow());
}
