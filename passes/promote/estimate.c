#include "promote/estimate.h"

#include "promote/constants.h"

#include <math.h>

Load local_load(const Survey *survey) {
  Load load = {.cost = survey->base, .words = survey->pressure};
  FOR_EACH (candidate, survey->candidates)
    load.cost = add_cost(load.cost, candidate->costs[CHOICE_LOCAL], 1);
  return load;
}

Load move_load(Load load, const Candidate *candidate, Choice from, Choice to) {
  load.cost = add_cost(add_cost(load.cost, candidate->costs[from], -1), candidate->costs[to], 1);
  load.words += candidate->words[to] - candidate->words[from];
  return load;
}

double time_at(const Unit *unit, Load load, int threads) {
  const Target *target = unit->target;
  int registers = MIN(load.words + REGISTER_OVERHEAD, unit->registers.most);
  int blocks = resident_blocks(target, threads, registers, unit->shared_bytes + load.slab_bytes);
  if (!blocks)
    return INFINITY;
  int running = load.slab_threads ? MIN(threads, load.slab_threads) : threads;
  // Shared memory and the L1 cache are one store.
  double taken = (double)blocks * load.slab_bytes / (target->shared_kilobytes * 1024);
  load.cost.memory *= 1 + LOST_CACHE_PENALTY * taken;
  return estimate_time(load.cost, blocks * ceil((double)running / WARP_THREADS));
}

double usual_time(const Unit *unit, Load load) {
  if (unit->stated_threads)
    return time_at(unit, load, unit->stated_threads);
  return sqrt(time_at(unit, load, 128) * time_at(unit, load, 256));
}
