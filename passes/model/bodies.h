// What a slab gains at one block size, whichever body such a block runs.
#pragma once

#include "model/estimate.h"

// The kernel under one guess at its trips.
typedef struct {
  const Appraisal *appraisal;
  Workload local, on_slab, fallback;
} Bodies;

// Before any slice. `chosen` has the choices so far, for the same candidates.
Bodies start_bodies(const Appraisal *appraisal, const Appraisal *chosen, int words);
// `bytes` are those of the whole slab.
void add_slice(Bodies *bodies, const Candidate *candidate, Choice from, Choice fallback, int bytes);
double gain_at(const Slab *slab, const Bodies *bodies, int threads, Guesses guesses);
