// One kernel with nothing to report, and one with a frame, shared memory and generic accesses.
__global__ void __launch_bounds__(128) plain(int *out) { out[threadIdx.x] = 1; }

namespace outer {
__device__ __attribute__((noinline)) int chase(int **chain, int i) { return *chain[i]; }

template <int N> __global__ void heavy(int **chain, int *out, int n) {
  __shared__ int tile[64];
  volatile int held[N];
  for (int i = 0; i < n; i++)
    held[out[i]] = i;
  tile[threadIdx.x] = chase(chain, n);
  __syncthreads();
  out[threadIdx.x] = held[n] + tile[n];
}
template __global__ void heavy<40>(int **, int *, int);
} // namespace outer
