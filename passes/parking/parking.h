// A value that lives long and is seldom used can wait in a slice of shared memory, and so leave its
// registers to others. Only timing shows whether that pays, so only a plan asks for it.
#pragma once

#include "support/pass.h"

// Uses within so many of each other share a load.
enum { CLUSTER_INSTRUCTIONS = 24 };

// The set of values that can go through memory with no harm to results or to the arrays' places.
Map find_parkable(Pass *pass, LLVMValueRef function);
// Those that most relieve the points where most are live, for the fewest accesses. Each has four
// or eight bytes, and they have at most `bytes` together.
Values choose_parked(Pass *pass, LLVMValueRef function, int bytes);

// Makes the values wait in a new array, the lot, which asks for a slice.
void park_values(Pass *pass, LLVMValueRef function, const Values *values);
// Lets what is left of a lot, as in a second body, go back to registers. Returns whether any is.
bool release_lot(Pass *pass, LLVMValueRef function);
