// Stochastic kinetics: random reactions move molecules between twelve species.
// LAUNCH: threads=1048576 block=128
// ARGS: u32[n] u8[256]=0..12 out:i32[12n] n 64 96
// HAND: shared registers
#include "bench.h"

constexpr int SPECIES = 12;

extern "C" __global__ void __launch_bounds__(128)
    reaction_network(const unsigned *seeds, const uchar4 *reactions, int *out, int n,
                     int reaction_count, int steps) {
  int t = thread_index();
  if (t >= n)
    return;
  unsigned state = seeds[t];
  PRIVATE(int, molecules, SPECIES);
  for (int s = 0; s < SPECIES; s++)
    molecules[s] = 100;
  for (int step = 0; step < steps; step++) {
    uchar4 reaction = reactions[random_below(state, reaction_count)];
    int propensity = molecules[reaction.x] * molecules[reaction.y] * (reaction.w + 1);
    if ((int)random_below(state, 100000) < propensity) {
      molecules[reaction.x]--;
      molecules[reaction.z]++;
    }
  }
  for (int s = 0; s < SPECIES; s++)
    out[s * n + t] = molecules[s];
}
