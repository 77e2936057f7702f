// The command makes the very code that clang makes, with and without the plugin, although it adds
// debug info for the remarks and optimises outside clang. Only comments differ.
// REQUIRES: cuda-toolkit

// DEFINE: %{clang} = %clang --cuda-path=%cuda-path --cuda-device-only --cuda-gpu-arch=sm_90 -w -S %s -o -
// DEFINE: %{onchip} = %onchip compile %s --cuda-path %cuda-path --arch sm_90
// DEFINE: %{code} = sed -e 's|[[:space:]]*//.*||' -e '/^$/d'

// RUN: %{clang} -O3 | %{code} > %t.stock
// RUN: %{onchip} --stock | %{code} | diff %t.stock -
// RUN: %{clang} -O3 -fpass-plugin=%plugin | %{code} > %t.plugin
// RUN: %{onchip} | %{code} | diff %t.plugin -
// RUN: %{clang} -O2 -ffast-math -fpass-plugin=%plugin | %{code} > %t.fast
// RUN: %{onchip} -- -O2 -ffast-math | %{code} | diff %t.fast -

struct Sample {
  float weight, angle;
  int level;
};

__global__ void k(const Sample *samples, float *out, int n) {
  float sums[16] = {};
  for (int i = 0; i < n; i++) {
    Sample sample = samples[i * blockDim.x + threadIdx.x];
    sums[sample.level & 15] += sample.weight * sinf(sample.angle) + 1;
  }
  out[threadIdx.x] = sums[n & 15] / sums[0];
}
