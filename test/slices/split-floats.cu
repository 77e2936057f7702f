// A float or a double that a slice holds in narrower units is stored from plain bits. Given the
// result of floating-point arithmetic, a narrower store would convert it.
// RUN: env ONCHIP_OPTIONS='place=shared;block-size=64' %clang-cuda %load-plugin -O3 -S %s -o %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %ptxas-verify %t.ptx
// RUN: %compare %s
template <class Real, class Unit> static __device__ void pun(const unsigned *in, unsigned *out, int n) {
  unsigned t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z), h = in[t];
  union {
    Real reals[4];
    Unit units[8];
  } u = {};
  for (int i = 0; i < n; i++) {
    u.reals[h % 4] = h;
    for (int shift = 0; shift < 24; shift += 3)
      h = h * 31 + u.units[h >> shift & 7];
  }
  out[blockIdx.x * 64 + t] = h;
}

// CHECK-LABEL: .entry doubles(
// CHECK: cvt.rn.f64.u32
// CHECK: begin inline asm
// CHECK-NEXT: mov.b64 [[BITS:%rd[0-9]+]],
// CHECK: st.shared.{{.}}32 {{.*}}, [[BITS]];
// LAUNCH: block=64 block=7,3,2
extern "C" __global__ void doubles(const unsigned *in, unsigned *out, int n) {
  pun<double, unsigned>(in, out, n);
}

// CHECK-LABEL: .entry floats(
// CHECK: cvt.rn.f32.u32
// CHECK: begin inline asm
// CHECK-NEXT: mov.b32 [[BITS:%r[0-9]+]],
// CHECK: st.shared.{{.}}16 {{.*}}, [[BITS]];
// LAUNCH: block=64 block=7,3,2
extern "C" __global__ void floats(const unsigned *in, unsigned *out, int n) {
  pun<float, unsigned short>(in, out, n);
}
