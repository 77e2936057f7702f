// Short forms for the LLVM C API calls that every pass makes.
#pragma once

#include "support/pass.h"

enum { SPACE_GENERIC = 0, SPACE_GLOBAL = 1, SPACE_SHARED = 3, SPACE_CONSTANT = 4, SPACE_LOCAL = 5 };

// None of these loops may erase the item that it stands on.
#define FOR_EACH_FUNCTION(function, module)                                                        \
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;                             \
       function = LLVMGetNextFunction(function))
#define FOR_EACH_VARIABLE(variable, module)                                                        \
  for (LLVMValueRef variable = LLVMGetFirstGlobal(module); variable;                               \
       variable = LLVMGetNextGlobal(variable))
#define FOR_EACH_BLOCK(block, function)                                                            \
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;                          \
       block = LLVMGetNextBasicBlock(block))
#define FOR_EACH_IN_BLOCK(instruction, block)                                                      \
  for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction;                     \
       instruction = LLVMGetNextInstruction(instruction))
#define FOR_EACH_INSTRUCTION(instruction, function)                                                \
  for (LLVMValueRef instruction = first_instruction(function); instruction;                        \
       instruction = next_instruction(instruction))
#define FOR_EACH_USE(use, value)                                                                   \
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))

// Null for a declaration, and after a function's last instruction.
LLVMValueRef first_instruction(LLVMValueRef function);
LLVMValueRef next_instruction(LLVMValueRef instruction);
LLVMValueRef first_after_phis(LLVMBasicBlockRef block);
// The first instruction from this one on that is no alloca.
LLVMValueRef skip_allocas(LLVMValueRef instruction);
size_t count_instructions(LLVMValueRef function);
// Of an instruction or an argument.
LLVMValueRef function_of(LLVMValueRef value);
// The reachable blocks, each before those that it dominates.
Blocks blocks_in_order(Pass *pass, LLVMValueRef function);
// Whether an instruction of the loop has run whenever the loop goes round again.
bool runs_every_iteration(Pass *pass, LoopRef loop, LLVMValueRef instruction);
// Whether it is `optnone`, or must stay as it is for a kernel's sake.
bool is_left_alone(LLVMValueRef function);
// The functions that have a body and are not `optnone`.
Values optimizable_functions(Pass *pass);

// Of an instruction or a constant expression; 0 for any other value.
LLVMOpcode opcode_of(LLVMValueRef value);
const char *name_of(LLVMValueRef value);
// As the back end spells an internal name.
const char *ptx_name(Arena *arena, const char *name);
void set_name(LLVMValueRef value, const char *name);
bool has_internal_linkage(LLVMValueRef global);
// Whether nothing uses a function or a variable, and the module may drop it.
bool is_disposable(LLVMValueRef global);
// "load", "store", "copy", "call" and so on.
const char *describe_instruction(LLVMValueRef instruction);
// The function that a call names, if it has that function's type; otherwise null.
LLVMValueRef direct_callee(LLVMValueRef instruction);
// Whether this is a call of an intrinsic whose name starts with `prefix`.
bool calls_intrinsic(LLVMValueRef instruction, const char *prefix);
// memcpy, memmove or memset: (destination, source or byte, length, volatile).
bool is_bulk_access(LLVMValueRef instruction);
// What a call promises of a pointer argument; at least 1.
unsigned pointer_alignment(LLVMValueRef call, unsigned operand);
// What a load gives or a store takes; null for any other instruction.
LLVMTypeRef accessed_type(LLVMValueRef instruction);
// The address of a load or a store; null for any other instruction.
LLVMValueRef accessed_pointer(LLVMValueRef instruction);
// Whether a load or a store is neither volatile nor atomic.
bool is_plain_access(LLVMValueRef access);
// A GEP or a cast of a pointer.
bool is_pointer_step(LLVMValueRef pointer);
// Without those steps.
LLVMValueRef base_pointer(LLVMValueRef pointer);
bool is_pointer(LLVMValueRef value);
unsigned space_of(LLVMValueRef pointer);
// False for anything but an integer constant of up to 64 bits; the result is sign-extended.
bool constant_integer(LLVMValueRef value, int64_t *result);

unsigned attribute_kind(const char *name);
// `index` is LLVMAttributeFunctionIndex, or a parameter's number plus one.
LLVMAttributeRef find_attribute(LLVMValueRef function_or_call, unsigned index, const char *name);
bool has_attribute(LLVMValueRef function_or_call, const char *name);
void add_attribute(Pass *pass, LLVMValueRef function, const char *name);
// The value of a function's attribute such as "target-cpu", or null.
const char *string_attribute(LLVMValueRef function, const char *name);
// The type that an argument or a parameter copies, or null where it is not `byval`.
LLVMTypeRef byval_type_at(LLVMValueRef function_or_call, unsigned number);
// The same of any value, which is null for all but such a parameter.
LLVMTypeRef byval_type(LLVMValueRef value);
// A null value removes it.
void set_string_attribute(LLVMValueRef function, const char *name, const char *value);
// Makes pass->options those of the build, and then of the kernel that the function serves.
void use_options_of(Pass *pass, LLVMValueRef function);
void remove_attribute(LLVMValueRef function_or_call, unsigned index, const char *name);

// The same address for the same text, for as long as the context lasts.
const char *intern_text(Pass *pass, const char *text);
// A tag is a word in metadata of our own on an instruction; it survives inlining and cloning.
const char *get_tag(Pass *pass, LLVMValueRef instruction, const char *kind);
// A null word removes the tag.
void set_tag(Pass *pass, LLVMValueRef instruction, const char *kind, const char *word);

LLVMTypeRef integer_type(Pass *pass, unsigned bits);
int64_t store_bytes(Pass *pass, LLVMTypeRef type);
LLVMTypeRef bytes_type(Pass *pass, int64_t bytes);
// Truncates `value` to the type.
LLVMValueRef constant_of(LLVMTypeRef type, int64_t value);
LLVMValueRef constant_i32(Pass *pass, int64_t value);
LLVMValueRef constant_i64(Pass *pass, int64_t value);
// New instructions go before this one and take its location.
void build_before(Pass *pass, LLVMValueRef instruction);
// In the entry block. The builder's position is lost.
LLVMValueRef build_alloca(Pass *pass, LLVMValueRef function, LLVMTypeRef type, unsigned alignment,
                          const char *name);
LLVMValueRef build_load(Pass *pass, LLVMTypeRef type, LLVMValueRef pointer, unsigned alignment);
void build_store(Pass *pass, LLVMValueRef value, LLVMValueRef pointer, unsigned alignment);
LLVMValueRef build_byte_offset(Pass *pass, LLVMValueRef pointer, LLVMValueRef offset);
// 0 for an intrinsic that this LLVM lacks.
unsigned intrinsic_id(const char *name);
// One that is overloaded must be so on its first argument's type alone.
LLVMValueRef build_intrinsic(Pass *pass, const char *name, LLVMValueRef *arguments, unsigned count);
// Erases instructions that may use each other; any other use becomes poison.
void erase_all(const Values *instructions);
