// The rewrites that are always worth making, and so need no plan. Each works on one function, and
// one that returns a bool says whether it changed that.
#pragma once

#include "support/pass.h"

// Scalars that are only loaded and stored whole.
bool promote_scalars(Pass *pass, LLVMValueRef function);
// Objects whose every offset is constant go to registers at no price.
bool promote_fixed(Pass *pass, LLVMValueRef function);
// The same with no remarks, for a copy that is only measured.
void promote_fixed_quietly(Pass *pass, LLVMValueRef function);
// Moves to registers the small objects that hold addresses of other objects or of shared memory.
bool promote_pointer_tables(Pass *pass, LLVMValueRef function);
// Replaces vector operations on a run-time lane by selects.
bool select_lanes(Pass *pass, LLVMValueRef function);
// Turns fills and copies of a run-time length into loops, where nothing else holds their object.
bool expand_lengths(Pass *pass, LLVMValueRef function);
// Shrinks each large array of which only a sliding window is live.
bool fold_windows(Pass *pass, LLVMValueRef function);
// Under the option hot-bytes, gives the start of each large indexed array an alloca of its own.
bool divide_hot_ends(Pass *pass, LLVMValueRef function);
// After arrays have gone to registers, lets each cell carry out an indexed update for itself.
void update_cells_in_place(Pass *pass, LLVMValueRef function);

// LLVM has already simplified the function, and won't do all of that again for the values that
// have just left memory.
static inline void tidy_function(Pass *pass, LLVMValueRef function) {
  bridge_run_passes(pass->analyses, function,
                    "early-cse,instcombine<no-verify-fixpoint>,adce,simplifycfg");
}
