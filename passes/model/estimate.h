// From the costs of a plan to its time at a given block size.
#pragma once

#include "model/appraisal.h"

typedef struct {
  Cost cost;
  double local_cycles; // Those of cost.memory that go to local memory,
  int64_t local_bytes; // and its size.
  int words;           // Live together.
  int unrolled_words;
  int registers;   // As ptxas has counted them; 0 to estimate them from the words.
  int most_blocks; // On a multiprocessor, in a small grid; 0 for as many as fit.
  int slab_bytes;
  int slab_threads; // At most so many threads of a block run at once; 0 for all.
} Workload;

// With every candidate in local memory.
Workload local_load(const Appraisal *appraisal);
// `load` with the candidate moved.
Workload move_load(Workload load, const Candidate *candidate, Choice from, Choice to);

// The guesses that go into a time: the likeliest, or those least kind to a slab.
typedef enum { GUESSES_LIKELY, GUESSES_PESSIMISTIC } Guesses;

// Cycles for each warp. Infinite where such a block wouldn't launch.
double time_at(const Unit *unit, Workload load, int threads, Guesses guesses);
int usual_threads(const Unit *unit);
// On one multiprocessor, without those that wait for their turn.
int running_warps(const Unit *unit, Workload load, int threads);
// At the stated block size, or else at the common ones.
double usual_time(const Unit *unit, Workload load);
// The gain that a change must promise for the warps that it loses. Leniency is for unrolling
// alone, under a verdict.
double gain_to_make_up(const Unit *unit, Workload before, Workload after, bool is_lenient);
