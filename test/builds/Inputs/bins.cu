__device__ unsigned bin_of(float sample) {
  return unsigned(sample * 16 + 16);
}
