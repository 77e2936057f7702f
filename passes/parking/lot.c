// A parked value is stored where it is made, and loaded again for each cluster of its uses. The lot
// thus always has the value's latest instance, which is the one that any use means.
#include "parking/parking.h"
#include "support/ir.h"
#include "support/tags.h"

typedef struct {
  Pass *pass;
  LLVMValueRef lot;
  Map bays;     // By value.
  Map handings; // By the block that they leave.
} Parking;

// A phi's use of a parked value.
typedef struct {
  LLVMValueRef phi;
  unsigned operand;
} Handing;

typedef VECTOR(Handing) Handings;

typedef struct {
  int64_t offset;
  // The value or its last load, while that is near.
  LLVMValueRef at_hand;
  int last_used;
} Bay;

static void align(Pass *pass, LLVMValueRef access) {
  LLVMSetAlignment(access, (unsigned)store_bytes(pass, accessed_type(access)));
}

static LLVMValueRef build_bay(const Parking *parking, const Bay *bay) {
  return build_byte_offset(parking->pass, parking->lot, constant_i32(parking->pass, bay->offset));
}

// `place` is the number of `site` in its block.
static LLVMValueRef fetch(const Parking *parking, LLVMValueRef value, LLVMValueRef site,
                          int place) {
  Pass *pass = parking->pass;
  Bay *bay = map_get(&parking->bays, value);
  if (!bay->at_hand || LLVMGetInstructionParent(bay->at_hand) != LLVMGetInstructionParent(site) ||
      place - bay->last_used > CLUSTER_INSTRUCTIONS) {
    build_before(pass, site);
    bay->at_hand = LLVMBuildLoad2(pass->builder, LLVMTypeOf(value), build_bay(parking, bay), "");
    align(pass, bay->at_hand);
  }
  bay->last_used = place;
  return bay->at_hand;
}

static void note_handings(Parking *parking, LLVMValueRef phi) {
  Arena *arena = parking->pass->arena;
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
    if (!map_get(&parking->bays, LLVMGetOperand(phi, i)))
      continue;
    if (!map_get(&parking->handings, block))
      map_put(arena, &parking->handings, block, NEW(arena, Handings, 1));
    Handings *own = map_get(&parking->handings, block);
    PUSH(arena, own, {phi, i});
  }
}

static void fetch_for_phis(const Parking *parking, LLVMValueRef branch, int place) {
  const Handings *handings = map_get(&parking->handings, LLVMGetInstructionParent(branch));
  if (handings)
    FOR_EACH (each, *handings)
      LLVMSetOperand(each->phi, each->operand,
                     fetch(parking, LLVMGetOperand(each->phi, each->operand), branch, place));
}

static void fetch_in_block(const Parking *parking, LLVMBasicBlockRef block) {
  int place = 0;
  FOR_EACH_IN_BLOCK (user, block) {
    // Were they counted, -g would change the code.
    if (calls_intrinsic(user, "llvm.dbg."))
      continue;
    place++;
    for (int i = 0; !LLVMIsAPHINode(user) && i < LLVMGetNumOperands(user); i++)
      if (map_get(&parking->bays, LLVMGetOperand(user, i)))
        LLVMSetOperand(user, i, fetch(parking, LLVMGetOperand(user, i), user, place));
    Bay *own = map_get(&parking->bays, user);
    if (own)
      *own = (Bay){own->offset, user, place};
  }
  fetch_for_phis(parking, LLVMGetBasicBlockTerminator(block), place);
}

static void store_after(const Parking *parking, LLVMValueRef value) {
  Pass *pass = parking->pass;
  LLVMValueRef next = LLVMGetNextInstruction(value);
  while (LLVMIsAPHINode(next))
    next = LLVMGetNextInstruction(next);
  build_before(pass, next);
  LLVMValueRef bay = build_bay(parking, map_get(&parking->bays, value));
  align(pass, LLVMBuildStore(pass->builder, value, bay));
}

void park_values(Pass *pass, LLVMValueRef function, const Values *values) {
  Parking parking = {.pass = pass};
  int64_t bytes = 0;
  // The wider ones come first, so that all are aligned.
  for (int64_t size = 8; size >= 4; size /= 2)
    FOR_EACH (value, *values)
      if (store_bytes(pass, LLVMTypeOf(*value)) == size) {
        Bay *bay = NEW(pass->arena, Bay, 1);
        bay->offset = bytes;
        bytes += size;
        map_put(pass->arena, &parking.bays, *value, bay);
      }
  LLVMTypeRef type = LLVMArrayType2(integer_type(pass, 8), (uint64_t)bytes);
  parking.lot = build_alloca(pass, function, type, 8, "lot");
  set_tag(pass, parking.lot, TAG_PLACE, "shared");
  set_tag(pass, parking.lot, TAG_LOT, "parked");
  FOR_EACH_INSTRUCTION (phi, function)
    if (LLVMIsAPHINode(phi))
      note_handings(&parking, phi);
  FOR_EACH_BLOCK (block, function)
    fetch_in_block(&parking, block);
  FOR_EACH (value, *values)
    store_after(&parking, *value);
  bridge_invalidate(pass->analyses, function);
}

bool release_lot(Pass *pass, LLVMValueRef function) {
  FOR_EACH_IN_BLOCK (alloca, LLVMGetEntryBasicBlock(function))
    if (LLVMIsAAllocaInst(alloca) && get_tag(pass, alloca, TAG_LOT)) {
      set_tag(pass, alloca, TAG_FALLBACK, NULL);
      set_tag(pass, alloca, TAG_PLACE, "registers");
      return true;
    }
  return false;
}
