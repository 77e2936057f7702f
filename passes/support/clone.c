#include "support/clone.h"

#include "support/inline_ptx.h"
#include "support/ir.h"

#include <string.h>

static bool is_direct_call(LLVMUseRef use) {
  LLVMValueRef user = LLVMGetUser(use);
  return direct_callee(user) && (int)bridge_operand_number(use) == LLVMGetNumOperands(user) - 1;
}

bool is_called(LLVMValueRef function) {
  FOR_EACH_USE (use, function)
    if (is_direct_call(use))
      return true;
  return false;
}

bool has_address_taken(LLVMValueRef function) {
  FOR_EACH_USE (use, function)
    if (!is_direct_call(use))
      return true;
  return false;
}

bool may_be_called_indirectly(LLVMValueRef function) {
  return !LLVMIsDeclaration(function) && has_address_taken(function) && !bridge_is_kernel(function);
}

static bool declares_shared(LLVMValueRef instruction) {
  const char *text = inline_ptx_text(instruction);
  if (!strstr(text, ".shared"))
    return false;
  Arena *arena = bridge_create_arena();
  bool declares = read_inline_ptx(arena, text).declares_shared;
  bridge_dispose_arena(arena);
  return declares;
}

bool may_specialise(LLVMValueRef function) {
  FOR_EACH_INSTRUCTION (instruction, function)
    if (declares_shared(instruction))
      return false;
  return !is_left_alone(function);
}

bool may_copy_loop(LoopRef loop) {
  return bridge_loop_can_be_copied(loop) && !bridge_loop_has(loop, declares_shared);
}

void mark_unique_code(Pass *pass) {
  LLVMAttributeRef mark = LLVMCreateEnumAttribute(pass->context, attribute_kind("noduplicate"), 0);
  Pass scratch = begin_scratch(pass);
  Map plain = {0}; // The statements that define nothing.
  FOR_EACH_FUNCTION (function, pass->module)
    FOR_EACH_INSTRUCTION (call, function) {
      const char *text = inline_ptx_text(call);
      if (!*text || map_get(&plain, text))
        continue;
      if (read_inline_ptx(scratch.arena, text).defines_names)
        LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, mark);
      else
        set_add(scratch.arena, &plain, text);
    }
  end_scratch(&scratch);
}

bool is_unique_code(LLVMValueRef instruction) {
  LLVMValueRef callee = direct_callee(instruction);
  return (LLVMIsACallInst(instruction) || LLVMIsACallBrInst(instruction)) &&
         (has_attribute(instruction, "noduplicate") ||
          (callee && has_attribute(callee, "noduplicate")));
}

bool holds_unique_code(LLVMValueRef function) {
  FOR_EACH_INSTRUCTION (instruction, function)
    if (is_unique_code(instruction))
      return true;
  return false;
}

bool reserve_clone(Pass *pass, unsigned limit) {
  if (pass->clones >= limit)
    return false;
  pass->clones++;
  return true;
}

LLVMValueRef clone_function(Pass *pass, LLVMValueRef function) {
  return reserve_clone(pass, pass->options.max_clones)
             ? bridge_clone_function(function, CLONE_SUFFIX)
             : NULL;
}

Retyped begin_retyped_clone(LLVMValueRef function, const char *suffix, LLVMTypeRef type) {
  LLVMValueRef old = bridge_clone_function(function, suffix);
  return (Retyped){old, bridge_change_signature(old, type)};
}

LLVMValueRef keep_parameter(Retyped clone, unsigned from, unsigned to) {
  bridge_copy_attributes(clone.old, from + 1, clone.function, to + 1);
  LLVMValueRef parameter = LLVMGetParam(clone.function, to);
  set_name(parameter, name_of(LLVMGetParam(clone.old, from)));
  return parameter;
}

Values finish_retyped_clone(Pass *pass, Retyped clone) {
  bridge_delete_function(pass->analyses, clone.old);
  Values exits = {0};
  FOR_EACH_BLOCK (block, clone.function)
    if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
      PUSH(pass->arena, &exits, LLVMGetBasicBlockTerminator(block));
  return exits;
}

void redirect_calls(LLVMValueRef caller, const Map *clones) {
  FOR_EACH_INSTRUCTION (call, caller) {
    LLVMValueRef clone = direct_callee(call) ? map_get(clones, direct_callee(call)) : NULL;
    if (clone)
      LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1, clone);
  }
}

void delete_superseded(Pass *pass, const ValueSet *functions) {
  Values pending = {0};
  Map deleted = {0};
  FOR_EACH (function, *functions)
    PUSH(pass->arena, &pending, *function);
  while (pending.count) {
    LLVMValueRef function = pending.at[--pending.count];
    if (map_get(&deleted, function) || bridge_is_kernel(function) || !is_disposable(function))
      continue;
    FOR_EACH_INSTRUCTION (call, function)
      if (direct_callee(call))
        PUSH(pass->arena, &pending, direct_callee(call));
    set_add(pass->arena, &deleted, function);
    bridge_delete_function(pass->analyses, function);
  }
}
