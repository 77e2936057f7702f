// What is done to a function's loops once its arrays have moved.
#pragma once

#include "support/pass.h"

// Unrolls the innermost loops by up to `factor`, and keeps later compilers from going further.
// Returns whether there were any.
bool unroll_inner_loops(Pass *pass, LLVMValueRef function, unsigned factor);
// Keeps more bytes of global memory in flight, in a function whose arrays have left local memory.
void widen_streams(Pass *pass, LLVMValueRef function);
