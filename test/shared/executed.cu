// Shared pointers across calls, memory and scoped atomics give stock's results.
// RUN: %compare %s --places auto,local
// RUN: %compare %s --places auto --options max-clones=2
// RUN: %compare %s --places auto --passes onchip-shared
// RUN: %clang-cuda -O3 -g -fpass-plugin=%plugin -S %s -o - | %ptxas-verify
// RUN: %clang-cuda -O3 -fpass-plugin=%plugin -fcuda-short-ptr -mllvm -nvptx-short-ptr \
// RUN:   -S %s -o - | %ptxas-verify

#define CALLED __device__ __attribute__((noinline))

static __device__ unsigned thread() { return blockIdx.x * blockDim.x + threadIdx.x; }

static CALLED void copy(unsigned *to, const unsigned *from) {
  for (unsigned i = threadIdx.x; i < 128; i += blockDim.x)
    to[i] = from[i] * 3 + i;
  __syncthreads();
}

CALLED unsigned sum_down(const unsigned *first, const unsigned *last) {
  unsigned sum = 0;
  for (; last > first; last--)
    sum = sum * 5 + last[-1] + (last - first);
  return sum;
}

// Its arguments trade spaces at each level.
static CALLED unsigned alternate(const unsigned *near, const unsigned *far, unsigned depth) {
  return depth ? near[depth] ^ 7 * alternate(far + 1, near + 2, depth - 1) : *far;
}

static CALLED const unsigned *find_odd(const unsigned *from, unsigned count) {
  for (; count; count--, from++)
    if (*from & 1)
      return from;
  return nullptr;
}

// LAUNCH: block=64,1,1 block=37,1,1
extern "C" __global__ void calls(const unsigned *in, unsigned *out, int n) {
  __shared__ unsigned first[128], second[128];
  copy(first, in);
  copy(second, first);
  unsigned pick = in[200 + thread()], own[4] = {pick, 2, 3, 4};
  unsigned sum = sum_down(first, first + pick % 16) + sum_down(in, in + pick % 8);
  sum += sum_down(own, own + pick % 4) + alternate(second, in, pick % 9);
  const unsigned *found = find_odd(second + threadIdx.x, 2);
  out[thread()] = sum + (found ? *found + __isShared(found) : 99);
}

// LAUNCH: block=64,1,1 block=37,1,1
extern "C" __global__ void held(const unsigned *in, unsigned *out, int n) {
  __shared__ unsigned tile[128];
  __shared__ const unsigned *rows[64], *anywhere[64];
  rows[threadIdx.x] = tile + in[threadIdx.x] % 64;
  anywhere[threadIdx.x] = threadIdx.x % 3 ? tile + threadIdx.x : in + threadIdx.x;
  copy(tile, in);
  const unsigned *history[40] = {};
  unsigned sum = thread();
  for (int i = 0; i < n; i++) {
    history[in[i] % 40] = rows[(sum + i) % blockDim.x] + i % 4;
    const unsigned *past = history[sum % 40];
    sum = sum * 9 + (past ? *past : 1) + *anywhere[sum % blockDim.x];
  }
  out[thread()] = sum;
}

// LAUNCH: block=64,1,1 block=37,1,1
extern "C" __global__ void scoped(const unsigned *in, unsigned *out, int n) {
  __shared__ unsigned bins[128];
  copy(bins, in);
  int value = in[300 + thread()], *at = (int *)bins + (value & 7);
  atomicAdd_block(at, value);
  atomicMax_block(at + 8, value);
  atomicMin_block(at + 16, value);
  atomicXor_block(at + 24, value);
  atomicAnd_block(at + 32, value);
  atomicOr_block(at + 40, value);
  unsigned old = atomicExch_block(bins + 64 + threadIdx.x, 5u);
  __syncthreads();
  out[thread()] = bins[threadIdx.x] + old + bins[64 + threadIdx.x];
}
