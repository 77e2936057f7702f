// ptxas starts a long run of generic loads all at once. Told their space, it picks another register
// count and schedule: twice the registers, so that a block no longer launches, or few loads in
// flight, at half the speed. Which it will be can't be told from the IR, so such a run stays
// generic.
#ifndef ONCHIP_SHARED_BURST_H
#define ONCHIP_SHARED_BURST_H

#include "pass.h"

// The set of a function's loads that are in such a run.
Map find_bursts(Pass *pass, LLVMValueRef function);
// The set of functions that may run in a block of any size.
Map find_unbounded_functions(Pass *pass);

#endif
