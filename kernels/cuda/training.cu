// A minibatch step of GRLVQI under the Euclidean distance. Every sum runs in the order
// of engine/classify, with no atomics, so a seed gives the CPU's model.
#include "euclidean.cuh"
#include "ranking.cuh"

// A block for each row of the batch copies it from the examples.
KERNEL gather(double *batch, const double *examples, const long *rows, int columns) {
  for (int j = threadIdx.x; j < columns; j += blockThreads)
    batch[long(blockIdx.x) * columns + j] = examples[rows[blockIdx.x] * columns + j];
}

// Ranks the prototypes of other classes than a row's own.
KERNEL rankRivals(Neighbour *lists, int k, int rowCount, int prototypeCount, int columns, const double *batch,
                  const double *prototypes, const double *relevances, const long *rows, const long *classes,
                  int perClass) {
  rank(lists, k, blockTile(rowCount, prototypeCount, columns), Euclidean{batch, prototypes, relevances},
       [&](int row, int prototype) { return prototype / perClass != classes[rows[row]]; });
}

struct Pair { // as in codebook.go
  long example, prototype;
};
struct Pull : Pair {
  double slope;
};

// A thread for each pair.
KERNEL pairDistances(double *distances, const Pair *pairs, int pairCount, const double *examples,
                     const double *prototypes, const double *relevances, int columns) {
  const long i = threadItem();
  if (i >= pairCount)
    return;
  const double *x = examples + pairs[i].example * columns, *w = prototypes + pairs[i].prototype * columns;
  distances[i] = exactSum(columns, [&](int j) { return squaredGap(x[j], w[j], relevances[j]); });
}

// A thread for each feature sums the cost's derivative by its relevance.
KERNEL relevanceGradient(double *gradient, const Pull *pulls, int pullCount, const double *examples,
                         const double *prototypes, int columns) {
  const long j = threadItem();
  if (j >= columns)
    return;
  double sum = 0;
  for (int i = 0; i < pullCount; i++) {
    const double gap = examples[pulls[i].example * columns + j] - prototypes[pulls[i].prototype * columns + j];
    sum += pulls[i].slope * (gap * gap);
  }
  gradient[j] = sum;
}

// A block for each of the pulls, which are in order of prototype. That of a
// prototype's first pull sums them all, and takes the step.
KERNEL movePrototypes(double *prototypes, const Pull *pulls, const double *examples, const double *relevances,
                      int columns, double rate) {
  const long prototype = pulls[blockIdx.x].prototype;
  if (blockIdx.x > 0 && pulls[blockIdx.x - 1].prototype == prototype)
    return;
  double *w = prototypes + prototype * columns;
  for (int j = threadIdx.x; j < columns; j += blockThreads) {
    double step = 0, load = 0;
    for (int i = blockIdx.x; i < gridDim.x && pulls[i].prototype == prototype; i++) {
      const double gap = examples[pulls[i].example * columns + j] - w[j];
      step += pulls[i].slope * (-2 * relevances[j] * gap / relevances[j]); // which rounds as on the CPU
      load += 2 * fabs(pulls[i].slope);
    }
    const double guard = 1 / fmax(1., 2 * (rate * load)); // against overshooting the rows
    w[j] += -rate * guard * step;
  }
}
