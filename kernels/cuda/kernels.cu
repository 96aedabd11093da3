// Every kernel, as one module. nvcc builds it into kernels.fatbin, and g++ into the
// emulator. Neither may fuse a multiply with an add, unless the source says fma.
#include "divergence.cu"
#include "histogram.cu"
#include "rfdna.cu"
#include "training.cu"
#include "vectors.cu"
