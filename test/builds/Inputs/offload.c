void count(const unsigned *samples, int *out, int n) {
#pragma omp target teams distribute parallel for map(to : samples[0 : n * n]) map(from : out[0 : n])
  for (int row = 0; row < n; row++) {
    int counts[24] = {0};
    for (int i = 0; i < n; i++)
      counts[samples[i * n + row] % 24]++;
    out[row] = counts[row % 24];
  }
}
