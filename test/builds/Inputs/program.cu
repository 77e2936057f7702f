// A histogram whose bins come from a function that -DSEPARATE leaves to bins.cu.
// SLICED: .shared {{.*}}onchip_slab
// SLICED-NOT: __local_depot

__device__ unsigned bin_of(float sample);
#ifndef SEPARATE
#include "bins.cu"
#endif

// LAUNCH: block=128 block=7,5,3 args=floats,out,20
extern "C" __global__ void __launch_bounds__(128) count(const float *samples, int *out, int n) {
  unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  thread += blockIdx.x * 128;
  int counts[24] = {};
  for (int i = 0; i < n; i++)
    counts[bin_of(samples[i * 256 + thread]) % 24]++;
  out[thread] = counts[thread % 24];
}

#ifdef WITH_HOST
// With no argument it needs no GPU, and shows that the host's array is left as it was.
int main(int arguments, char **) {
  int counts[24] = {};
  for (int i = 0; i < 100 * arguments; i++)
    counts[i * 7 % 24]++;
  if (arguments > 1)
    count<<<1, 128>>>(nullptr, nullptr, 0);
  return counts[arguments * 7] != 5;
}
#endif
