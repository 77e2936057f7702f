// Once its arrays are on the chip, a kernel mostly waits for global memory, and often with fewer
// warps than before. LLVM's NVPTX defaults then leave bandwidth unused in two ways.
#include "promote/streams.h"

#include "promote/constants.h"
#include "remark.h"
#include "support/ir.h"

enum { VECTOR_BYTES = 16, MAX_VECTORS = 4 };

static bool is_vector_copy(LLVMValueRef call) {
  int64_t bytes = 0;
  return is_bulk_access(call) && !LLVMIsAMemSetInst(call) && LLVMIsNull(LLVMGetOperand(call, 3)) &&
         constant_integer(LLVMGetOperand(call, 2), &bytes) && bytes > 0 &&
         bytes % VECTOR_BYTES == 0 && bytes / VECTOR_BYTES <= MAX_VECTORS &&
         pointer_alignment(call, 0) >= VECTOR_BYTES && pointer_alignment(call, 1) >= VECTOR_BYTES;
}

// The back end copies eight bytes at a time, whatever the alignment.
static void copy_by_vectors(Pass *pass, LLVMValueRef call) {
  LLVMTypeRef type = LLVMVectorType(integer_type(pass, 32), VECTOR_BYTES / 4);
  int64_t count = LLVMConstIntGetSExtValue(LLVMGetOperand(call, 2)) / VECTOR_BYTES;
  LLVMValueRef values[MAX_VECTORS];
  build_before(pass, call);
  for (int64_t i = 0; i < count; i++) {
    LLVMValueRef from =
        build_byte_offset(pass, LLVMGetOperand(call, 1), constant_i32(pass, i * VECTOR_BYTES));
    values[i] = LLVMBuildLoad2(pass->builder, type, from, "");
    LLVMSetAlignment(values[i], VECTOR_BYTES);
  }
  for (int64_t i = 0; i < count; i++) {
    LLVMValueRef to =
        build_byte_offset(pass, LLVMGetOperand(call, 0), constant_i32(pass, i * VECTOR_BYTES));
    LLVMSetAlignment(LLVMBuildStore(pass->builder, values[i], to), VECTOR_BYTES);
  }
  LLVMInstructionEraseFromParent(call);
}

// A small loop of one block that loads from global memory at a steady stride and writes none of
// it, so that the loads of several iterations can start together. LLVM and ptxas unroll it by
// themselves unless its count takes a division, as that of a grid-stride loop does.
static bool is_stream(Pass *pass, LLVMBasicBlockRef block) {
  LoopRef loop = bridge_loop_of(pass->analyses, block);
  if (!loop || bridge_loop_header(loop) != block || bridge_loop_latch(loop) != block ||
      bridge_loop_instructions(loop) > MAX_OVERLAP_INSTRUCTIONS ||
      bridge_loop_has_unroll_hint(loop) || !bridge_loop_count_divides(pass->analyses, loop))
    return false;
  bool streams = false;
  FOR_EACH_IN_BLOCK (instruction, block) {
    if (LLVMIsACallInst(instruction) &&
        !(direct_callee(instruction) && has_attribute(direct_callee(instruction), "speculatable")))
      return false;
    if (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction))
      return false;
    if (!accessed_type(instruction))
      continue;
    LLVMValueRef pointer = LLVMGetOperand(instruction, LLVMIsAStoreInst(instruction) ? 1 : 0);
    if (space_of(base_pointer(pointer)) > SPACE_GLOBAL)
      continue;
    if (LLVMIsAStoreInst(instruction) || LLVMIsAAllocaInst(base_pointer(pointer)))
      return false;
    streams |= bridge_loop_advances(pass->analyses, loop, pointer);
  }
  return streams;
}

void widen_streams(Pass *pass, LLVMValueRef function) {
  Values copies = {0};
  FOR_EACH_INSTRUCTION (instruction, function)
    if (is_vector_copy(instruction))
      PUSH(pass->arena, &copies, instruction);
  FOR_EACH (copy, copies)
    copy_by_vectors(pass, *copy);
  bridge_invalidate(pass->analyses, function);
  FOR_EACH_BLOCK (block, function)
    if (is_stream(pass, block)) {
      bridge_loop_hint_unroll(bridge_loop_of(pass->analyses, block), OVERLAP_ITERATIONS);
      remark_changed(pass, function, LLVMInstructionGetDebugLoc(LLVMGetBasicBlockTerminator(block)),
                     "overlap", "a loop that streams from global memory is marked for unrolling");
    }
}
