// Each thread finds the commonest of 16 levels among its samples.
__global__ void __launch_bounds__(128) mode(const unsigned char *samples, int *out, int n) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  int counts[16] = {};
  for (int i = 0; i < n; i++)
    counts[samples[i * gridDim.x * blockDim.x + thread] / 16]++;
  int best = 0, most = 0;
  for (int level = 0; level < 16; level++)
    if (counts[level] > most)
      best = level, most = counts[level];
  out[thread] = best;
}
