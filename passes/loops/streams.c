// Once its arrays are on the chip, a kernel mostly waits for global memory, and often with fewer
// warps than before. LLVM's NVPTX defaults then leave bandwidth unused in two ways.
#include "loops/loops.h"

#include "support/inline_ptx.h"
#include "support/ir.h"
#include "support/remark.h"
#include "support/tags.h"
#include "support/wide_copy.h"

enum {
  UNROLLED_ANYWAY_INSTRUCTIONS = 18, // LLVM's threshold for NVPTX holds four of these.
  OVERLAP_ITERATIONS = 4,            // Of a loop that streams from global memory,
  MAX_OVERLAP_INSTRUCTIONS = 64      // if its body is no larger.
};

static bool is_small_plain_loop(Pass *pass, LLVMBasicBlockRef block) {
  LoopRef loop = bridge_loop_of(pass->analyses, block);
  if (!loop || bridge_loop_header(loop) != block || bridge_loop_latch(loop) != block ||
      bridge_loop_instructions(loop) > MAX_OVERLAP_INSTRUCTIONS ||
      bridge_loop_has_unroll_hint(loop))
    return false;
  FOR_EACH_IN_BLOCK (instruction, block)
    if (LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction) ||
        (LLVMIsACallInst(instruction) && !is_arithmetic_ptx(instruction) &&
         !(direct_callee(instruction) &&
           has_attribute(direct_callee(instruction), "speculatable"))))
      return false;
  return true;
}

// It loads from global memory at a steady stride and writes none of it, so the loads of several
// iterations can start together. LLVM and ptxas unroll it by themselves unless its count takes a
// division, as that of a grid-stride loop does, or is too small for their main loop ever to run.
static bool is_stream(Pass *pass, LoopRef loop) {
  bool streams = false;
  FOR_EACH_IN_BLOCK (instruction, bridge_loop_header(loop)) {
    LLVMValueRef pointer = accessed_pointer(instruction);
    if (!pointer || space_of(base_pointer(pointer)) > SPACE_GLOBAL)
      continue;
    if (LLVMIsAStoreInst(instruction) || LLVMIsAAllocaInst(base_pointer(pointer)))
      return false;
    streams |= bridge_loop_advances(pass->analyses, loop, pointer);
  }
  unsigned most_trips = bridge_loop_max_trips(pass->analyses, loop);
  return streams && (bridge_loop_count(pass->analyses, loop) == COUNT_BY_DIVISION ||
                     (most_trips && most_trips <= OVERLAP_ITERATIONS));
}

// A slice's addresses may have taken it past the size up to which it was unrolled before. In a
// kernel from PTX that has happened once already, and only a wait for global memory pays for more.
static bool has_outgrown_unrolling(Pass *pass, LoopRef loop) {
  if (bridge_loop_instructions(loop) <= UNROLLED_ANYWAY_INSTRUCTIONS ||
      bridge_loop_count(pass->analyses, loop) != COUNT_PLAIN)
    return false;
  bool reads_slab = false;
  bool may_pay = !bridge_ptx_source(pass->analyses);
  FOR_EACH_IN_BLOCK (instruction, bridge_loop_header(loop))
    if (LLVMIsALoadInst(instruction)) {
      reads_slab |= starts_with(name_of(base_pointer(accessed_pointer(instruction))), SLAB_NAME);
      may_pay |= space_of(accessed_pointer(instruction)) == SPACE_GLOBAL;
    }
  return reads_slab && may_pay;
}

void widen_streams(Pass *pass, LLVMValueRef function) {
  widen_copies(pass, function, false);
  bridge_invalidate(pass->analyses, function);
  FOR_EACH_BLOCK (block, function) {
    LoopRef loop = bridge_loop_of(pass->analyses, block);
    if (!is_small_plain_loop(pass, block) ||
        !(is_stream(pass, loop) || has_outgrown_unrolling(pass, loop)))
      continue;
    bridge_loop_hint_unroll(loop, OVERLAP_ITERATIONS);
    remark_changed(pass, function, LLVMInstructionGetDebugLoc(LLVMGetBasicBlockTerminator(block)),
                   "overlap", "a loop is marked for unrolling, so that its loads overlap");
  }
}
