// Lets a callee read the original: of a by-value argument that it never writes, or of a table.
#ifndef ONCHIP_CALLS_REFERENCE_H
#define ONCHIP_CALLS_REFERENCE_H

#include "calls/specialise.h"
#include "promote/object.h"

bool pass_originals(Pass *pass, Clones *clones, LLVMValueRef function, const Objects *objects);

#endif
