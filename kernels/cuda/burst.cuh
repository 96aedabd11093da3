// Bursts of any lengths, back to back, as their recording stores them.
#pragma once

enum Encoding { F32, U8, I8, I16 }; // as in bursts.go

// A burst ends where the next begins.
struct Span { // as in bursts.go
  long start; // in values: a complex sample has two
  float offsetI, offsetQ;
};

struct Burst : Span {
  const void *data;
  Encoding encoding;
  int values;

  // The burst of this block.
  __device__ Burst(const void *data, Encoding encoding, const Span *spans)
      : Span(spans[blockIdx.x]), data(data), encoding(encoding), values(spans[blockIdx.x + 1].start - start) {}

  // The float32 that the CPU's conversion gives.
  __device__ float converted(int i) const {
    switch (encoding) {
    case U8:
      return (static_cast<const unsigned char *>(data)[start + i] - 127.5f) / 127.5f;
    case I8:
      return static_cast<const signed char *>(data)[start + i] / 128.f;
    case I16:
      return static_cast<const short *>(data)[start + i] / 32768.f;
    default:
      return static_cast<const float *>(data)[start + i];
    }
  }

  __device__ double operator[](int i) const { return converted(i) - (i % 2 ? offsetQ : offsetI); }

  __device__ double magnitude(int sample) const {
    const double i = (*this)[2 * sample], q = (*this)[2 * sample + 1];
    return sqrt(i * i + q * q);
  }

  // The angle from the sample before.
  __device__ double phaseStep(int sample) const {
    const double a = (*this)[2 * sample - 2], b = (*this)[2 * sample - 1];
    const double c = (*this)[2 * sample], d = (*this)[2 * sample + 1];
    return atan2(d * a - c * b, c * a + d * b);
  }
};
