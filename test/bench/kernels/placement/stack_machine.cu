// Genetic programming: a noinline interpreter runs one postfix expression on every thread's data.
// LAUNCH: threads=1048576
// ARGS: u32[4n] u8[256] out:u32[n] n 256 4
// HAND: shared registers
#include "bench.h"

constexpr int STACK = 16;
enum Opcode { PUSH_X, PUSH_CONSTANT, DUPLICATE, ADD, SUBTRACT, MULTIPLY, MINIMUM, XOR };

// Turns random bytes into a program that neither empties nor overflows the stack.
extern "C" __global__ void setup(const unsigned *, uint8_t *program, unsigned *, int, int length,
                                 int) {
  if (thread_index() != 0)
    return;
  for (int pc = 0, depth = 0; pc < length; pc++) {
    bool push = depth < 2 || (depth < STACK && program[pc] & 128);
    int opcode = depth == 0 ? PUSH_X : push ? program[pc] % 3 : ADD + program[pc] % 5;
    program[pc] = (program[pc] & ~7) | opcode;
    depth += push ? 1 : -1;
  }
}

static __device__ __noinline__ unsigned evaluate(const uint8_t *program, int length, unsigned x) {
  PRIVATE(unsigned, stack, STACK);
  int depth = 0;
  for (int pc = 0; pc < length; pc++) {
    int opcode = program[pc] & 7;
    if (opcode < ADD) {
      unsigned value = opcode == PUSH_X          ? x
                       : opcode == PUSH_CONSTANT ? program[pc]
                                                 : (unsigned)stack[depth - 1];
      stack[depth++] = value;
      continue;
    }
    unsigned b = stack[--depth], a = stack[depth - 1];
    switch (opcode) {
    case ADD:
      a += b;
      break;
    case SUBTRACT:
      a -= b;
      break;
    case MULTIPLY:
      a *= b | 1;
      break;
    case MINIMUM:
      a = min(a, b);
      break;
    default:
      a ^= b;
    }
    stack[depth - 1] = a;
  }
  unsigned result = 0;
  while (depth > 0)
    result = result * 31 + stack[--depth];
  return result;
}

extern "C" __global__ void stack_machine(const unsigned *cases, const uint8_t *program,
                                         unsigned *out, int n, int length, int case_count) {
  int t = thread_index();
  if (t >= n)
    return;
  unsigned sum = 0;
  for (int i = 0; i < case_count; i++)
    sum += evaluate(program, length, cases[i * n + t]);
  out[t] = sum;
}
