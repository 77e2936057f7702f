// A Monte Carlo search for a short tour: shuffle 16 cities, measure the tour, keep the best.
// LAUNCH: threads=1048576
// ARGS: u32[n] u8[256]=1..256 out:i32[n] n 24
// HAND: shared packed
#include "bench.h"

constexpr int CITIES = 16;

extern "C" __global__ void shuffle_tours(const unsigned *seeds, const uint8_t *distances, int *out,
                                         int n, int tries) {
  int t = thread_index();
  if (t >= n)
    return;
  unsigned state = seeds[t];
  PRIVATE_BITS(uint8_t, tour, CITIES, 4);
  for (int i = 0; i < CITIES; i++)
    tour[i] = i;
  int best = 1 << 30;
  for (int attempt = 0; attempt < tries; attempt++) {
    for (int i = CITIES - 1; i > 0; i--) {
      int j = random_below(state, i + 1);
      uint8_t held = tour[i];
      tour[i] = tour[j];
      tour[j] = held;
    }
    int length = 0;
    for (int i = 0; i < CITIES; i++)
      length += distances[tour[i] * CITIES + tour[(i + 1) % CITIES]];
    best = min(best, length);
  }
  out[t] = best;
}
