// Static shared memory ends at 48 KB, and the blocks that launch bounds promise stay resident.
// RUN: %slices %s -o %t.ptx 2>&1 | FileCheck %s
// RUN: %if ptxas %{ %ptxas -arch=sm_90 -v %t.ptx -o %t.cubin 2>&1 | grep '49152 bytes smem' %}
// RUN: %ptxas-verify %t.ptx
// RUN: %compare %s --places shared
#include "Inputs/walk.h"

template <class T, int Count> static __device__ __forceinline__ unsigned exchange(unsigned x) {
  __shared__ T tile[Count];
  tile[Count - 1 - thread_in_block()] = x;
  __syncthreads();
  return tile[Count - 1 - thread_in_block() / 2];
}

// CHECK: slices for 128 threads take 32768 bytes
// LAUNCH: block=128 block=7,5,3 args=words,out,3
extern "C" __global__ void __launch_bounds__(128) exactly_enough(PARAMETERS) {
  out[thread_in_grid()] = exchange<int, 4096>(walk<unsigned, 64>(in[thread_in_grid()], n));
}

// CHECK: 256 bytes{{.*}}[no-room]
extern "C" __global__ void __launch_bounds__(128) one_byte_short(PARAMETERS) {
  out[thread_in_grid()] = exchange<char, 16385>(walk<unsigned, 64>(in[thread_in_grid()], n));
}

static __device__ __attribute__((noinline)) unsigned holds_a_tile(unsigned x) {
  return exchange<int, 8192>(x);
}

// CHECK: 160 bytes{{.*}}[no-room]
extern "C" __global__ void __launch_bounds__(128) callee_fills_it(PARAMETERS) {
  out[thread_in_grid()] = holds_a_tile(walk<unsigned, 40>(in[thread_in_grid()], n));
}

// CHECK: 192 bytes{{.*}}[no-room]
extern "C" __global__ void __launch_bounds__(128, 12) many_blocks(PARAMETERS) {
  unsigned x = walk<unsigned, 48>(in[thread_in_grid()], n);
  __syncthreads();
  out[thread_in_grid()] = x;
}

extern "C" {
__attribute__((used)) __shared__ unsigned named_tile[8192];
}

// CHECK: 176 bytes{{.*}}[no-room]
extern "C" __global__ void __launch_bounds__(128) assembly_fills_it(PARAMETERS) {
  asm volatile("st.shared.u32 [named_tile+4], %0;" ::"r"(n));
  unsigned x = walk<unsigned, 44>(in[thread_in_grid()], n);
  __syncthreads();
  asm volatile("ld.shared.u32 %0, [named_tile+8];" : "=r"(n));
  out[thread_in_grid()] = x + n;
}
