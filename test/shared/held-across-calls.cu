// Pointers in objects that stay in memory and are read or written by functions that aren't inlined.
// RUN: %clang-cuda -O3 -S %s -o - | grep -E '(ld|st)\.[bu]32'
// RUN: %clang-cuda -O3 -fpass-plugin=%plugin -S %s -o %t.ptx -Rpass-missed=onchip 2> %t.remarks
// RUN: not grep -E '(ld|st)\.[buf](32|64)' %t.ptx
// RUN: not grep 'stays generic' %t.remarks
// RUN: %ptxas-verify %t.ptx
// RUN: %clang-cuda -O3 -fpass-plugin=%plugin -fcuda-short-ptr -mllvm -nvptx-short-ptr -S %s -o - \
// RUN:   | %ptxas-verify
// RUN: %compare %s --places auto,local -DMIXED
// RUN: %compare %s --places auto --passes onchip-shared -DMIXED

#define CALLED __device__ __attribute__((noinline))

#define TILES                                                                                      \
  __shared__ unsigned ping[256], pong[256];                                                        \
  for (unsigned i = threadIdx.x; i < 256; i += 64)                                                 \
    ping[i] = in[i], pong[i] = in[256 + i];                                                        \
  __syncthreads();                                                                                 \
  unsigned pick = in[512 + threadIdx.x];                                                           \
  out += blockIdx.x * 64 + threadIdx.x

template <int> CALLED unsigned pair_at(const unsigned *at) { return at[0] ^ at[1]; }

struct Filter {
  const unsigned *near, *far;
  unsigned weights[80];

  CALLED Filter(const unsigned *tile, const unsigned *in) : near(tile), far(in) {
    for (int i = 0; i < 80; i++)
      weights[i] = in[i];
  }
  CALLED void advance(unsigned by) { near += by % 4; }
  CALLED unsigned apply(unsigned i) const { return pair_at<0>(near + i % 64) * far[i % 64]; }
};

// LAUNCH: block=64,1,1
extern "C" __global__ void members(const unsigned *in, unsigned *out, int n) {
  TILES;
  Filter filter(ping, in);
  filter.advance(pick);
  *out = filter.apply(pick) + filter.weights[pick % 80];
}

template <int> CALLED unsigned gather(const unsigned *const *rows, unsigned count) {
  unsigned sum = 0;
  for (const unsigned *const *end = rows + count; rows != end; rows++)
    sum = sum * 3 + (*rows)[threadIdx.x];
  return sum;
}

// LAUNCH: block=64,1,1
extern "C" __global__ void arrays(const unsigned *in, unsigned *out, int n) {
  TILES;
  const unsigned *rows[5] = {ping, pong, ping + 64, pong + 64, pong + 128};
  *out = gather<0>(rows + pick % 2, pick / 2 % 5);
}

template <class T> __global__ void cursor(const T *in, T *out, int n) {
  TILES;
  __shared__ const T *at;
  if (threadIdx.x == 0)
    at = (pick & 1 ? ping : pong) + n;
  __syncthreads();
  *out = at[threadIdx.x];
}
template __global__ void cursor(const unsigned *, unsigned *, int);

#ifdef MIXED
template <int> CALLED void swap(const unsigned **rows, unsigned i, const unsigned **other) {
  const unsigned *kept = rows[i];
  rows[i] = *other;
  *other = kept;
}

// A callee stores a global pointer among the shared ones.
// LAUNCH: block=64,1,1
extern "C" __global__ void mixed(const unsigned *in, unsigned *out, int n) {
  TILES;
  const unsigned *rows[3] = {ping, pong, ping + 64}, *others[2] = {in, in + 64};
  swap<0>(rows, pick % 3, others + pick / 4 % 2);
  *out = gather<1>(rows, 3) + gather<2>(others, 2);
}
#endif
