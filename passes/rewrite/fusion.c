#include "rewrite/fusion.h"

#include "support/ir.h"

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
    return build_intrinsic(pass, "llvm.fma", operands, 3);
  }
  return sum;
}

// Under other flags the user has given up exact results, for folds that a call would hinder.
static bool is_settled(LLVMValueRef sum) {
  LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(sum));
  return (kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind) &&
         fuses_with_operand(sum, 0) != fuses_with_operand(sum, 1) &&
         LLVMGetFastMathFlags(sum) == LLVMFastMathAllowContract;
}

void settle_fusions(Pass *pass, LLVMValueRef function) {
  Values sums = {0};
  FOR_EACH_INSTRUCTION (instruction, function)
    if (is_settled(instruction))
      PUSH(pass->arena, &sums, instruction);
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
