#include "block.cuh"
#include "burst.cuh"

// More bins than this take several passes over the burst.
constexpr int sharedBins = 2048;
__shared__ unsigned sharedCounts[sharedBins];

// A block for each burst. It gives the counts of kernels.Histogram for real bursts,
// and of kernels.EnvelopeHistogram for complex ones: zeros if there is no range.
KERNEL histograms(unsigned *counts, int bins, const void *data, Encoding encoding, const Span *spans, int real) {
  const Burst burst(data, encoding, spans);
  const int samples = real ? burst.values : burst.values / 2;
  const auto value = [&](int i) { return real ? burst[i] : burst.magnitude(i); };
  counts += long(blockIdx.x) * bins;

  double low = INFINITY, high = -INFINITY;
  for (int i = threadIdx.x; i < samples; i += blockThreads) {
    const double v = value(i);
    low = fmin(low, v);
    high = isfinite(v) ? fmax(high, v) : INFINITY;
  }
  low = Block::reduce(low, Least());
  high = Block::reduce(high, Greatest());
  const bool hasRange = low < high && isfinite(high);

  for (int first = 0; first < bins; first += sharedBins) {
    const int width = min(sharedBins, bins - first);
    for (int bin = threadIdx.x; bin < width; bin += blockThreads)
      sharedCounts[bin] = 0;
    __syncthreads();
    for (int i = threadIdx.x; hasRange && i < samples; i += blockThreads) {
      const int place = ceil((value(i) - low) * bins / (high - low));
      const int bin = max(1, min(bins, place)) - 1 - first;
      if (bin >= 0 && bin < width)
        atomicAdd(&sharedCounts[bin], 1u);
    }
    __syncthreads();
    for (int bin = threadIdx.x; bin < width; bin += blockThreads)
      counts[first + bin] = sharedCounts[bin];
  }
}
