#include "promote/digest.h"

#include "support/ir.h"

static void add_instruction(Arena *arena, Digest *digest, LLVMValueRef instruction) {
  LLVMOpcode opcode = opcode_of(instruction);
  switch (opcode) {
  case LLVMCall:
  case LLVMInvoke:
  case LLVMCallBr:
    if (calls_intrinsic(instruction, "llvm.dbg."))
      return;
    PUSH(arena, &digest->calls, instruction);
    break;
  case LLVMLoad:
    if (LLVMGetVolatile(instruction) || LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic)
      PUSH(arena, &digest->signals, instruction);
    break;
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
  case LLVMFence:
    PUSH(arena, &digest->signals, instruction);
    break;
  case LLVMAlloca:
    digest->has_alloca = digest->uses_memory = true;
    break;
  case LLVMExtractElement:
  case LLVMInsertElement:
    digest->uses_memory = true;
    break;
  default:
    break;
  }
  digest->fingerprint = mix_fingerprint(digest->fingerprint, opcode);
  for (int i = 0, count = LLVMGetNumOperands(instruction); i < count; i++)
    if (may_name_variable(LLVMGetOperand(instruction, i)))
      PUSH(arena, &digest->constants, LLVMGetOperand(instruction, i));
}

bool may_name_variable(LLVMValueRef value) {
  return LLVMIsAConstant(value) && !LLVMIsAFunction(value) &&
         (LLVMGetNumOperands(value) || LLVMIsAGlobalVariable(value));
}

const Digest *digest_of(Digests *digests, LLVMValueRef function) {
  Digest *digest = map_get(&digests->by_function, function);
  if (digest)
    return digest;
  digest = NEW(digests->arena, Digest, 1);
  map_put(digests->arena, &digests->by_function, function, digest);
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    digest->uses_memory |= byval_type(LLVMGetParam(function, i)) != NULL;
  FOR_EACH_INSTRUCTION (instruction, function)
    add_instruction(digests->arena, digest, instruction);
  return digest;
}
