// A 5x5 median filter that finds the middle value by quickselect.
// LAUNCH: threads=2097152
// ARGS: f32[n]=0.0..1.0 out:f32[n] n 2048
// HAND: shared
#include "bench.h"

constexpr int SIDE = 5, AREA = SIDE * SIDE, MIDDLE = AREA / 2;

extern "C" __global__ void median_select(const float *image, float *out, int n, int width) {
  int t = thread_index();
  if (t >= n)
    return;
  int x = t % width, y = t / width, height = n / width;
  PRIVATE(float, window, AREA);
  for (int dy = 0; dy < SIDE; dy++)
    for (int dx = 0; dx < SIDE; dx++) {
      int row = min(max(y + dy - SIDE / 2, 0), height - 1),
          column = min(max(x + dx - SIDE / 2, 0), width - 1);
      window[dy * SIDE + dx] = image[row * width + column];
    }
  for (int low = 0, high = AREA - 1; low < high;) {
    float pivot = window[MIDDLE];
    int i = low, j = high;
    while (i <= j) {
      while (window[i] < pivot)
        i++;
      while (window[j] > pivot)
        j--;
      if (i <= j) {
        float held = window[i];
        window[i++] = window[j];
        window[j--] = held;
      }
    }
    if (j < MIDDLE)
      low = i;
    if (i > MIDDLE)
      high = j;
  }
  out[t] = window[MIDDLE];
}
