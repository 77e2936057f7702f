#include "support/rounding.h"

#include "support/inline_ptx.h"
#include "support/ir.h"

#include <string.h>

static bool has_opcode_among(const char *text, const char *const *opcodes) {
  size_t length = strcspn(text, ". ");
  for (; *opcodes; opcodes++)
    if (strlen(*opcodes) == length && starts_with(text, *opcodes))
      return true;
  return false;
}

#define IS_ONE_OF(text, ...) has_opcode_among(text, (const char *const[]){__VA_ARGS__, NULL})

// Blanks may stand before a modifier.
static bool has_modifier(const char *text, const char *const *starts) {
  for (; *text && *text != ';'; text++)
    if (*text == '.' && starts_with_any(text, starts))
      return true;
  return false;
}

unsigned rounding_role(LLVMValueRef value) {
  static const char *const floating[] = {".f16", ".bf16", ".f32", ".f64", NULL};
  static const char *const roundings[] = {".rn", ".rz", ".rm", ".rp", NULL};
  if (LLVMIsAPHINode(value) || LLVMIsASelectInst(value) || LLVMIsACastInst(value) ||
      LLVMIsABinaryOperator(value))
    return ROLE_PASSAGE;
  const char *text = inline_ptx_text(value);
  if (!has_modifier(text, floating))
    return 0;
  if (IS_ONE_OF(text, "neg", "abs", "mov", "selp"))
    return ROLE_PASSAGE;
  if (has_modifier(text, roundings))
    return 0;
  if (IS_ONE_OF(text, "add", "sub"))
    return ROLE_SUM;
  if (IS_ONE_OF(text, "mul"))
    return ROLE_PRODUCT;
  return IS_ONE_OF(text, "div", "sqrt", "rsqrt", "rcp", "lg2", "ex2") ? ROLE_APPROXIMATION : 0;
}

// ptxas may inline a function, and so see through a call.
static bool is_boundary(LLVMValueRef instruction) {
  return LLVMIsAReturnInst(instruction) ||
         (direct_callee(instruction) && !LLVMIsAIntrinsicInst(instruction));
}

static void visit(Pass *pass, Map *reached, Values *pending, LLVMValueRef value) {
  if (set_add(pass->arena, reached, value) && rounding_role(value) == ROLE_PASSAGE)
    PUSH(pass->arena, pending, value);
}

Map flood_from(Pass *pass, LLVMValueRef function, unsigned roles, bool forward) {
  Map reached = {0};
  Values pending = {0};
  FOR_EACH_INSTRUCTION (instruction, function)
    if (rounding_role(instruction) & roles || is_boundary(instruction))
      PUSH(pass->arena, &pending, instruction);
  for (LLVMValueRef argument = LLVMGetFirstParam(function);
       argument && forward && !bridge_is_kernel(function); argument = LLVMGetNextParam(argument))
    PUSH(pass->arena, &pending, argument);
  while (pending.count) {
    LLVMValueRef value = pending.at[--pending.count];
    for (LLVMUseRef use = LLVMGetFirstUse(value); forward && use; use = LLVMGetNextUse(use))
      visit(pass, &reached, &pending, LLVMGetUser(use));
    for (int i = 0; !forward && i < LLVMGetNumOperands(value); i++)
      visit(pass, &reached, &pending, LLVMGetOperand(value, i));
  }
  return reached;
}
