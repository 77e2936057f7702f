// What ptxas is told, and what is left alone, so that no array comes back as spills.
// RUN: %clang-cuda -O3 %load-plugin -S %s -o %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: %if ptxas %{ ptxas -v -arch=sm_90 %t.ptx -o /dev/null 2>&1 | FileCheck %s --check-prefix=PTXAS %}
// PTXAS: 0 bytes spill stores
// PTXAS-NOT: {{[1-9][0-9]*}} bytes spill stores

#include "Inputs/thread.h"

template <class Step> static __device__ void relax(const unsigned *in, float *out, int n, Step step) {
  float levels[16] = {};
  for (int i = 0; i < n; i++) {
    unsigned key = in[thread() + i * 4096];
    levels[key % 16] = step(levels[key % 16], key >> 4);
  }
  out[thread()] = levels[in[thread()] % 16];
}

// Told of large blocks, ptxas aims for 32 registers, which leaves room for them.
// CHECK-LABEL: .entry adds(
// CHECK: .maxntid 1024
// CHECK: st.shared
extern "C" __global__ void adds(const unsigned *in, float *out, int n) {
  relax(in, out, n, [](float level, float weight) { return level + weight; });
}

// Here it would spill to get there.
// CHECK-LABEL: .entry divides(
// CHECK: .maxnreg 64
// CHECK: st.shared
extern "C" __global__ void divides(const unsigned *in, float *out, int n) {
  relax(in, out, n, [](float level, float weight) { return weight / (level + 1); });
}

template <int SUMS> static __device__ __forceinline__ void pick(const unsigned *in, float *out, int n) {
  extern __shared__ float weights[];
  float levels[4] = {}, sums[SUMS] = {};
  for (int i = 0; i < n; i++) {
    levels[in[thread() + i * 4096] % 4] += weights[i];
#pragma unroll
    for (int k = 0; k < SUMS; k++)
      sums[k] += weights[thread() + i + k];
  }
#pragma unroll
  for (int k = 0; k < SUMS; k++)
    out[thread() * SUMS + k] = sums[k] + levels[in[thread()] % 4];
}

// CHECK-LABEL: .entry crowded(
// CHECK: .maxntid 128
// CHECK-NEXT: .minnctapersm 8
// CHECK-NOT: __local_depot
extern "C" __global__ void __launch_bounds__(128) crowded(const unsigned *in, float *out, int n) {
  pick<20>(in, out, n);
}

// Room that it doesn't need would only cost it blocks.
// CHECK-LABEL: .entry light(
// CHECK-NOT: {{\.minnctapersm|__local_depot}}
extern "C" __global__ void __launch_bounds__(128) light(const unsigned *in, float *out, int n) {
  pick<1>(in, out, n);
}

// CHECK-LABEL: .entry own_promise(
// CHECK: .minnctapersm 4
// CHECK-NOT: __local_depot
extern "C" __global__ void __launch_bounds__(128, 4) own_promise(const unsigned *in, float *out, int n) {
  pick<20>(in, out, n);
}

// Its blocks must all stay resident, so ptxas is given no room to grow into.
// CHECK-LABEL: .entry waits(
// CHECK-NOT: {{\.maxn|\.minn|__local_depot}}
extern "C" __global__ void waits(const unsigned *in, float *out, int n, volatile int *go) {
  while (!*go) {
  }
  pick<1>(in, out, n);
}
