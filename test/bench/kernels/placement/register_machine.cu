// A superoptimiser's inner loop: each thread runs its own program on a file of eight registers.
// LAUNCH: threads=1048576 block=256
// ARGS: u16[128n] u32[8] out:u32[n] n 128
// HAND: shared registers
#include "bench.h"

constexpr int REGISTERS = 8;

extern "C" __global__ void __launch_bounds__(256)
    register_machine(const uint16_t *programs, const unsigned *inputs, unsigned *out, int n,
                     int length) {
  int t = thread_index();
  if (t >= n)
    return;
  PRIVATE(unsigned, file, REGISTERS);
  for (int r = 0; r < REGISTERS; r++)
    file[r] = inputs[r];
  for (int pc = 0; pc < length; pc++) {
    unsigned instruction = programs[pc * n + t], result;
    unsigned a = file[instruction & 7], b = file[instruction >> 3 & 7],
             immediate = instruction >> 11;
    switch (instruction >> 9 & 3) {
    case 0:
      result = a + b;
      break;
    case 1:
      result = a - b + immediate;
      break;
    case 2:
      result = a ^ b >> immediate;
      break;
    default:
      result = a * (b | 1);
    }
    file[instruction >> 6 & 7] = result;
  }
  unsigned digest = 0;
  for (int r = 0; r < REGISTERS; r++)
    digest = digest * 31 + file[r];
  out[t] = digest;
}
