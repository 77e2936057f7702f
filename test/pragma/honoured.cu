// The pragma keeps an array in registers whatever its shape and indices, or warns with the reason.
// REQUIRES: pragma
// RUN: %clang-cuda -O3 -S %s -o - | grep __local_depot
// RUN: %clang-cuda -O3 %load-plugin -Werror -S %s -o %t.ptx
// RUN: not grep -E '__local_depot|\.shared' %t.ptx
// RUN: %ptxas-verify %t.ptx
// RUN: %compare %s --places auto -fplugin=%plugin
// RUN: %clang-cuda -O3 %load-plugin -DREFUSED -S %s -o %t.ptx 2>&1 | FileCheck %s

// LAUNCH: block=64,1,1
extern "C" __global__ void run_time_indices(const unsigned *in, unsigned *out, int n) {
#pragma promote_to_registers
  unsigned counts[3][5] = {};
  for (int i = 0; i < n; i++)
    counts[in[i] % 3][in[i + threadIdx.x] % 5] += i;
  out[blockIdx.x * 64 + threadIdx.x] = counts[threadIdx.x % 3][threadIdx.x % 5];
}

// LAUNCH: block=64,1,1
extern "C" __global__ void rolled_loops(const unsigned *in, unsigned *out, int n) {
#pragma promote_to_registers
  unsigned tile[6][6] = {};
  for (int k = 0; k < n; k++)
    for (int i = 0; i < 6; i++)
      for (int j = 0; j <= i; j++)
        tile[i][j] += in[k + i] * in[threadIdx.x + k + j] + tile[j][i];
  unsigned sum = 0;
  for (int i = 0; i < 36; i++)
    sum = sum * 3 + tile[i / 6][i % 6];
  out[blockIdx.x * 64 + threadIdx.x] = sum;
}

#ifdef REFUSED
__device__ void elsewhere(unsigned *);

extern "C" __global__ void refused(unsigned *out) {
  // CHECK-DAG: warning: {{.*}}honoured.cu:[[@LINE+2]]: {{.*}} [request-on-static]
#pragma promote_to_registers
  __shared__ unsigned tile[4];
  // CHECK-DAG: warning: {{.*}} (16 bytes) stays in local memory: {{.*}} [{{[a-z-]+}}]
#pragma promote_to_registers
  unsigned escapes[4];
  elsewhere(escapes);
  elsewhere(tile);
}
#endif
