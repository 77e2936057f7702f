// The loops that no factor may change. Candidate 18 has a factor of 4, and 20 one of 1.
// REQUIRES: ptxas
// DEFINE: %{none} = --implicit-check-not='{{entry .*_candidate_(18|20)\(}}'
// DEFINE: %{unroll} = sed -E 's/"choice": ("stock"|\{)/"choice": {"unroll": 2, /; s/2, \}/2}}/'
// RUN: %device-build %options=tune=on %s -o - | FileCheck %s %{none}
// CHECK: .entry plain_onchip_candidate_18(
// CHECK: .entry plain_onchip_candidate_20(

// RUN: %clang-cuda -O3 -fno-unroll-loops -DFROM_PTX -S %s -o - | grep -v nounroll > %t.ptx
// RUN: %verdict %onchip compile %t.ptx --cuda-path none --options tune=on | FileCheck %s %{none}

// A kernel that is left alone has no verdict, so neither may its callee change.
// RUN: %device-build -DALONE %options=write-plan=%t.json %s -o %t.stock.ptx
// RUN: %{unroll} %t.json > %t.edited.json
// RUN: %device-build -DALONE %options=plan=%t.edited.json -Rpass=onchip %s -o %t.ptx 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ALONE --implicit-check-not=planned-unroll
// ALONE: the plan for 'alone' is not used

// Tuning copies no kernel with inline PTX that declares shared memory, but a plan may name one.
// RUN: %device-build %options=write-plan=%t.all.json %s -o %t.stock.ptx
// RUN: %{unroll} %t.all.json > %t.edited.json
// RUN: %device-build %options=plan=%t.edited.json %s -o %t.ptx 2>&1 | FileCheck %s --check-prefix=ONCE
// ONCE: the plan for 'declares' is not used{{.*}}no loop that can be unrolled

#define KERNEL(name) extern "C" __global__ void name(const float *in, float *out, int count)

#ifdef ALONE
static __device__ __noinline__ float total(const float *in, int count) {
  float sum = 0;
  for (int i = 0; i < count; i++)
    sum += in[i];
  return sum;
}

__attribute__((optnone)) KERNEL(alone) {
  *out = total(in, count);
}
#else
KERNEL(plain) {
  float sum = 0;
  for (int i = threadIdx.x; i < count; i += blockDim.x)
    sum += in[i] * in[i + 1];
  *out = sum;
}

KERNEL(barrier) {
  for (int i = 0; i < count; i++) {
    out[threadIdx.x] += in[i];
    __syncthreads();
  }
}
#endif

#ifdef FROM_PTX
// In one body, ptxas would fuse the product with the next iteration's sum.
KERNEL(carried) {
  float sum = 0, product = 0;
  for (int i = threadIdx.x; i < count; i += blockDim.x) {
    sum += product;
    product = in[i] * in[i + 1];
  }
  *out = sum;
}
#elif !defined(ALONE)
// Each copy would have a counter of its own.
KERNEL(declares) {
  for (int i = 0; i < 4096; i++) {
    unsigned seen;
    asm volatile("{ .shared .u32 c; atom.shared.add.u32 %0, [c], 1; }" : "=r"(seen));
    out[i] = seen;
  }
}
#endif
