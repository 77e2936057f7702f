// The RC4 key schedule and the start of the key stream, for a different key in each thread.
// LAUNCH: threads=262144
// ARGS: u32[2n] out:u32[8n] n 8
// HAND: shared
#include "bench.h"

extern "C" __global__ void rc4_stream(const uint64_t *keys, unsigned *stream, int n, int words) {
  int t = thread_index();
  if (t >= n)
    return;
  uint64_t key = keys[t];
  PRIVATE(uint8_t, state, 256);
  for (int i = 0; i < 256; i++)
    state[i] = i;
  for (int i = 0, j = 0; i < 256; i++) {
    uint8_t held = state[i];
    j = (j + held + (uint8_t)(key >> i % 8 * 8)) & 255;
    state[i] = state[j];
    state[j] = held;
  }
  uint8_t i = 0, j = 0;
  for (int w = 0; w < words; w++) {
    unsigned word = 0;
    for (int byte = 0; byte < 4; byte++) {
      uint8_t a = state[++i], b = state[j += a];
      state[i] = b;
      state[j] = a;
      word = word << 8 | state[(a + b) & 255];
    }
    stream[w * n + t] = word;
  }
}
