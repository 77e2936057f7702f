// A request for a place outranks the option, and one that can't be met gives a warning.
// DEFINE: %{compile} = %clang-cuda -O3 -fno-discard-value-names -fno-caret-diagnostics -S %s
// RUN: %{compile} %load-plugin -Rpass=onchip -Rpass-missed=onchip -o %t.ptx 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
// RUN: FileCheck %s --check-prefix=PTX < %t.ptx
// RUN: %ptxas-verify %t.ptx
// RUN: %{compile} %load-plugin -mllvm -onchip-options=place=packed -o - | FileCheck %s --check-prefix=PTX
// RUN: %{compile} %load-plugin -DUNMET -o %t.ptx 2>&1 | FileCheck %s --check-prefix=UNMET
// RUN: %{compile} -Werror -o - | %ptxas-verify
// RUN: %{compile} -O0 -Werror %load-plugin -o - | %ptxas-verify
// RUN: %compare %s --places auto

#include "Inputs/thread.h"
#include <onchip/annotations.h>

#define COUNT_INTO(bins)                                                                           \
  for (int i = 0; i < n; i++)                                                                      \
    bins[in[thread() + i] % 8]++;                                                                  \
  out[thread()] = bins[in[thread()] / 8 % 8]

// CHECK-DAG: 'near' (32 bytes) is in registers
// PTX-LABEL: .entry in_registers(
// PTX-NOT: {{__local_depot|\.shared}}
// PTX: ret;
// LAUNCH:
extern "C" __global__ void in_registers(const unsigned *in, unsigned *out, int n) {
  ONCHIP_REGISTERS unsigned near[8] = {};
  COUNT_INTO(near);
}

// CHECK-DAG: 'sliced' (32 bytes) is in a slice of shared memory
// PTX-LABEL: .entry in_shared(
// PTX-NOT: __local_depot
// PTX: st.shared
// LAUNCH:
extern "C" __global__ void __launch_bounds__(64) in_shared(const unsigned *in, unsigned *out, int n) {
  ONCHIP_SHARED unsigned sliced[8] = {};
  COUNT_INTO(sliced);
}

// CHECK-DAG: 'kept' (32 bytes) stays in local memory: {{.*}} [asked-local]
// PTX-LABEL: .entry in_local(
// PTX: __local_depot
// LAUNCH:
extern "C" __global__ void in_local(const unsigned *in, unsigned *out, int n) {
  ONCHIP_LOCAL unsigned kept[8] = {};
  COUNT_INTO(kept);
}

#ifdef UNMET
extern __device__ void unknown(unsigned *);

// UNMET-DAG: warning: {{.*}}unknown annotation 'onchip.register' in 'unmet'
// UNMET-DAG: warning: 'lent' (32 bytes) stays in local memory: {{.*}} [passed-to-call]
extern "C" __global__ void unmet() {
  ONCHIP_REGISTERS unsigned lent[8];
  __attribute__((annotate("onchip.register"))) unsigned misspelt[8];
  unknown(lent);
  unknown(misspelt);
}
#endif
