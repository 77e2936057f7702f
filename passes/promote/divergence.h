// Which values may differ between the lanes of a warp. This is an estimate for costs, never a
// proof. LLVM's own analysis counts ctaid and ntid as divergent, which would make all indices so.
#ifndef ONCHIP_PROMOTE_DIVERGENCE_H
#define ONCHIP_PROMOTE_DIVERGENCE_H

#include "pass.h"

typedef struct Divergence Divergence;

Divergence *find_divergence(Pass *pass, LLVMValueRef function);
bool may_diverge(const Divergence *divergence, LLVMValueRef value);

#endif
