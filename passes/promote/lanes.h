#ifndef ONCHIP_PROMOTE_LANES_H
#define ONCHIP_PROMOTE_LANES_H

#include "pass.h"

// Replaces vector operations on a run-time lane by selects.
bool select_lanes(Pass *pass, LLVMValueRef function);

#endif
