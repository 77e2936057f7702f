// Tables of shared pointers never reach the PTX as initialized variables, which ptxas rejects.
// RUN: %clang-cuda -O3 -S %s -o - | FileCheck %s --check-prefix=STOCK
// DEFINE: %{build} = %clang-cuda -fpass-plugin=%plugin -Werror -S %s -o %t.ptx
// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{^\.(global|const).*ping}}' < %t.ptx \
// DEFINE:   && %ptxas-verify %t.ptx
// RUN: %{build} -O0 && %{check}
// RUN: %{build} -O0 -g && %{check}
// RUN: %{build} -O1 && %{check}
// RUN: %{build} -Os && %{check}
// RUN: %{build} -O3 && %{check}
// RUN: not grep -E '(ld|st)\.[bu]32' %t.ptx
// RUN: %compare %s --places auto,local
// RUN: %clang-cuda -fpass-plugin=%plugin -O2 -DESCAPES -S %s -o %t.ptx 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WARNING

// STOCK: {{^\.(global|const).*ping}}
// CHECK: .entry array(
// WARNING: warning: onchip: '{{.*}}kept' is initialized with the address of shared memory

#define TILES                                                                                      \
  __shared__ unsigned ping[128], pong[128];                                                        \
  for (unsigned i = threadIdx.x; i < 128; i += 64)                                                 \
    ping[i] = in[i], pong[i] = in[128 + i];                                                        \
  __syncthreads();                                                                                 \
  unsigned pick = in[256 + threadIdx.x];                                                           \
  out += blockIdx.x * 64 + threadIdx.x

// LAUNCH: block=64,1,1
extern "C" __global__ void array(const unsigned *in, unsigned *out, int n) {
  TILES;
  unsigned *buffers[3] = {ping, pong, pong + 64};
  *out = buffers[pick % 3][threadIdx.x];
}

struct View {
  unsigned *data;
  int step, bounds[3];
};

// LAUNCH: block=64,1,1
extern "C" __global__ void records(const unsigned *in, unsigned *out, int n) {
  TILES;
  View views[2] = {{ping, 2, {}}, {pong, 1, {4, 5, 6}}};
  views[pick >> 1 & 1].bounds[1] += n;
  const View &view = views[pick & 1];
  *out = view.data[view.step * threadIdx.x] + view.bounds[1];
}

// LAUNCH: block=64,1,1
extern "C" __global__ void read_in_place(const unsigned *in, unsigned *out, int n) {
  TILES;
  static unsigned *const flat[2] = {ping, pong};
  static const View views[2] = {{ping, 2, {1}}, {pong + 1, 1, {}}};
  View view = views[pick >> 1 & 1];
  *out = flat[pick & 1][threadIdx.x] + view.data[view.step * threadIdx.x] + view.bounds[0];
}

// LAUNCH: block=64,1,1
extern "C" __global__ void switched(const unsigned *in, unsigned *out, int n) {
  TILES;
  unsigned *from = ping + 7;
  switch (pick % 6) {
  case 0:
    from = ping;
    break;
  case 1:
    from = pong;
    break;
  case 2:
    from = ping + 64;
    break;
  case 3:
    from = pong + 64;
    break;
  case 4:
    from = pong + 32;
    break;
  }
  *out = from[threadIdx.x];
}

#ifdef ESCAPES
extern "C" __global__ void escapes(unsigned *const **out) {
  __shared__ unsigned tile[4];
  static unsigned *const kept[1] = {tile};
  *out = kept;
}
#endif
