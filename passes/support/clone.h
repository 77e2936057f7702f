// Copies of functions for some of their callers: the module's budget for them, their signatures,
// the calls that go to them, and the originals that they leave unused.
#pragma once

#include "support/pass.h"

#define CLONE_SUFFIX "_onchip"

bool is_called(LLVMValueRef function);
// Whether a function has any use but as the callee of a direct call.
bool has_address_taken(LLVMValueRef function);
bool may_be_called_indirectly(LLVMValueRef function);
// Whether a copy may be changed, and would use the same memory as its original.
bool may_specialise(LLVMValueRef function);
// Whether copies of its body would assemble, and use the same memory.
bool may_copy_loop(LoopRef loop);

// Marks as `noduplicate` the inline PTX that defines names outside braces, which ptxas would refuse
// to see twice. LLVM's own passes heed the mark too, in a loop that our changes have made small.
void mark_unique_code(Pass *pass);
bool is_unique_code(LLVMValueRef instruction);
bool holds_unique_code(LLVMValueRef function);

// Counts one more clone, unless the module has `limit` already.
bool reserve_clone(Pass *pass, unsigned limit);
// An internal copy. Null where the clones have run out.
LLVMValueRef clone_function(Pass *pass, LLVMValueRef function);

// A reserved clone of another type, whose body still uses the parameters of `old`.
typedef struct {
  LLVMValueRef old, function;
} Retyped;

Retyped begin_retyped_clone(LLVMValueRef function, const char *suffix, LLVMTypeRef type);
// Gives the clone's parameter `to` the name and attributes of the old `from`, and returns it.
LLVMValueRef keep_parameter(Retyped clone, unsigned from, unsigned to);
// Once each old parameter has been replaced. Returns the clone's `ret`s, which are still the old.
Values finish_retyped_clone(Pass *pass, Retyped clone);

// `clones` is by original, and each has its original's type.
void redirect_calls(LLVMValueRef caller, const Map *clones);
// Deletes those of the functions that nothing needs any more, and then what only they called.
void delete_superseded(Pass *pass, const ValueSet *functions);
