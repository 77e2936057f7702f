// The runner computes what the device would, with LLVM's passes and without them.
// RUN: %clang-cuda -O0 -emit-llvm -c %s -o %t.0.bc
// RUN: %clang-cuda -O3 -emit-llvm -c %s -o %t.3.bc
// RUN: sed -n 's|^// CHECK: \([^:]*\):.*|\1|p' %s > %t.launches
// RUN: %run --print=8 %t.0.bc %t.3.bc < %t.launches | FileCheck %s --match-full-lines

// CHECK: shape block=2,1,2 grid=1,2: 0 1 10 11 100 101 110 111
extern "C" __global__ void shape(int *out) {
  out[(blockIdx.y * blockDim.z + threadIdx.z) * blockDim.x + threadIdx.x] =
      100 * blockIdx.y + 10 * threadIdx.z + threadIdx.x;
}

// CHECK: warps block=40 grid=1: 7 33 36 32 34 85 1 0
extern "C" __global__ void warps(int *out) {
  int t = threadIdx.x;
  unsigned mask = t < 32 ? ~0u : 255;
  int results[] = {__shfl_sync(mask, t, 39) - 32,  __shfl_up_sync(mask, t, 1),
                   __shfl_down_sync(mask, t, 2),   __shfl_xor_sync(mask, t, 2),
                   __shfl_down_sync(mask, t, 2, 4), (int)__ballot_sync(mask, t % 2 == 0),
                   __any_sync(mask, t == 39),      __all_sync(mask, t != 39)};
  if (t == 34)
    memcpy(out, results, sizeof results);
}

// Threads that have exited hold up no barrier.
// CHECK: barriers block=96 grid=1 dynamic=8: 2016 63 32 1 0 1 0 1
extern "C" __global__ void barriers(int *out) {
  extern __shared__ int sum[], same[];
  int t = threadIdx.x, local = 0;
  if (t >= 64)
    return;
  sum[t & 1] = 0;
  __syncthreads();
  atomicAdd(sum, t);
  atomicMax_block(same + 1, t);
  out[2] = __syncthreads_count(t & 1);
  out[3] = __syncthreads_or(t == 5);
  out[4] = __syncthreads_and(t != 5);
  out[0] = same[0];
  out[1] = sum[1];
  out[5] = __isShared(sum);
  out[6] = __isShared(out) + __isGlobal(&local);
  out[7] = __isLocal(&local);
}

// CHECK: arithmetic block=1 args=out,-7: -3 -1 -4 30 -2 -17 -100663297 7
extern "C" __global__ void arithmetic(int *out, int x) {
  out[0] = x / 2;
  out[1] = x % 2;
  out[2] = x >> 1;
  out[3] = __popc(x);
  out[4] = (__int128)x * 0x4000000000000000 >> 64;
  out[5] = x * 2.5f;
  out[6] = __builtin_bswap32(x);
  out[7] = __builtin_sqrt((double)x * x);
}

// CHECK: ptx block=4 grid=1 args=5,out: 5 -1 5 -1 1 2 3 4
extern "C" __global__ void ptx(const int *in, int *out) {
  int kept = -1;
  asm("{ .reg .pred go; setp.eq.u32 go, %2, 0; @go ld.global.u32 %0, [%1+4]; }"
      : "+r"(kept)
      : "l"(in), "r"(threadIdx.x & 1));
  out[threadIdx.x] = kept;
  asm("add.s32 %0, %1, 1;" : "=r"(out[4 + threadIdx.x]) : "r"(threadIdx.x));
}
