// A kernel whose arrays have moved copies aligned values by vectors, and overlaps its loads.
// RUN: %clang-cuda -O3 %load-plugin -mllvm -onchip-options=place=registers -Rpass=onchip -S %s \
// RUN:   -o %t.ptx 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: FileCheck %s < %t.ptx
// RUN: %ptxas-verify %t.ptx
// RUN: %compare %s --places auto,registers

#include "Inputs/thread.h"

// REMARK: [overlap]
// CHECK-LABEL: .entry count(
// CHECK: ld.global.v{{4.[ubf]32|2.[ub]64}}
// CHECK: st.global.v{{4.[ubf]32|2.[ub]64}}
// LAUNCH: args=words,out,words,out,1000
extern "C" __global__ void count(const unsigned *in, unsigned *out, const uint4 *from, uint4 *to,
                                 int n) {
  unsigned bins[4] = {};
  int stride = gridDim.x * blockDim.x;
  for (int i = thread(); i < n; i += stride)
    bins[in[i] % 4]++;
  out[thread()] = bins[thread() % 4];
  to[thread()] = from[thread()];
}

// ptxas unrolls by four, and so would never overlap the loads of a loop this short.
// REMARK: [overlap]
// LAUNCH: args=words,out,1000
extern "C" __global__ void short_stream(const unsigned *in, unsigned *out, int n) {
  __shared__ unsigned tile[256];
  unsigned bins[4] = {};
  for (unsigned i = threadIdx.x; i < 256; i += 64)
    tile[i] = in[blockIdx.x * 256 + i];
  __syncthreads();
  for (int i = 0; i < n; i++)
    bins[tile[i % 256] % 4]++;
  out[thread()] = bins[thread() % 4];
}
