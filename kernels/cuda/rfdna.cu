// RF-DNA in float64, step for step as engine/fingerprint defines it.
#include "block.cuh"
#include "burst.cuh"

constexpr double constantVariance = 1e-24;
constexpr double twoPi = 6.283185307179586;

// Summing distances from the first value makes a constant its own mean.
template <class Team> __device__ double meanOf(const double *x, int n) {
  double sum = 0;
  for (int i = Team::member(); i < n; i += Team::size)
    sum += x[i] - x[0];
  return x[0] + Team::reduce(sum, Sum()) / n;
}

// Writes the chosen of the variance, skewness and kurtosis of x·scale.
template <class Team> __device__ void describe(double *features, int statistics, const double *x, int n, double scale) {
  const double mean = meanOf<Team>(x, n);
  double m2 = 0, m3 = 0, m4 = 0;
  for (int i = Team::member(); i < n; i += Team::size) {
    const double gap = x[i] - mean, square = gap * gap;
    m2 += square, m3 += square * gap, m4 += square * square;
  }
  m2 = Team::reduce(m2, Sum()) / n, m3 = Team::reduce(m3, Sum()) / n, m4 = Team::reduce(m4, Sum()) / n;
  const double variance = m2 * (scale * scale);
  const double all[] = {variance, m3 / (m2 * sqrt(m2)), m4 / (m2 * m2)};
  for (int s = 0; s < 3 && Team::member() == 0; s++)
    if (statistics >> s & 1)
      *features++ = variance <= constantVariance ? 0 : all[s];
}

// The scale that brings the farthest value from the mean to 1, unless x is constant.
__device__ double peakScale(const double *x, int n, double scale) {
  const double mean = meanOf<Block>(x, n);
  double peak = 0;
  for (int i = threadIdx.x; i < n; i += blockThreads)
    peak = fmax(peak, fabs(x[i] - mean));
  peak = Block::reduce(peak, Greatest());
  return peak * peak * scale * scale > constantVariance ? 1 / peak : scale;
}

__shared__ double stretchPhases[blockThreads];

// Each thread sums a stretch of the steps. The stretches are joined in order, so
// that a phase which stands still keeps its bits from one to the next.
__device__ void accumulatePhase(double *phase, const double *steps, int n, double carrier) {
  const int length = groups(n, blockThreads);
  const int from = threadIdx.x * length, to = min(from + length, n);
  double sum = 0;
  for (int i = from; i < to; i++)
    phase[i] = sum += i > 0 ? steps[i] - carrier : 0;
  stretchPhases[threadIdx.x] = sum;
  __syncthreads();
  double before = 0;
  for (int earlier = 0; earlier < threadIdx.x; earlier++)
    before += stretchPhases[earlier];
  for (int i = from; i < to; i++)
    phase[i] += before;
  __syncthreads();
}

// A block for each complex burst, whose three responses go to scratch. The responses
// and statistics are sets of bits. A burst with no fingerprint gets NaN.
KERNEL rfdna(double *features, double *scratch, const void *data, Encoding encoding, const Span *spans, int regions,
             int responses, int statistics, int keepCarrier, int peakNormalize) {
  const Burst burst(data, encoding, spans);
  const int regionLength = burst.values / 2 / regions, n = regionLength * regions;
  const int perRegion = __popc(statistics), count = __popc(responses) * (regions + 1) * perRegion;
  double *const amplitude = scratch + burst.start / 2 * 3, *const phase = amplitude + n, *const steps = phase + n;
  features += long(blockIdx.x) * count;

  for (int i = threadIdx.x; i < n; i += blockThreads) {
    amplitude[i] = burst.magnitude(i);
    steps[i] = n > 1 ? burst.phaseStep(max(i, 1)) : 0;
  }
  __syncthreads();
  const double gain = n > 0 ? meanOf<Block>(amplitude, n) : 0;
  if (!(gain > 0 && isfinite(gain))) {
    for (int i = threadIdx.x; i < count; i += blockThreads)
      features[i] = NAN;
    return;
  }
  accumulatePhase(phase, steps, n, keepCarrier || n == 1 ? 0 : meanOf<Block>(steps + 1, n - 1));

  for (int r = 0; r < 3; r++) {
    if (!(responses >> r & 1))
      continue;
    const double *response = amplitude + r * n;
    double scale = r == 0 ? 1 / gain : r == 1 ? 1 : 1 / twoPi;
    if (peakNormalize)
      scale = peakScale(response, n, scale);
    for (int region = threadIdx.x / warpThreads; region < regions; region += blockWarps)
      describe<Warp>(features + region * perRegion, statistics, response + region * regionLength, regionLength, scale);
    describe<Block>(features + regions * perRegion, statistics, response, n, scale);
    features += (regions + 1) * perRegion;
  }
}
