// A minibatch step of GRLVQI. Every sum runs in the order of engine/classify, with no
// atomics, so a seed gives the CPU's model.
#include "metric.cuh"
#include "ranking.cuh"

// A block for each row of the batch copies it from the examples.
KERNEL gather(double *batch, const double *examples, const long *rows, int columns) {
  for (int j = threadIdx.x; j < columns; j += blockThreads)
    batch[long(blockIdx.x) * columns + j] = examples[rows[blockIdx.x] * columns + j];
}

// Ranks the prototypes of other classes than a row's own.
KERNEL rankRivals(Neighbour *nearest, int k, const Lead *leads, const Mark *batchMarks, int rowCount, long firstPrototype,
                  int prototypeCount, int columns, const double *batch, const double *prototypes,
                  const double *relevances, int cosine, const long *classes, int perClass) {
  const Metric between{relevances, columns, bool(cosine)};
  rank(nearest, k, leads, batchMarks, rowCount, firstPrototype, prototypeCount, [&](long row, long prototype) {
    const double distance = between(batch + row * columns, prototypes + prototype * columns);
    return (firstPrototype + prototype) / perClass == classes[row] ? NAN : distance;
  });
}

struct Pair { // as in codebook.go
  long row, prototype;
};
struct Pull : Pair {
  double slope;
};

// In a kernel with the threads of an exactSum for each of some items, the first of them
// writes what work(item) gives. Threads past the end repeat the last, to fill their warp.
template <class Result, class Work> __device__ void writeEach(Result *results, int items, Work work) {
  const long item = threadItem() / exactLanes;
  const Result result = work(item < items ? item : items - 1);
  if (item < items && threadIdx.x % exactLanes == 0)
    results[item] = result;
}

KERNEL pairDistances(double *distances, const Pair *pairs, int pairCount, const double *batch, const double *prototypes,
                     int columns, const double *relevances, int cosine) {
  const Metric between{relevances, columns, bool(cosine)};
  writeEach(distances, pairCount,
            [&](long i) { return between(batch + pairs[i].row * columns, prototypes + pairs[i].prototype * columns); });
}

// What the gradients of classify.Cosine need of a whole pair.
struct Shape { // its size is in codebook.go
  double overNorms, overXX, overWW, ww;
};

KERNEL shapePulls(Shape *shapes, const Pull *pulls, int pullCount, const double *batch, const double *prototypes,
                  int columns, const double *relevances) {
  const Metric metric{relevances, columns, true};
  writeEach(shapes, pullCount, [&](long i) {
    const double *x = batch + pulls[i].row * columns, *w = prototypes + pulls[i].prototype * columns;
    const double xx = metric.squaredNorm(x), ww = metric.squaredNorm(w), overNorms = 1 / sqrt(xx * ww);
    const double cosine = metric.product(x, w) * overNorms;
    return Shape{overNorms, cosine / xx, cosine / ww, ww};
  });
}

// A thread for each feature sums the cost's derivative by its relevance. The shapes
// are null under the Euclidean distance.
KERNEL relevanceGradient(double *gradient, const Pull *pulls, int pullCount, const Shape *shapes, const double *batch,
                         const double *prototypes, int columns) {
  const long j = threadItem();
  if (j >= columns)
    return;
  double sum = 0;
  for (int i = 0; i < pullCount; i++) {
    const double x = batch[pulls[i].row * columns + j], w = prototypes[pulls[i].prototype * columns + j];
    sum += pulls[i].slope * (shapes ? (x * x * shapes[i].overXX + w * w * shapes[i].overWW) / 2 - x * w * shapes[i].overNorms
                                    : (x - w) * (x - w));
  }
  gradient[j] = sum;
}

// A block for each of the pulls, which are in order of prototype. That of a
// prototype's first pull sums them all, and takes the step.
KERNEL movePrototypes(double *prototypes, const Pull *pulls, const Shape *shapes, const double *batch, int columns,
                      const double *relevances, double rate) {
  const long prototype = pulls[blockIdx.x].prototype;
  if (blockIdx.x > 0 && pulls[blockIdx.x - 1].prototype == prototype)
    return;
  double *w = prototypes + prototype * columns;
  for (int j = threadIdx.x; j < columns; j += blockThreads) {
    double step = 0, load = 0;
    for (int i = blockIdx.x; i < gridDim.x && pulls[i].prototype == prototype; i++) {
      const double x = batch[pulls[i].row * columns + j], slope = pulls[i].slope;
      const double direction = shapes ? w[j] * shapes[i].overWW - x * shapes[i].overNorms : -2 * (x - w[j]);
      step += slope * (shapes ? shapes[i].ww : 1) * (relevances[j] * direction / relevances[j]); // as the CPU rounds
      load += (shapes ? 1 : 2) * fabs(slope);
    }
    const double guard = 1 / fmax(1., 2 * (rate * load)); // against overshooting the rows
    w[j] += -rate * guard * step;
  }
}
