// ptxas makes too little room for spills to shared memory under a bound that ends within a warp, so
// a kernel that asks for them gets one of whole warps.
// RUN: env ONCHIP_OPTIONS="ptxas=off;block-size=100" %clang-cuda -O3 %load-plugin -S %s -o - \
// RUN:   | FileCheck %s --implicit-check-not=__local_depot
// CHECK: .maxntid 128
// CHECK: enable_smem_spilling

extern "C" __global__ void k(const unsigned *in, unsigned *out, int n) {
  asm volatile(".pragma \"enable_smem_spilling\";");
  unsigned counts[4] = {};
  for (int i = 0; i < n; i++)
    counts[in[i * n + threadIdx.x] % 4]++;
  out[threadIdx.x] = counts[n % 4];
}
