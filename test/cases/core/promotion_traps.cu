// Shapes on which alloca promotion has gone wrong before; meant as a correctness test, not a speed test.
// EXPECT: assembles
// RUN: %compare %s
// RUN: %clang-cuda %load-plugin -O3 -S %s -o %t.ptx
// RUN: %expect %t.ptx
// LAUNCH: block=32 block=300 grid=1
extern "C" __global__ void k(const unsigned *in, unsigned *out) {
  unsigned a[8], v = in[threadIdx.x];
  for (int i = 0; i < 8; i++) a[i] = in[threadIdx.x + 32 * i];
  a[a[v & 7] & 7] = v;                                    // index loaded from the array it indexes
  unsigned mid;
  __builtin_memcpy(&mid, (char *)a + (v >> 3) % 29, 4);   // byte offset that straddles two elements
  ((unsigned char *)a)[v >> 8 & 31] = (unsigned char)mid; // store narrower than an element
#ifdef __clang__
  __builtin_memmove(a + 1, a, 24);                        // overlapping copy
#else
  for (int i = 6; i > 0; i--) a[i] = a[i - 1];            // nvcc has no device memmove
#endif
  out[threadIdx.x] = a[v >> 16 & 7] + mid;
}
