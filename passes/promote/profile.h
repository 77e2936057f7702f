// How often each block of a function runs, and what the function costs beside its arrays.
#ifndef ONCHIP_PROMOTE_PROFILE_H
#define ONCHIP_PROMOTE_PROFILE_H

#include "promote/divergence.h"
#include "promote/object.h"

// In cycles for one warp. Issue and memory are shared by all warps; waiting overlaps among them.
typedef struct {
  double issue, memory, latency;
  double doubtful;  // Those of the memory cycles that a rare condition would spare.
  double guessed;   // Those that hang on data at all, through a branch or the end of a loop.
  double uncounted; // Those, and all in an inner loop whose trips are unknown.
  double gathers;   // Global loads that need the L1 cache: at addresses from data, or read before.
} Cost;

typedef struct {
  Map blocks;
  Map ragged_loops;
  const Divergence *divergence, *data_divergence;
  Cost cost; // Without the accesses to objects that can move.
} Profile;

// `calls` is how often the function runs, and `uniform` is as for find_divergence_given.
Profile *profile_function(Pass *pass, LLVMValueRef function, const Objects *objects, double calls,
                          const Map *uniform);
// How often a warp runs the instruction, and with how many lanes.
double weight_of(const Profile *profile, LLVMValueRef instruction);
double active_lanes(const Profile *profile, LLVMValueRef instruction);
// Whether it may be far rarer than its loop, for all that we know.
bool is_conditional(const Profile *profile, LLVMValueRef instruction);
// Whether their data make lanes leave the loop at different times.
bool is_ragged(const Profile *profile, LoopRef loop);

static inline Cost add_cost(Cost sum, Cost more, double times) {
  return (Cost){.issue = sum.issue + times * more.issue,
                .memory = sum.memory + times * more.memory,
                .latency = sum.latency + times * more.latency,
                .doubtful = sum.doubtful + times * more.doubtful,
                .guessed = sum.guessed + times * more.guessed,
                .uncounted = sum.uncounted + times * more.uncounted,
                .gathers = sum.gathers + times * more.gathers};
}

#endif
