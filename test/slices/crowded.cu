// A pointer that steps through a slice takes registers, so a kernel that spills computes offsets.
// REQUIRES: ptxas
// DEFINE: %{build} = %verdict %clang-cuda -O3 %load-plugin -mllvm -onchip-options=place=shared -S -emit-llvm %s -o -
// RUN: %{build} -DWORDS=8 | FileCheck %s --check-prefix=ROOMY
// RUN: %{build} -DWORDS=48 | FileCheck %s --check-prefix=CROWDED --implicit-check-not='getelementptr [1024 x i8]'
// ROOMY: getelementptr [1024 x i8], ptr addrspace(3)
// CROWDED: store i32 {{.*}}, ptr addrspace(3)

extern "C" __global__ void __launch_bounds__(256, 8) fill(const unsigned *in, unsigned *out, int n) {
  unsigned powers[12], held[WORDS];
#pragma unroll
  for (int k = 0; k < WORDS; k++)
    held[k] = in[threadIdx.x + 256 * k];
#pragma nounroll
  for (int i = 0; i < n; i++) {
#pragma unroll
    for (int k = 0; k < WORDS; k++)
      held[k] += held[(k + 1) % WORDS] >> i;
    powers[i] = held[0];
  }
  out[threadIdx.x] = powers[held[1] % n];
}
