// What a program can observe of a shared address keeps its generic value.
// RUN: %clang-cuda -O3 -fpass-plugin=%plugin -S %s -o - | FileCheck %s
// RUN: %compare %s --places auto

typedef __UINTPTR_TYPE__ Address;

static __device__ __noinline__ unsigned read_tagged(const unsigned *tagged) {
  Address bits = (Address)tagged;
  return bits >> 56 ? (unsigned)(bits >> 56) : *tagged;
}

// LAUNCH: block=64
extern "C" __global__ void tag_in_high_bits(const unsigned *in, unsigned *out, int n) {
  __shared__ unsigned tile[64];
  tile[threadIdx.x] = in[threadIdx.x];
  Address tag = (Address)(threadIdx.x % 4) << 56;
  out[blockIdx.x * 64 + threadIdx.x] = read_tagged((unsigned *)((Address)&tile[threadIdx.x] + tag));
}

// The back end would compare the offset with that of null, which can be 0 as well.
// CHECK: .func {{.*}}read_optional{{.*}}({{$}}
// CHECK-NOT: setp
// CHECK: ld.shared
static __device__ __noinline__ unsigned read_optional(const unsigned *optional) {
  return optional ? optional[threadIdx.x] : 7;
}

// LAUNCH: block=64
extern "C" __global__ void test_for_null(const unsigned *in, unsigned *out, int n) {
  __shared__ unsigned one[64], other[64];
  one[threadIdx.x] = in[threadIdx.x];
  other[threadIdx.x] = in[threadIdx.x + n];
  out[blockIdx.x * 64 + threadIdx.x] = read_optional(n & 1 ? one : other) + read_optional(one);
}

// LAUNCH: block=64
extern "C" __global__ void below_the_first(const unsigned *in, unsigned *out, int n) {
  __shared__ __align__(256) unsigned tile[64];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  unsigned sum = 0;
  const unsigned *end = (unsigned *)((Address)tile - 4 * (n / 64));
  for (Address at = ((Address)tile ^ 4 * (in[0] & 63)) | 128; (unsigned *)at > end; at -= 4)
    sum = sum * 3 + *(unsigned *)at;
  out[blockIdx.x * 64 + threadIdx.x] = sum;
}
