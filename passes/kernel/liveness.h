// The values that hold registers from one block to the next.
#pragma once

#include "support/pass.h"

typedef struct Liveness Liveness;

Liveness *find_liveness(Pass *pass, LLVMValueRef function);
// Of a block that the entry reaches.
const Values *live_out(const Liveness *liveness, LLVMBasicBlockRef block);

// An address with a constant offset, or a widened integer, shares its operand's registers.
LLVMValueRef holder_of(LLVMValueRef value);
// Whether ptxas makes it again, or keeps it in a uniform register.
bool is_free(const Liveness *liveness, LLVMValueRef value);
int held_words(const Liveness *liveness, LLVMValueRef value);
