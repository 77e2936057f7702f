#include "kernel/divergence.h"
#include "parking/parking.h"
#include "support/inline_ptx.h"
#include "support/ir.h"
#include "support/rounding.h"

// Lifted PTX has one instruction to a statement, and a user's may have any number.
static bool may_end_in_product(Pass *pass, LLVMValueRef instruction) {
  static const char *const products[] = {"mul.", "approx", "div.full", NULL};
  if (*inline_ptx_text(instruction) && bridge_ptx_source(pass->analyses))
    return rounding_role(instruction) & (ROLE_PRODUCT | ROLE_APPROXIMATION);
  // ptxas may inline a function.
  return opcode_of(instruction) == LLVMFMul || opcode_of(instruction) == LLVMFDiv ||
         call_mentions(instruction, products) ||
         (direct_callee(instruction) && !LLVMIsAIntrinsicInst(instruction));
}

static bool passes_product_on(LLVMValueRef instruction) {
  switch (opcode_of(instruction)) {
  case LLVMFAdd:
  case LLVMFSub:
  case LLVMFPToSI:
  case LLVMFPToUI:
    return false;
  case LLVMFNeg:
  case LLVMFreeze:
  case LLVMExtractElement:
  case LLVMInsertElement:
  case LLVMShuffleVector:
  case LLVMExtractValue:
  case LLVMInsertValue:
    return true;
  default:
    return rounding_role(instruction) == ROLE_PASSAGE;
  }
}

// Through memory, these could no longer be fused with a sum, and so would round otherwise.
static Map find_products(Pass *pass, LLVMValueRef function) {
  Map products = {0};
  Values pending = {0};
  FOR_EACH_INSTRUCTION (instruction, function)
    if (may_end_in_product(pass, instruction))
      PUSH(pass->arena, &pending, instruction);
  while (pending.count) {
    LLVMValueRef value = pending.at[--pending.count];
    if (set_add(pass->arena, &products, value))
      FOR_EACH_USE (use, value)
        if (passes_product_on(LLVMGetUser(use)))
          PUSH(pass->arena, &pending, LLVMGetUser(use));
  }
  return products;
}

// Through memory, these would lose the ranges by which arrays are split and loops unrolled.
static Map find_indices(Pass *pass, LLVMValueRef function) {
  Map indices = {0};
  Values pending = {0};
  FOR_EACH_INSTRUCTION (instruction, function)
    if (LLVMIsAGetElementPtrInst(instruction) && LLVMIsAAllocaInst(base_pointer(instruction)))
      PUSH(pass->arena, &pending, instruction);
  while (pending.count) {
    LLVMValueRef value = pending.at[--pending.count];
    if (!LLVMIsAInstruction(value) || !set_add(pass->arena, &indices, value) ||
        LLVMIsALoadInst(value))
      continue;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
      PUSH(pass->arena, &pending, LLVMGetOperand(value, i));
  }
  return indices;
}

// A pointer of another space would lose what LLVM knows of its origin.
static bool has_plain_type(Pass *pass, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (is_pointer(value))
    return space_of(value) == SPACE_GLOBAL;
  return type == integer_type(pass, 32) || type == integer_type(pass, 64) ||
         LLVMGetTypeKind(type) == LLVMFloatTypeKind || LLVMGetTypeKind(type) == LLVMDoubleTypeKind;
}

Map find_parkable(Pass *pass, LLVMValueRef function) {
  // These write their registers some time later, and nothing may touch them meanwhile.
  static const char *const deferred[] = {"wgmma", "tcgen05", NULL};
  const Divergence *divergence = find_divergence(pass, function);
  Map products = find_products(pass, function);
  Map indices = find_indices(pass, function);
  Map parkable = {0};
  FOR_EACH_INSTRUCTION (value, function) {
    if (call_mentions(value, deferred))
      return (Map){0};
    // ptxas can keep one value for a whole warp.
    if (!LLVMIsATerminatorInst(value) && has_plain_type(pass, value) &&
        may_diverge(divergence, value) && !map_get(&products, value) && !map_get(&indices, value))
      set_add(pass->arena, &parkable, value);
  }
  return parkable;
}
