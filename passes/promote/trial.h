#ifndef ONCHIP_PROMOTE_TRIAL_H
#define ONCHIP_PROMOTE_TRIAL_H

#include "promote/survey.h"

// Unrolls for the function's candidates that chose CHOICE_UNROLLED and moves them to registers. It
// works on a draft, since only the result shows the size and the live words. If that is kept, the
// survey of the function ends; if not, some of the objects join `refusals`.
bool try_unrolling(Pass *pass, const Survey *survey, LLVMValueRef function, Map *refusals);

#endif
