// Long-lived values wait in a slice. Candidate 93 parks them for a step of occupancy, in a slab of 128.
// REQUIRES: ptxas, llvm-22+
// RUN: rm -rf %t && mkdir %t && cd %t && %make-program
// RUN: %clang-cuda -O3 -S -emit-llvm %s -o stock.ll
// RUN: %device-build %options=tune=on -emit-llvm %s -o tuning.ll
// RUN: %python %S/executed.py stock.ll tuning.ll 'crowded block=64 args=floats,out,0' \
// RUN:   'crowded block=200 args=floats,out,5' 'meets block=200 args=floats,out,3' \
// RUN:   | FileCheck %s --check-prefix=RESULTS
// RESULTS: {{^[1-9][0-9]}} candidates, 0 faults

// RUN: %device-build %options='tune=on;tune-kernels=crowded' %s -o k.ptx
// RUN: env TIMES=93=500 %tune -- ./program k.ptx kernel=crowded 1 | grep '2.00x  parked values, .* B shared'
// RUN: %if jsonschema %{ %python -W ignore -m jsonschema %source-dir/docs/plan.schema.json \
// RUN:   -i onchip-plan.json %}
// DEFINE: %{planned} = %device-build %s -Werror -Rpass=onchip -Rpass-missed=onchip -o planned.ptx
// RUN: %{planned} %options=plan=onchip-plan.json 2>&1 | grep 'bytes of long-lived values wait.*\[parked\]'
// The loop keeps its own values in registers.
// RUN: FileCheck %s --implicit-check-not=.local < planned.ptx
// CHECK-LABEL: .entry crowded(
// CHECK:       st.volatile.shared
// CHECK:       .pragma "nounroll"
// CHECK-NOT:   volatile
// CHECK:       bra
// CHECK:       ld.volatile.shared

// Under the cap of the second step, stock code spills and the candidate does not.
// RUN: %ptxas -v -arch=sm_90 k.ptx -o k.cubin 2> k.log
// RUN: grep -A1 'properties for crowded_onchip_candidate_24$' k.log | grep -E ' [1-9][0-9]* bytes spill stores'
// RUN: grep -A1 'properties for crowded_onchip_candidate_95$' k.log | grep ' 0 bytes spill stores'

// With no slice, whether by an edit or by a fault, they stay in registers.
// RUN: sed 's/"place": "shared"/"place": "local"/' onchip-plan.json > local.json
// RUN: %{planned} %options=plan=local.json 2>&1 | not grep -E 'parked|local memory'
// RUN: not grep -E 'volatile|\.local' planned.ptx
// RUN: %{planned} -Wno-error %options='plan=onchip-plan.json;slices=off' 2>&1 | grep illegal-plan
// RUN: not grep -E 'volatile|\.local' planned.ptx
// RUN: echo '{"format": "onchip-plan", "version": 1, "kernels": [{"name": "crowded", "code": "",' \
// RUN:   '"choice": {"stock": true, "parked_bytes": 8}}]}' > bad.json
// RUN: not %{planned} %options=plan=bad.json 2>&1 | grep 'parked_bytes must be 0 where the code is stock'

// Products stay with their sums by either route, which leaves nothing to park. Nor is there
// anything beside registers that are written later.
// DEFINE: %{park} = sed -E 's/"choice": ("stock"|\{)/"choice": {"parked_bytes": 32, /; s/32, \}/32}}/' own.json
// RUN: %device-build %options=write-plan=own.json -DKEPT -ffp-contract=fast %s -o own.ptx
// RUN: %{park} > parks.json
// RUN: %device-build %options='plan=parks.json;write-plan=done.json' -DKEPT -ffp-contract=fast %s \
// RUN:   -o done.ptx 2>&1 | FileCheck %s --check-prefixes=KEPT,KEPT-CLANG
// KEPT-DAG:       'multiplied' is not used: the kernel has no value that can be parked
// KEPT-DAG:       'divided' is not used: the kernel has no value that can be parked
// KEPT-DAG:       'in_halves' is not used: the kernel has no value that can be parked
// KEPT-CLANG-DAG: 'in_lanes' is not used: the kernel has no value that can be parked
// KEPT-CLANG-DAG: 'deferred' is not used: the kernel has no value that can be parked

