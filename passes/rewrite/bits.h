// Values as the bytes that memory would hold.
#pragma once

#include "support/pass.h"

// A member of a type, at any depth. The type itself is the first, and each follows its parent.
typedef struct {
  LLVMTypeRef type;
  int64_t offset;
  size_t parent;
  unsigned index; // Within the parent.
  bool is_leaf;   // Scalars, and vectors of elements narrower than a word.
} Member;

typedef VECTOR(Member) Members;

Members list_members(Pass *pass, LLVMTypeRef type);

// Between leaf types of one store size.
LLVMValueRef build_reinterpret(Pass *pass, LLVMValueRef value, LLVMTypeRef type);
// The value itself where that is all of it; otherwise an integer.
LLVMValueRef build_extract(Pass *pass, LLVMValueRef value, int64_t skip, int64_t bytes);
// `whole`, which may be null, with `piece` in the place of some of its bytes.
LLVMValueRef build_insert(Pass *pass, LLVMValueRef whole, int64_t whole_bytes, LLVMValueRef piece,
                          int64_t skip);
LLVMValueRef build_frozen(Pass *pass, LLVMValueRef value);
// An integer of up to 8 bytes, each of them `byte`.
LLVMValueRef build_splat(Pass *pass, LLVMValueRef byte, int64_t bytes);

// values[index], through a tree of selects on an i32 index. Overwrites `values`.
LLVMValueRef build_pick(Pass *pass, LLVMValueRef *values, int64_t count, LLVMValueRef index);
