// The code that a kernel can run, and what that means for its launches.
#ifndef ONCHIP_PROMOTE_REACH_H
#define ONCHIP_PROMOTE_REACH_H

#include "promote/digest.h"
#include "remark.h"

enum { AXES = 3 };

typedef struct {
  Values functions;             // With a body. The kernel is the first.
  uint64_t fingerprint;         // Of their code.
  bool has_alloca, uses_memory; // As in a Digest.
  bool reaches_unknown_code;
  uint64_t shared_bytes; // Of its statics, with padding.
  bool waits_for_blocks;
  bool has_slab;
  // Why more shared memory might break a launch that works; null where it can't.
  const Reason *launch_hazard;
  bool threads_cooperate; // Through barriers, warp operations or waiting.
  bool has_unique_code;   // An instruction that a function may hold only once.
  bool recurses;          // A function calls itself.
  bool may_exit;          // Other than by returning.
  bool reads_axis[AXES];  // Whether threads along it may be told apart.
} KernelReach;

KernelReach find_kernel_reach(Pass *pass, Digests *digests, LLVMValueRef kernel);

#endif
