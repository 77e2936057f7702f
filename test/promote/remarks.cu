// Every array gets a remark with its source name, line and size, in text and in the record.
// RUN: %clang-cuda -O3 -g --cuda-noopt-device-debug %load-plugin -Rpass=onchip \
// RUN:   -Rpass-missed=onchip -fno-caret-diagnostics -mllvm -onchip-options=place=registers \
// RUN:   -fsave-optimization-record -foptimization-record-file=%t.yaml \
// RUN:   -foptimization-record-passes=onchip -S %s -o %t.ptx 2>&1 | FileCheck %s
// RUN: cat %t*.yaml | FileCheck %s --check-prefix=RECORD

extern __device__ void unknown(unsigned *);

extern "C" __global__ void moved(const unsigned *in, unsigned *out) {
  // CHECK-DAG: remarks.cu:[[#@LINE+1]]:{{.*}} 'easy' (8 bytes) is in registers [llvm]
  unsigned easy[2] = {in[0], in[1]};
  // CHECK-DAG: remarks.cu:[[#@LINE+1]]:{{.*}} 'picked' (12 bytes) is in registers, indexed through selects
  unsigned picked[3] = {easy[1], easy[0], in[2]};
  picked[in[3]] += 1;
  out[0] = picked[in[4]];
}

// RECORD:      --- !Missed
// RECORD-NEXT: Pass: onchip
// RECORD-NEXT: Name: Stayed
// RECORD:      Function: stayed
// RECORD:      Array: lent
// RECORD:      Bytes: '20'
// RECORD:      Reason: passed-to-call
// RECORD:      Place: local
// RECORD-NEXT: Access: call
// RECORD-NEXT: DebugLoc:
extern "C" __global__ void stayed(unsigned *out) {
  // CHECK-DAG: remarks.cu:[[#@LINE+1]]:{{.*}} 'lent' (20 bytes) stays in local memory: {{.+}}; {{.+}} [passed-to-call]
  unsigned lent[5];
  // RECORD: Line: [[#@LINE+1]],
  unknown(lent);
  out[0] = lent[1];
}
