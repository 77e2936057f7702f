// A fragment is filled through a uint4 view by predicated inline PTX. Where the guard is false,
// the fragment must keep the values that it held.
// EXPECT: no-stack
// RUN: %compare %s
// RUN: %clang-cuda %load-plugin -O3 -S %s -o %t.ptx
// RUN: %expect %t.ptx
struct alignas(16) Fragment { float v[4]; };
static __device__ __forceinline__ void load_if(Fragment &f, const void *from, bool guard) {
  uint4 &w = reinterpret_cast<uint4 &>(f);
  asm volatile("{ .reg .pred go; setp.ne.u32 go, %5, 0; @go ld.global.v4.u32 {%0,%1,%2,%3}, [%4]; }"
               : "+r"(w.x), "+r"(w.y), "+r"(w.z), "+r"(w.w) : "l"(from), "r"((unsigned)guard));
}
// LAUNCH: block=32 block=96 grid=1 args=floats,out,150,7
extern "C" __global__ void k(const float4 *in, float *out, int n, int rounds) {
  Fragment stage[2];
  for (int j = 0; j < 4; j++) stage[0].v[j] = stage[1].v[j] = -1.0f;
  float sum = 0;
  for (int r = 0; r < rounds; r++) {
    int at = r * blockDim.x + threadIdx.x;
    load_if(stage[r & 1], in + at, at < n);
    for (int j = 0; j < 4; j++) sum += stage[~r & 1].v[j];
  }
  out[threadIdx.x] = sum;
}
