// The remarks for a plan. Each must come before the rewrite, which erases the allocas.
#ifndef ONCHIP_PROMOTE_EXPLAIN_H
#define ONCHIP_PROMOTE_EXPLAIN_H

#include "promote/plan.h"

// The allocas that the plan didn't consider.
void explain_skipped(Pass *pass, LLVMValueRef function, const Objects *objects);
// `candidates` maps each indexed part to its Candidate.
void explain_layout(Pass *pass, const Layout *layout, const Map *candidates,
                    const Profile *profile);
void explain_slab(Pass *pass, LLVMValueRef kernel, Slab slab, int64_t bytes);
// The arrays that had left memory before this pass, and those in functions that it may not touch.
void explain_the_rest(Pass *pass);

#endif
