// The runner's own kernels, built ahead so that the GPU machine compiles nothing.
#include <stdint.h>

#define FOR_EACH(i, count)                                                                         \
  for (uint64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)

constexpr uint32_t POISON = 0xcdcdcdcd;

// SplitMix64, reduced to [0, 1).
static __device__ double uniform(uint64_t seed, uint64_t index) {
  uint64_t z = ((seed << 40) + index + 1) * 0x9e3779b97f4a7c15ull;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9ull;
  z = (z ^ z >> 27) * 0x94d049bb133111ebull;
  return (double)((z ^ z >> 31) >> 32) / 4294967296.0;
}

#define FILL(name, type)                                                                           \
  extern "C" __global__ void fill_##name(type *data, uint64_t count, uint64_t seed, double low,    \
                                         double high, int whole) {                                 \
    FOR_EACH (i, count) {                                                                          \
      double value = low + (high - low) * uniform(seed, i);                                        \
      data[i] = (type)(whole ? floor(value) : value);                                              \
    }                                                                                              \
  }

FILL(u8, uint8_t)
FILL(u16, uint16_t)
FILL(u32, uint32_t)
FILL(i32, int32_t)
FILL(f32, float)
FILL(f64, double)

// Adds to counts[0] the elements that are wrong, to counts[1] those that differ within the
// tolerance, and to counts[2] those that the reference left unwritten or not finite.
template <class Value, class Bits>
static __device__ void compare(const Value *got, const Value *wanted, uint64_t count,
                               double tolerance, unsigned *counts) {
  unsigned wrong = 0, inexact = 0, invalid = 0;
  FOR_EACH (i, count) {
    Bits bits = ((const Bits *)wanted)[i];
    double value = got[i], reference = wanted[i];
    invalid += (uint32_t)bits == POISON || !(fabs(reference) <= 1e300);
    if (((const Bits *)got)[i] == bits)
      continue;
    if (tolerance > 0 && fabs(value - reference) <= tolerance * fmax(1.0, fabs(reference)))
      inexact++;
    else
      wrong++;
  }
  if (wrong)
    atomicAdd(counts, wrong);
  if (inexact)
    atomicAdd(counts + 1, inexact);
  if (invalid)
    atomicAdd(counts + 2, invalid);
}

#define COMPARE(name, type, bits)                                                                  \
  extern "C" __global__ void compare_##name(const type *got, const type *wanted, uint64_t count,   \
                                            double tolerance, unsigned *counts) {                  \
    compare<type, bits>(got, wanted, count, tolerance, counts);                                    \
  }

COMPARE(words, uint32_t, uint32_t)
COMPARE(f32, float, uint32_t)
COMPARE(f64, double, uint64_t)

// Keeps the GPU busy while the host queues launches, so that no timing includes the host's delays.
extern "C" __global__ void delay(int64_t cycles) {
  for (int64_t start = clock64(); clock64() - start < cycles;) {
  }
}
