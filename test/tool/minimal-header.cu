// With no toolkit, a plain program compiles, and each function becomes its instruction.
// RUN: %onchip compile %s %quick -o %t.ptx -- -Wall -Werror
// RUN: FileCheck %s --implicit-check-not=.extern < %t.ptx
// RUN: %ptxas-verify %t.ptx
// RUN: %onchip compile %s --cuda-path none | grep '.target sm_75'

#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

static_assert(alignof(float4) == 16 && alignof(float3) == 4 && alignof(uchar4) == 4);
static_assert(alignof(double4) == 16 && sizeof(double4) == 32 && alignof(int2) == 8);

// CHECK-LABEL: .entry plain(
// CHECK-DAG: sqrt.{{.*}}f32
// CHECK-DAG: {{bar|barrier}}.sync
// CHECK-DAG: shfl.sync.down.b32 {{.*}}, 1, 31, -1
// CHECK-DAG: shfl.sync.up.b32 {{.*}}, 2, 6144, -1
// CHECK-DAG: vote.sync.ballot
// CHECK-DAG: atom.{{.*}}add.f32
// CHECK-DAG: atom.{{.*}}max.u32
// CHECK-DAG: popc.b32
extern "C" __global__ void __launch_bounds__(64) plain(float4 *data, float *sum, uint32_t *most) {
  __shared__ float tile[64];
  dim3 thread = threadIdx;
  float4 value = __ldg(data + thread.x);
  tile[thread.x] = sqrtf(fmaxf(value.x, value.y));
  __syncthreads();
  float next = __shfl_down_sync(~0u, tile[min(63, thread.x + 1)], 1);
  atomicAdd(sum, __shfl_up_sync(~0u, next, 2, 8));
  atomicMax(most, __popc(__ballot_sync(~0u, next > 1)));
  data[thread.x] = make_float4(next, 0, 0, 0);
}

int main() {
  std::vector<float4> host(64);
  float4 *data;
  cudaMalloc(&data, 64 * sizeof(float4));
  cudaMemcpy(data, host.data(), 64 * sizeof(float4), cudaMemcpyHostToDevice);
  plain<<<dim3(2, 2), 64>>>(data, nullptr, nullptr);
  std::printf("%s %f\n", cudaGetErrorString(cudaDeviceSynchronize()), std::sin(host[0].x));
}
