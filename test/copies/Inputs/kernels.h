// What the kernels of the tests in copies/ and calls/ share.
#pragma once

#define INLINE static __device__ __forceinline__
#define CALLED static __device__ __attribute__((noinline))
#define BUFFERS const unsigned *in, unsigned *out, int n
#define ROLLED _Pragma("nounroll")
#define UNROLLED _Pragma("unroll")

INLINE unsigned id() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

INLINE unsigned mix(unsigned h, unsigned v) {
  h = (h ^ v) * 0x9e3779b1u + 1;
  return h ^ h >> 15;
}

template <int N> INLINE void fill(unsigned (&a)[N], const unsigned *in) {
  UNROLLED for (int i = 0; i < N; i++) a[i] = in[id() * 67 + i];
}

template <int N> INLINE unsigned fold(const unsigned (&a)[N], unsigned h) {
  UNROLLED for (int i = 0; i < N; i++) h = mix(h, a[i]);
  return h;
}
