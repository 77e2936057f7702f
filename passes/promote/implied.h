// A kernel that indexes a static of shared memory by its thread's number has a largest block,
// stated or not: in any larger one, a thread would write outside the static.
#ifndef ONCHIP_PROMOTE_IMPLIED_H
#define ONCHIP_PROMOTE_IMPLIED_H

#include "promote/reach.h"

// The threads of that block, or MAX_BLOCK_THREADS where nothing is proven.
int implied_threads(Pass *pass, const KernelReach *reach);

#endif
