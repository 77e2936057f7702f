// A double in a slice of words is stored from two 32-bit registers. ptxas gets the low half wrong
// when a 32-bit store reads it from the 64-bit result of floating-point arithmetic.
// RUN: env ONCHIP_OPTIONS='place=shared;block-size=64' %clang-cuda %load-plugin -O3 -S %s -o %t.ptx
// RUN: FileCheck %s --implicit-check-not='st.shared.{{.}}32 {{.*}}, %%{{[rf]}}d' < %t.ptx
// RUN: %ptxas-verify %t.ptx
// RUN: %compare %s
// CHECK: cvt.rn.f64.u32
// CHECK: st.shared.{{.}}32
// LAUNCH: block=64 block=7,3,2
extern "C" __global__ void k(const unsigned *in, unsigned *out, int n) {
  unsigned t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z), h = in[t];
  union {
    double reals[4];
    unsigned words[8];
  } u = {};
  for (int i = 0; i < n; i++) {
    u.reals[h % 4] = h;
    h = h * 31 + u.words[h >> 8 & 7] + u.words[h >> 16 & 7];
  }
  out[blockIdx.x * 64 + t] = h;
}
