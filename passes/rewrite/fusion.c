#include "rewrite/fusion.h"

#include "support/ir.h"

#include <string.h>

static bool is_product(LLVMValueRef value) {
  return opcode_of(value) == LLVMFMul || opcode_of(value) == LLVMFNeg;
}

bool may_be_product(LLVMValueRef value) {
  for (int i = 0; LLVMIsAPHINode(value) && i < LLVMGetNumOperands(value); i++)
    if (is_product(LLVMGetOperand(value, i)))
      return true;
  return is_product(value);
}

static bool may_contract(LLVMValueRef value, LLVMOpcode opcode) {
  return LLVMIsAInstruction(value) && opcode_of(value) == opcode &&
         LLVMGetFastMathFlags(value) & LLVMFastMathAllowContract;
}

static bool fuses_with_operand(LLVMValueRef sum, int operand) {
  return (may_contract(sum, LLVMFAdd) || may_contract(sum, LLVMFSub)) &&
         may_contract(LLVMGetOperand(sum, operand), LLVMFMul) &&
         LLVMGetInstructionParent(LLVMGetOperand(sum, operand)) == LLVMGetInstructionParent(sum);
}

LLVMValueRef fuse_with_product(Pass *pass, LLVMValueRef sum) {
  for (int i = 0; i < 2; i++) {
    if (!fuses_with_operand(sum, i))
      continue;
    LLVMValueRef product = LLVMGetOperand(sum, i);
    LLVMValueRef operands[] = {LLVMGetOperand(product, 0), LLVMGetOperand(product, 1),
                               LLVMGetOperand(sum, 1 - i)};
    if (opcode_of(sum) == LLVMFSub)
      operands[i ? 0 : 2] = LLVMBuildFNeg(pass->builder, operands[i ? 0 : 2], "");
    // Like the pair, it leaves the last word to a back end that fuses nothing.
    LLVMValueRef fused = build_intrinsic(pass, "llvm.fmuladd", operands, 3);
    LLVMSetFastMathFlags(fused, LLVMFastMathAllowContract);
    return fused;
  }
  return sum;
}

// LLVM folds a multiply-add of constants as if denormals were kept.
static bool keeps_denormals(LLVMValueRef function, const char *attribute) {
  const char *mode = string_attribute(function, attribute);
  return !mode || strcmp(mode, "ieee,ieee") == 0;
}

static bool has_one_choice(LLVMValueRef sum) {
  for (int i = 0; i < 2; i++)
    if (fuses_with_operand(sum, i))
      // Under more flags the user has given up exact results, for folds that a call would hinder.
      return !may_be_product(LLVMGetOperand(sum, 1 - i)) &&
             LLVMGetFastMathFlags(sum) == LLVMFastMathAllowContract;
  return false;
}

void settle_fusions(Pass *pass, LLVMValueRef function) {
  if (!keeps_denormals(function, "denormal-fp-math"))
    return;
  bool settles_floats = keeps_denormals(function, "denormal-fp-math-f32");
  Values sums = {0};
  FOR_EACH_INSTRUCTION (instruction, function) {
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(instruction));
    if ((kind == LLVMDoubleTypeKind || (kind == LLVMFloatTypeKind && settles_floats)) &&
        has_one_choice(instruction))
      PUSH(pass->arena, &sums, instruction);
  }
  FOR_EACH (sum, sums) {
    LLVMValueRef product = LLVMGetOperand(*sum, fuses_with_operand(*sum, 1));
    build_before(pass, *sum);
    LLVMReplaceAllUsesWith(*sum, fuse_with_product(pass, *sum));
    LLVMInstructionEraseFromParent(*sum);
    if (!LLVMGetFirstUse(product))
      LLVMInstructionEraseFromParent(product);
  }
  bridge_invalidate(pass->analyses, function);
}
