// A measured kernel gets a copy of an inline function, whose original then goes.
// RUN: rm -f %t.json && %device-build %options=write-plan=%t.json %s -o /dev/null
// RUN: sed -i 's/"choice"/"measured": {}, "choice"/' %t.json
// RUN: %device-build %options=plan=%t.json -Werror %s -o - \
// RUN:   | FileCheck %s --implicit-check-not=.weak --implicit-check-not=__local_depot
// CHECK: .func {{.*}} scramble_onchip

extern "C" {
__attribute__((noinline)) inline __device__ unsigned scramble(unsigned x) { return x * x + 1; }

__global__ void __launch_bounds__(128) count(const unsigned *keys, unsigned *out, int n) {
  unsigned counts[8] = {};
  for (int i = 0; i < n; i++)
    counts[keys[i] % 8] += i;
  *out = scramble(counts[keys[n] % 8]);
}
}
