// A plan's `unroll` is for the innermost loops of its kernel alone, and changes no result.
// REQUIRES: ptxas
// RUN: rm -rf %t && mkdir %t && cd %t && %make-program
// RUN: %clang-cuda -O3 -S -emit-llvm %s -o stock.ll
// RUN: %device-build %options='tune=on' -emit-llvm %s -o tuning.ll
// RUN: %python %S/executed.py stock.ll tuning.ll 'sums block=64 args=words,out,0' \
// RUN:   'sums block=64 args=words,out,3' 'sums block=200 args=words,out,21' \
// RUN:   'meets block=64 args=words,out,7' | FileCheck %s --check-prefix=RESULTS
// RESULTS: {{^([5-9]|[1-3][0-9])}} candidates, 0 faults

// The tuner offers it to a kernel with no array. Candidate 18 has a factor of 4.
// RUN: %device-build %options='tune=on;tune-kernels=sums' %s -o k.ptx
// RUN: env TIMES=18=500 %tune -- ./program k.ptx kernel=sums 1 | grep '2.00x  loops by 4'
// RUN: %if jsonschema %{ %python -W ignore -m jsonschema %source-dir/docs/plan.schema.json \
// RUN:   -i onchip-plan.json %}
// Trials are kept by an entry's digests, so no two entries may have the same.
// RUN: grep manifest_sums tuning.ll | grep -oE '[0-9a-f]{8}(-[0-9a-f]{8}){3}' | sort | uniq -d | count 0
// DEFINE: %{planned} = %device-build %s -Werror -Rpass=onchip -fno-caret-diagnostics -o planned.ptx
// RUN: %{planned} %options=plan=onchip-plan.json 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=planned-unroll -DWHAT='unrolled 4 times'
// RUN: sed 's/"unroll": 4/"unroll": 1/' onchip-plan.json > rolled.json
// RUN: %{planned} %options=plan=rolled.json 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=planned-unroll -DWHAT='kept from being unrolled'
// RUN: not %{planned} %options='plan=onchip-plan.json;unroll-budget=1' 2>&1 \
// RUN:   | grep 'no loop that can be unrolled.*illegal-plan'
// RUN: sed 's/"arrays": \[/&{"array": "8B.1", "place": "selects"}/' onchip-plan.json > stray.json
// RUN: not %{planned} %options=plan=stray.json 2>&1 | FileCheck %s --check-prefix=STRAY \
// RUN:   --implicit-check-not=planned-unroll
// STRAY: no such array
// RUN: sed 's/"unroll": 4/"unroll": 4, "stock": true/' onchip-plan.json > bad.json
// RUN: not %{planned} %options=plan=bad.json 2>&1 | grep 'unroll must be 0 where the code is stock'

// From PTX, such a kernel is lifted for its plan, which gives the candidate's code.
// RUN: %clang-cuda -O3 -fno-unroll-loops -S %s -o - | grep -v nounroll > stock.ptx
// RUN: %verdict %same-code %onchip compile stock.ptx --cuda-path none \
// RUN:   | FileCheck %s --check-prefix=LIFTED
// LIFTED: sums_onchip_candidate_18 is the same

__device__ __noinline__ unsigned scramble(unsigned value, int rounds) {
  // CHECK-DAG: loops.cu:[[#@LINE+1]]:{{.*}} a loop is [[WHAT]] [planned-unroll]
  for (int i = 0; i < rounds; i++)
    value = value * 31 + (value >> 7);
  return value;
}

extern "C" __global__ void sums(const unsigned *in, unsigned *out, int count) {
  unsigned sum = 0;
#pragma unroll 1
  for (int pass = 0; pass < count; pass++) {
    // CHECK-DAG: loops.cu:[[#@LINE+1]]:{{.*}} a loop is [[WHAT]] [planned-unroll]
    for (int i = threadIdx.x % 5; i < count; i++)
      sum = sum * 3 + in[threadIdx.x + i];
  }
#pragma unroll 1
  for (int i = 0; i < count; i++)
    sum ^= in[i] + sum * 5;
  out[blockIdx.x * blockDim.x + threadIdx.x] = scramble(sum, count);
}

// It shares a callee, which the other's plan must not reach.
extern "C" __global__ void meets(const unsigned *in, unsigned *out, int count) {
  unsigned sum = 0;
  for (int i = 0; i < count; i++) {
    sum = sum * 3 + in[threadIdx.x + i];
    __syncthreads();
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = scramble(sum, count);
}
