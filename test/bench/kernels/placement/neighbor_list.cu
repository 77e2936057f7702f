// A three-body energy: each atom lists the atoms of its cell within a cutoff, then visits pairs.
// LAUNCH: threads=1048576 block=128 tolerance=1e-4
// ARGS: f32[4n]=0..256 out:f32[n] 6400.0
// HAND: shared
#include "bench.h"

constexpr int CELL = 128, MAX_NEIGHBORS = 32;

extern "C" __global__ void __launch_bounds__(CELL)
    neighbor_list(const float4 *atoms, float *energies, float cutoff_squared) {
  __shared__ float x[CELL], y[CELL], z[CELL];
  float4 self = atoms[thread_index()];
  x[threadIdx.x] = self.x;
  y[threadIdx.x] = self.y;
  z[threadIdx.x] = self.z;
  __syncthreads();
  PRIVATE(uint16_t, neighbors, MAX_NEIGHBORS);
  PRIVATE(float, weights, MAX_NEIGHBORS);
  int count = 0;
  for (int j = 0; j < CELL; j++) {
    float dx = x[j] - self.x, dy = y[j] - self.y, dz = z[j] - self.z;
    float squared = dx * dx + dy * dy + dz * dz;
    if (squared > 0 && squared < cutoff_squared && count < MAX_NEIGHBORS) {
      neighbors[count] = j;
      weights[count++] = rsqrtf(squared);
    }
  }
  float energy = 0;
  for (int a = 0; a < count; a++)
    for (int b = a + 1; b < count; b++) {
      int j = neighbors[a], k = neighbors[b];
      float dot = (x[j] - self.x) * (x[k] - self.x) + (y[j] - self.y) * (y[k] - self.y) +
                  (z[j] - self.z) * (z[k] - self.z);
      float bend = dot * weights[a] * weights[b] + 1.f / 3;
      energy += bend * bend;
    }
  energies[thread_index()] = energy;
}
