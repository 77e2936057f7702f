// What matters of a function to the kernels that reach it. Many kernels may share it, so its
// instructions are read once.
#ifndef ONCHIP_PROMOTE_DIGEST_H
#define ONCHIP_PROMOTE_DIGEST_H

#include "pass.h"

typedef struct {
  Values calls;
  Values signals;   // Atomics, fences and volatile loads, by which threads may wait for each other.
  Values constants; // Operands that may name a variable.
  uint64_t fingerprint;
  bool has_alloca;
  bool uses_memory; // It has an object, or a vector that may become one.
} Digest;

// They hold for as long as no instruction is added or erased.
typedef struct {
  Arena *arena;
  Map by_function;
} Digests;

const Digest *digest_of(Digests *digests, LLVMValueRef function);
bool may_name_variable(LLVMValueRef value);

static inline uint64_t mix_fingerprint(uint64_t fingerprint, uint64_t more) {
  return fingerprint * 1000003 + more;
}

#endif
