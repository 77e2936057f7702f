// From the costs of a plan to its time at a given block size.
#ifndef ONCHIP_PROMOTE_ESTIMATE_H
#define ONCHIP_PROMOTE_ESTIMATE_H

#include "promote/survey.h"

typedef struct {
  Cost cost;
  int words; // Live together.
  int slab_bytes;
  int slab_threads; // At most so many threads of a block run at once; 0 for all.
} Load;

// With every candidate in local memory.
Load local_load(const Survey *survey);
// `load` with the candidate moved.
Load move_load(Load load, const Candidate *candidate, Choice from, Choice to);

// Infinite where such a block wouldn't launch.
double time_at(const Unit *unit, Load load, int threads);
// At the stated block size, or else at the common ones.
double usual_time(const Unit *unit, Load load);

#endif
