// A kernel that gains registers must still launch the blocks that it launched before.
// DEFINE: %{compile} = %clang-cuda -O3 %load-plugin -S %s -o - -mllvm
// RUN: %{compile} -onchip-options=place=registers | FileCheck %s
// RUN: %{compile} '-onchip-options=place=registers;max-registers=96' | FileCheck %s --check-prefix=OPTION
// RUN: %{compile} -onchip-options=place=shared | FileCheck %s --check-prefix=SLAB

#include "Inputs/thread.h"

template <int BINS> __device__ void count(const unsigned *in, unsigned *out, int n) {
  unsigned bins[BINS] = {};
  for (int i = 0; i < n; i++)
    bins[in[thread() + i] % BINS]++;
  out[thread()] = bins[in[thread()] / BINS % BINS];
}

// CHECK-LABEL: .entry fits(
// CHECK: {{\.maxntid 1024|\.maxnreg 64}}
// CHECK-NOT: __local_depot
extern "C" __global__ void fits(const unsigned *in, unsigned *out, int n) { count<32>(in, out, n); }

// CHECK-LABEL: .entry too_many(
// CHECK: __local_depot
// OPTION-LABEL: .entry too_many(
// OPTION: .maxnreg 96
// OPTION-NOT: __local_depot
extern "C" __global__ void too_many(const unsigned *in, unsigned *out, int n) {
  count<64>(in, out, n);
}

// The kernel's own bound leaves room, and needs no cap.
// CHECK-LABEL: .entry bounded(
// CHECK: .maxntid 256
// CHECK-NOT: {{__local_depot|\.maxnreg}}
extern "C" __global__ void __launch_bounds__(256) bounded(const unsigned *in, unsigned *out, int n) {
  count<64>(in, out, n);
}

// The keys are live together here, but ptxas loads each word where it is compared, in far fewer
// registers. So blocks of 1,024 threads did launch.
// CHECK-LABEL: .entry searches(
// CHECK-NOT: {{\.maxnreg ([7-9].|...) |__local_depot}}
// SLAB-LABEL: .entry searches(
// SLAB: {{\.maxntid 1024|\.maxnreg 64}}
// SLAB: st.shared
extern "C" __global__ void searches(const unsigned *in, unsigned *out, int n) {
  int low = 0, high = n;
  while (low < high) {
    int middle = (low + high) / 2;
    unsigned key[72];
#pragma unroll
    for (int i = 0; i < 72; i++)
      key[i] = in[(thread() + middle) * 72 + i];
    int equal = 0;
#pragma unroll
    for (int i = 0; i < 72; i++) {
      if (key[i] * key[i] != n)
        break;
      equal += key[i];
    }
    if (equal & 1)
      low = middle + 1;
    else
      high = middle;
  }
  count<4>(in, out, low);
}
