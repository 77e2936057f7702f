// The code that a kernel can run, and what that means for its launches.
#ifndef ONCHIP_PROMOTE_REACH_H
#define ONCHIP_PROMOTE_REACH_H

#include "promote/traits.h"
#include "support/call_groups.h"

typedef struct {
  LLVMValueRef kernel;
  unsigned traits;
  uint64_t fingerprint;  // Of the code.
  uint64_t shared_bytes; // Of its statics, with padding.
} KernelReach;

// Each function is read once, when the first kernel that reaches it is asked about.
typedef struct Reaches Reaches;

Reaches *start_reaches(Pass *pass, const CallGroups *groups);
KernelReach find_kernel_reach(Reaches *reaches, LLVMValueRef kernel);

static inline bool reaches_any(const KernelReach *reach, unsigned traits) {
  return reach->traits & traits;
}

#endif
