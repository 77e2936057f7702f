// A kernel that keeps an array and gains too little is refused before ptxas sees the change.
// REQUIRES: ptxas
// RUN: %clang-cuda -O3 -S %s -o %t.ptx
// RUN: rm -f %t.log && env ONCHIP_OPTIONS= RECORD=%t.log REAL_PTXAS=%ptxas %onchip compile %t.ptx \
// RUN:   --cuda-path none --options ptxas=%S/../verdict/Inputs/records-ptxas --remarks -o %t.out.ptx \
// RUN:   2>&1 | grep 'left as it was.*small-gain'
// RUN: cmp %t.ptx %t.out.ptx
// RUN: grep -e --gpu-name %t.log | count 1

extern "C" __global__ void histogram(const unsigned *in, unsigned *out, int count) {
  unsigned bins[2048], weights[64];
  for (int i = 0; i < 64; i++)
    weights[i] = 7;
  for (int i = 0; i < 2048; i++)
    bins[i] = in[i];
  for (int i = 0; i < count; i++)
    for (int j = 0; j < count; j++)
      for (int k = 0; k < count; k++)
        bins[in[i + j * k + threadIdx.x] % 2048]++;
  out[threadIdx.x] = bins[in[count] % 2048] * weights[in[threadIdx.x] % 64];
}
