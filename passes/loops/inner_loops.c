// How far its innermost loops are unrolled sets both the registers that a kernel takes and the
// loads that it has in flight. No model finds the best factor, so only a plan names one.
#include "loops/loops.h"

#include "support/clone.h"
#include "support/ir.h"
#include "support/remark.h"
#include "support/rounding.h"

// Longer bodies gain no more overlap, and miss the instruction cache.
enum { MAX_UNROLLED_INSTRUCTIONS = 1200 };

// The headers of the loops that hold no other, and on which the source has no say.
static Blocks find_inner_loops(Pass *pass, LLVMValueRef function) {
  Map outer = {0};
  FOR_EACH_BLOCK (block, function) {
    LoopRef loop = bridge_loop_of(pass->analyses, block);
    if (loop && bridge_loop_parent(loop))
      set_add(pass->arena, &outer, bridge_loop_parent(loop));
  }
  Blocks headers = {0};
  FOR_EACH_BLOCK (block, function) {
    LoopRef loop = bridge_loop_of(pass->analyses, block);
    if (loop && bridge_loop_header(loop) == block && !map_get(&outer, loop) &&
        !bridge_loop_has_unroll_hint(loop))
      PUSH(pass->arena, &headers, block);
  }
  return headers;
}

// Whether one iteration hands the next a product with no stated rounding. ptxas fuses it only
// within a body, so another factor would round otherwise.
static bool carries_product(Pass *pass, LoopRef loop) {
  Values pending = {0};
  Map seen = {0};
  FOR_EACH_IN_BLOCK (phi, bridge_loop_header(loop))
    if (LLVMIsAPHINode(phi))
      PUSH(pass->arena, &pending, phi);
  while (pending.count) {
    LLVMValueRef value = pending.at[--pending.count];
    if (!LLVMIsAInstruction(value) || !set_add(pass->arena, &seen, value) ||
        !bridge_loop_contains(loop, LLVMGetInstructionParent(value)))
      continue;
    unsigned role = rounding_role(value);
    if (role & (ROLE_PRODUCT | ROLE_APPROXIMATION))
      return true;
    for (int i = 0; role == ROLE_PASSAGE && i < LLVMGetNumOperands(value); i++)
      PUSH(pass->arena, &pending, LLVMGetOperand(value, i));
  }
  return false;
}

// The largest factor up to `asked` that the loop can take; 0 for none.
static unsigned factor_for(Pass *pass, LoopRef loop, unsigned asked, size_t room) {
  size_t size = bridge_loop_instructions(loop);
  unsigned trips = bridge_loop_trips(pass->analyses, loop);
  // Lanes that met at one copy of such a call would be split between the loop and its remainder.
  bool allows_remainder = !bridge_loop_is_convergent(loop);
  if (!(allows_remainder || trips) || !may_copy_loop(loop) || carries_product(pass, loop))
    return 0;
  for (unsigned factor = asked; factor > 1; factor /= 2)
    if (size * factor <= MIN(room, MAX_UNROLLED_INSTRUCTIONS) &&
        (allows_remainder || trips % factor == 0))
      return factor;
  return asked == 1;
}

typedef struct {
  LLVMBasicBlockRef header;
  unsigned factor;
} Unrolling;

bool unroll_inner_loops(Pass *pass, LLVMValueRef function, unsigned factor) {
  bridge_invalidate(pass->analyses, function);
  VECTOR(Unrolling) unrollings = {0};
  size_t room = (size_t)pass->options.unroll_budget;
  Blocks headers = find_inner_loops(pass, function);
  FOR_EACH (header, headers) {
    LoopRef loop = bridge_loop_of(pass->analyses, *header);
    unsigned own = factor_for(pass, loop, factor, room);
    room -= own > 1 ? bridge_loop_instructions(loop) * own : 0;
    if (own)
      PUSH(pass->arena, &unrollings, {*header, own});
  }
  if (!unrollings.count)
    return false;
  if (factor > 1)
    bridge_run_passes(pass->analyses, function, "loop-simplify,lcssa");
  FOR_EACH (each, unrollings) {
    LoopRef loop = bridge_loop_of(pass->analyses, each->header);
    LLVMMetadataRef place = LLVMInstructionGetDebugLoc(LLVMGetBasicBlockTerminator(each->header));
    if (loop && bridge_loop_unroll_for_good(pass->analyses, loop, each->factor))
      remark_changed(pass, function, place, "planned-unroll",
                     each->factor == 1
                         ? "a loop is kept from being unrolled"
                         : format_text(pass->arena, "a loop is unrolled %u times", each->factor));
  }
  bridge_invalidate(pass->analyses, function);
  return true;
}
