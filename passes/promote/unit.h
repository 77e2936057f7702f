// Functions that are planned together: a kernel with the callees that serve it alone, or any
// other single function.
#ifndef ONCHIP_PROMOTE_UNIT_H
#define ONCHIP_PROMOTE_UNIT_H

#include "promote/limit.h"
#include "promote/reach.h"
#include "promote/target.h"

typedef struct {
  Values functions;    // Each after its callers.
  LLVMValueRef kernel; // Null for a function that may serve several, or run twice at once.
  const Target *target;
  RegisterLimit registers;
  int stated_threads; // The bound on the block's size; 0 where there is none.
  bool is_exact;      // Every block has that size.
  int min_blocks;
  int shared_bytes;      // Static, before any slab.
  int slab_room;         // The most that a slab may take.
  const Reason *no_slab; // Why it may take none.
  bool can_take_turns;
} Unit;

typedef VECTOR(Unit) Units;

// Gives each kernel its own copy of the callees that hold arrays which a slab might take, and
// puts each function with an alloca into one unit.
Units form_units(Pass *pass, const RegisterLimits *limits, bool *changed);

// Lasts from one kernel of a module to the next.
typedef struct {
  Digests *digests;
  Map copies;  // By original.
  Map already; // Those that need no copy.
} HiddenCallees;

// In relocatable code, ptxas holds a callee to its kernel's registers only where no other module
// can call it, and fails where the callee takes more. This makes the kernel call internal copies.
// False, with no change, where the clones have run out.
bool hide_callees(Pass *pass, const KernelReach *reach, HiddenCallees *hidden);

#endif
