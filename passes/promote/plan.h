// The one cost model: it gives each candidate of a survey its place. The IR is untouched.
#ifndef ONCHIP_PROMOTE_PLAN_H
#define ONCHIP_PROMOTE_PLAN_H

#include "promote/survey.h"

// The shared memory that holds a kernel's slices.
typedef struct {
  int threads;       // That it has slices for; 0 where there is no slab.
  int served;        // The largest block that runs on it. Beyond `threads`, groups take turns.
  int least_blocks;  // For each multiprocessor, in a grid whose blocks take turns; 0 for any grid.
  bool has_fallback; // Other launches run a second body, with the arrays in local memory.
  int fallback_threads; // That body takes turns too, in groups of so many; 0 where it doesn't.
} Slab;

Slab plan_places(Pass *pass, Survey *survey);

// Whether registers can hold the candidates that chose CHOICE_UNROLLED, now that the live words
// are known. Otherwise the reason.
const Reason *check_unrolled(const Survey *survey, Pressure pressure);

#endif
