// The toolkit's own predicated PTX draws no warning.
// REQUIRES: cuda-toolkit
// RUN: %clang -x cuda --cuda-device-only --cuda-gpu-arch=sm_90 --cuda-path=%cuda-path -std=c++17 \
// RUN:   -Wno-unknown-cuda-version -I %cuda-path/include/cccl -O1 -fpass-plugin=%plugin \
// RUN:   -gline-tables-only -S %s -o %t.ptx 2>&1 | not grep predicated-output
// RUN: FileCheck %s < %t.ptx

// CHECK-DAG: @p add.u64
// CHECK-DAG: @p add.f32
// CHECK-DAG: @!p not.b32
// CHECK-DAG: @p mov.s32

#include <cooperative_groups.h>
#include <cub/warp/warp_scan.cuh>

template <class T> __device__ void scan(T *values) {
  __shared__ typename cub::WarpScan<T>::TempStorage storage;
  cub::WarpScan<T>(storage).InclusiveSum(values[threadIdx.x], values[threadIdx.x]);
}

__global__ void k(unsigned long long *wide, float *real, unsigned *labels) {
  scan(wide);
  scan(real);
  labels[threadIdx.x] = cub::MatchAny<4>(labels[threadIdx.x]);
  cooperative_groups::invoke_one(cooperative_groups::coalesced_threads(), [=] { *labels = 0; });
}
