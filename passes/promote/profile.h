// How often each block of a function runs, and what the function costs beside its arrays.
#ifndef ONCHIP_PROMOTE_PROFILE_H
#define ONCHIP_PROMOTE_PROFILE_H

#include "promote/divergence.h"
#include "promote/object.h"

// In cycles for one warp. Issue and memory are shared by all warps; waiting overlaps among them.
typedef struct {
  double issue, memory, latency;
} Cost;

typedef struct {
  Map weights;
  const Divergence *divergence;
  Cost cost; // Without the accesses to objects that can move.
} Profile;

// `calls` is how often the function runs.
Profile *profile_function(Pass *pass, LLVMValueRef function, const Objects *objects, double calls);
double weight_of(const Profile *profile, LLVMValueRef instruction);

static inline Cost add_cost(Cost sum, Cost more, double times) {
  return (Cost){sum.issue + times * more.issue, sum.memory + times * more.memory,
                sum.latency + times * more.latency};
}

// Cycles for each warp while `warps` of them run.
double estimate_time(Cost cost, double warps);

#endif
