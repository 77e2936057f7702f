// The back end fuses a product with a sum in the same block. A rewrite may part the two, and so
// change how they round, unless they are fused first.
#pragma once

#include "support/pass.h"

// Also of a phi, in whose place unrolling may put one of its inputs.
bool may_be_product(LLVMValueRef value);
// Builds the multiply-add that the back end would make of `sum`, or else returns `sum`.
LLVMValueRef fuse_with_product(Pass *pass, LLVMValueRef sum);
// Fuses each sum for which the back end has no other choice.
void settle_fusions(Pass *pass, LLVMValueRef function);
