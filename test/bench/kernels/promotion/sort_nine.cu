// A 3x3 median filter that sorts its window by insertion.
// LAUNCH: threads=16777216
// ARGS: f32[n]=0.0..1.0 out:f32[n] n 4096
// HAND: shared
#include "bench.h"

extern "C" __global__ void sort_nine(const float *image, float *out, int n, int width) {
  int t = thread_index();
  if (t >= n)
    return;
  int x = t % width, y = t / width, height = n / width;
  PRIVATE(float, window, 9);
  for (int dy = 0; dy < 3; dy++)
    for (int dx = 0; dx < 3; dx++)
      window[dy * 3 + dx] =
          image[min(max(y + dy - 1, 0), height - 1) * width + min(max(x + dx - 1, 0), width - 1)];
  for (int i = 1; i < 9; i++) {
    float value = window[i];
    int j = i - 1;
    while (j >= 0 && window[j] > value) {
      window[j + 1] = window[j];
      j--;
    }
    window[j + 1] = value;
  }
  out[t] = window[4];
}
