// Three two-field records, read and written through a data-dependent index.
// EXPECT: no-stack
// RUN: %compare %s
// RUN: %clang-cuda %load-plugin -O3 -S %s -o %t.ptx
// RUN: %expect %t.ptx
struct Bin { float sum; int hits; };
// LAUNCH: block=64 block=300 grid=1 args=floats,words,out,2000
extern "C" __global__ void k(const float *v, const unsigned *tag, float *out, int n) {
  Bin b[3] = {};
  for (int i = threadIdx.x; i < n; i += blockDim.x) { unsigned t = tag[i] % 3; b[t].sum += v[i]; b[t].hits++; }
  out[threadIdx.x] = b[0].sum * b[0].hits + b[1].sum * b[1].hits - b[2].sum * b[2].hits;
}
