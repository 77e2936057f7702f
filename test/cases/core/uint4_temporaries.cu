// Software-pipelined copy through whole-struct temporaries; nothing is indexed at run time.
// EXPECT: no-stack
// RUN: %compare %s
// RUN: %clang-cuda %load-plugin -O3 -S %s -o %t.ptx
// RUN: %expect %t.ptx
// LAUNCH: block=64 grid=1 args=out,words,64,5
extern "C" __global__ void k(uint4 *dst, uint4 *src, unsigned stride, unsigned rounds) {
  dst += threadIdx.x; src += threadIdx.x;
  for (unsigned r = 0; r < rounds; r++) {
    uint4 a = src[0], b = src[stride], c = src[2 * stride], d = src[3 * stride];
    dst[0] = a; dst[stride] = b; dst[2 * stride] = c; dst[3 * stride] = d;
    src += 4 * stride; dst += 4 * stride;
  }
}
