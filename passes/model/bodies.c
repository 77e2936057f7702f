#include "model/bodies.h"

#include "model/constants.h"
#include "plan/slab.h"

Bodies start_bodies(const Appraisal *appraisal, const Appraisal *chosen, int words) {
  Workload local = local_load(appraisal);
  Workload load = local;
  for (size_t i = 0; i < chosen->candidates.count; i++)
    load = move_load(load, &appraisal->candidates.at[i], CHOICE_LOCAL,
                     chosen->candidates.at[i].choice);
  load.words = words;
  return (Bodies){appraisal, local, load, load};
}

void add_slice(Bodies *bodies, const Candidate *candidate, Choice from, Choice fallback,
               int bytes) {
  bodies->on_slab = move_load(bodies->on_slab, candidate, from, CHOICE_SLICE);
  bodies->fallback = move_load(bodies->fallback, candidate, from, fallback);
  bodies->on_slab.slab_bytes = bodies->fallback.slab_bytes = bytes;
}

// The second body, with the share of a block that still runs the first.
static Workload mixed_load(const Slab *slab, const Bodies *bodies, int threads, Guesses guesses) {
  Workload load = bodies->fallback;
  // What is left of the cache may be worth more to large arrays than the first group's slices.
  if (!first_group_keeps_slab(bodies->appraisal->unit, *slab) ||
      load.local_bytes >= THRASHING_BYTES)
    return load;
  double share =
      (guesses == GUESSES_LIKELY ? 1 : PESSIMISTIC_MIXED_SHARE) * slab->threads / threads;
  load.cost = add_cost(add_cost(load.cost, load.cost, -share), bodies->on_slab.cost, share);
  load.local_cycles += share * (bodies->on_slab.local_cycles - load.local_cycles);
  load.local_bytes += (int64_t)(share * (double)(bodies->on_slab.local_bytes - load.local_bytes));
  return load;
}

double gain_at(const Slab *slab, const Bodies *bodies, int threads, Guesses guesses) {
  const Unit *unit = bodies->appraisal->unit;
  Workload load =
      threads <= slab->served ? bodies->on_slab : mixed_load(slab, bodies, threads, guesses);
  return time_at(unit, bodies->local, threads, guesses) / time_at(unit, load, threads, guesses);
}
