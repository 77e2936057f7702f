// One run-time index into one member array drags the whole struct, scalars included, into memory.
// EXPECT: no-stack
// RUN: %compare %s
// RUN: %clang-cuda %load-plugin -O3 -S %s -o %t.ptx
// RUN: %expect %t.ptx
struct Walker { int steps, turns; long long pos[3], lo[3], hi[3]; };
// LAUNCH: block=64 block=300 grid=1
extern "C" __global__ void k(const unsigned *axis, long long *out, int n) {
  Walker w = {};
  for (int i = 0; i < n; i++) {
    unsigned a = axis[i * blockDim.x + threadIdx.x];
    w.pos[a % 3] += a >> 8;
    w.steps++; w.turns += a & 1;
    w.lo[0] = min(w.lo[0], w.pos[0]); w.hi[1] = max(w.hi[1], w.pos[1]);
  }
  out[threadIdx.x] = w.steps + w.turns + w.pos[2] + w.lo[0] + w.hi[1];
}
