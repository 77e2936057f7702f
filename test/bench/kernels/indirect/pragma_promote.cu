// Totals for each month, in an array that the pragma asks to keep in registers.
// LAUNCH: threads=1048576
// ARGS: u16[96n] out:u32[12n] n 96
#include "bench.h"

constexpr int MONTHS = 12;

extern "C" __global__ void pragma_promote(const uint16_t *sales, unsigned *out, int n, int count) {
  int t = thread_index();
  if (t >= n)
    return;
#pragma promote_to_registers
  unsigned totals[MONTHS];
  for (int month = 0; month < MONTHS; month++)
    totals[month] = 0;
  for (int i = 0; i < count; i++) {
    unsigned sale = sales[i * n + t];
    totals[(sale & 255) % MONTHS] += sale >> 8;
  }
  for (int month = 0; month < MONTHS; month++)
    out[month * n + t] = totals[month];
}
