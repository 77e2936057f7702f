// Any kernel may call an exported function, so it keeps an object that would crowd its registers.
// RUN: %clang-cuda -O3 %load-plugin -S %s -o - | FileCheck %s

template <int WORDS> static __device__ __noinline__ void stir(unsigned *words) {
#pragma unroll
  for (int i = 1; i < WORDS; i++)
    words[i] ^= words[i - 1] * 2654435761u;
}

template <int WORDS> static __device__ __forceinline__ void stir_copy(unsigned *data) {
  unsigned words[WORDS];
#pragma unroll
  for (int i = 0; i < WORDS; i++)
    words[i] = data[i * 32];
  stir<WORDS>(words);
#pragma unroll
  for (int i = 0; i < WORDS; i++)
    data[i * 32] = words[i];
}

// CHECK-LABEL: .func small(
// CHECK-NOT: __local_depot
// CHECK: ret;
extern "C" __device__ void small(unsigned *data) { stir_copy<12>(data); }

// CHECK-LABEL: .func large(
// CHECK: __local_depot
extern "C" __device__ void large(unsigned *data) { stir_copy<22>(data); }

// CHECK-LABEL: .entry kernel(
// CHECK-NOT: __local_depot
// CHECK: ret;
extern "C" __global__ void kernel(unsigned *data) { stir_copy<22>(data + threadIdx.x); }
