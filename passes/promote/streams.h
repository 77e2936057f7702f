#ifndef ONCHIP_PROMOTE_STREAMS_H
#define ONCHIP_PROMOTE_STREAMS_H

#include "pass.h"

// Keeps more bytes of global memory in flight, in a function whose arrays have left local memory.
void widen_streams(Pass *pass, LLVMValueRef function);

#endif
