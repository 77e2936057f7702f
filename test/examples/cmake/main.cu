#include <cstdio>
#include <onchip/annotations.h>

__global__ void __launch_bounds__(128) count(int *out, int n) {
  ONCHIP_SHARED int counts[16] = {};
  for (int i = 0; i < n; i++)
    counts[(i * threadIdx.x) % 16]++;
  out[threadIdx.x] = counts[threadIdx.x % 16];
}

int main() {
  int *out = nullptr;
  cudaMallocManaged(&out, 128 * sizeof(int));
  count<<<1, 128>>>(out, 160);
  cudaError_t error = cudaDeviceSynchronize();
  if (error)
    std::puts(cudaGetErrorString(error));
  else
    std::printf("%d, which should be 10\n", out[1]);
  return error;
}