// An array of the lot's size keeps its identity, and its index its range.
// RUN: FileCheck %s --check-prefix=NAMES < done.json
// NAMES:     "name": "indexed"
// NAMES-DAG: "array": "parked", "offset": 0, "bytes": 28,
// NAMES-DAG: "array": "28B.1", "offset": 0, "bytes": 16,

// RUN: rm own.json
// RUN: env ONCHIP_LIFT=all %onchip compile own.ptx --cuda-path none --options write-plan=own.json -o done.ptx
// RUN: %{park} > parks.json
// RUN: %onchip compile own.ptx --cuda-path none --options plan=parks.json -o done.ptx 2>&1 \
// RUN:   | FileCheck %s --check-prefix=KEPT

// From PTX, such a kernel is lifted for its plan, which gives the candidate's code.
// RUN: %clang-cuda -O3 -S %s -o stock.ptx
// RUN: %verdict %same-code %onchip compile stock.ptx --cuda-path none --options tune-kernels=crowded \
// RUN:   | grep 'crowded_onchip_candidate_93 is the same'

template <bool meets>
static __device__ __forceinline__ float work(const float *in, float *out, int count) {
  const float *own = in + threadIdx.x;
  float kept[64], sum = own[70];
#pragma unroll
  for (int i = 0; i < 64; i++)
    kept[i] = own[i];
#pragma unroll 1
  for (int i = 0; i < count; i++) {
    out[threadIdx.x] = sum = sum * 0.5f + own[i];
    if (meets)
      __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < 64; i++)
    sum = sum * kept[i] + 1;
  return sum;
}

extern "C" __global__ void crowded(const float *in, float *out, int count) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = work<false>(in, out, count);
}

// It can't take turns, so larger blocks run a second body.
extern "C" __global__ void meets(const float *in, float *out, int count) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = work<true>(in, out, count);
}

#ifdef KEPT
#define KEEPS(name, T, ...)                                                                        \
  extern "C" __global__ void name(const T *in, T *out, T by, int count) {                          \
    T made[8], sum = 0;                                                                            \
    _Pragma("unroll") for (int i = 0; i < 8; i++) {                                                \
      T own = in[threadIdx.x + i];                                                                 \
      __VA_ARGS__;                                                                                 \
      out[threadIdx.x + i] = made[i] = own;                                                        \
    }                                                                                              \
    _Pragma("unroll 1") for (int i = 0; i < count; i++) out[i] = sum += in[i];                     \
    _Pragma("unroll") for (int i = 0; i < 8; i++) sum += made[i];                                  \
    *out = sum;                                                                                    \
  }

typedef float Pair __attribute__((ext_vector_type(2)));

KEEPS(multiplied, float, own *= by)
KEEPS(divided, float, own = __nvvm_div_approx_f(own, by))
KEEPS(in_halves, float, asm("{ mul.f16x2 %0, %0, %1; }" : "+r"(*(unsigned *)&own) : "r"(count)))
KEEPS(in_lanes, float, Pair both = Pair{own, by} * by; asm volatile("" ::"l"(both)); own = both.x)
KEEPS(deferred, unsigned, asm volatile("// wgmma.wait_group" : "+r"(own)))

extern "C" __global__ void indexed(const float *in, float *out, int count) {
  float table[7], kept[7], sum = 0;
  __builtin_memcpy(table, in, sizeof table);
  __builtin_memcpy(kept, in + threadIdx.x, sizeof kept);
  unsigned index = __builtin_bit_cast(unsigned, in[threadIdx.x + 9]) % 4;
  table[index] = 0;
#pragma unroll 1
  for (int i = 0; i < count; i++)
    out[i] = sum += in[i];
#pragma unroll
  for (int i = 0; i < 7; i++)
    sum += kept[i];
  *out = sum + table[index ^ 1] + table[6];
}
#endif
