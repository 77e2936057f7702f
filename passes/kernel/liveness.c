#include "kernel/liveness.h"

#include "support/ir.h"

typedef struct BlockState {
  VECTOR(struct BlockState *) predecessors;
  Values live_out;
  LLVMValueRef entered_by, left_by; // The last value that was found live there.
} BlockState;

struct Liveness {
  Pass *pass;
  Map blocks;
  Map recomputed;
  VECTOR(BlockState *) pending;
};

bool is_free(const Liveness *liveness, LLVMValueRef value) {
  if (LLVMIsAArgument(value))
    return map_get(&liveness->recomputed, value) != NULL;
  return !LLVMIsAInstruction(value) || map_get(&liveness->recomputed, value);
}

static bool is_recomputed(const Liveness *liveness, LLVMValueRef instruction) {
  if (LLVMIsAAllocaInst(instruction) || calls_intrinsic(instruction, "llvm.nvvm.read.ptx.sreg."))
    return true;
  bool reads_constant = false;
  if (LLVMIsALoadInst(instruction)) {
    LLVMValueRef base = base_pointer(LLVMGetOperand(instruction, 0));
    reads_constant = space_of(base) == SPACE_CONSTANT ||
                     (LLVMIsAArgument(base) && byval_type(base) && is_free(liveness, base));
  }
  if (!reads_constant && !LLVMIsABinaryOperator(instruction) && !LLVMIsACastInst(instruction) &&
      !LLVMIsAGetElementPtrInst(instruction) && !LLVMIsAFreezeInst(instruction))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    if (!is_free(liveness, LLVMGetOperand(instruction, i)))
      return false;
  return true;
}

LLVMValueRef holder_of(LLVMValueRef value) {
  enum { MAX_STEPS = 8 };
  for (int step = 0; step < MAX_STEPS && LLVMIsAInstruction(value); step++) {
    LLVMOpcode opcode = opcode_of(value);
    bool shares = opcode == LLVMBitCast || opcode == LLVMAddrSpaceCast || opcode == LLVMFreeze ||
                  opcode == LLVMZExt || opcode == LLVMSExt || opcode == LLVMGetElementPtr;
    for (int i = 1; shares && i < LLVMGetNumOperands(value); i++)
      shares = LLVMIsAConstant(LLVMGetOperand(value, i));
    if (!shares)
      break;
    value = LLVMGetOperand(value, 0);
  }
  return value;
}

int held_words(const Liveness *liveness, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (is_free(liveness, value) || !LLVMTypeIsSized(type))
    return 0;
  if (is_pointer(value)) {
    LLVMValueRef base = base_pointer(value);
    if (LLVMIsAAllocaInst(base) || space_of(base) > SPACE_GLOBAL)
      return 1;
  }
  uint64_t bits = LLVMSizeOfTypeInBits(liveness->pass->layout, type);
  return bits == 1 ? 0 : (int)MIN((bits + 31) / 32, 4096);
}

static void leave(Liveness *liveness, BlockState *block, LLVMValueRef value) {
  if (block->left_by == value)
    return;
  block->left_by = value;
  PUSH(liveness->pass->arena, &block->live_out, value);
  PUSH(liveness->pass->arena, &liveness->pending, block);
}

typedef struct {
  BlockState *block;
  bool at_end;
} UseSite;

typedef VECTOR(UseSite) UseSites;

static void extend(Liveness *liveness, LLVMValueRef value, const UseSites *sites) {
  LLVMBasicBlockRef start = LLVMIsAArgument(value) ? LLVMGetEntryBasicBlock(function_of(value))
                                                   : LLVMGetInstructionParent(value);
  const BlockState *home = map_get(&liveness->blocks, start);
  FOR_EACH (site, *sites)
    if (site->at_end)
      leave(liveness, site->block, value);
    else
      PUSH(liveness->pass->arena, &liveness->pending, site->block);
  while (liveness->pending.count) {
    BlockState *block = liveness->pending.at[--liveness->pending.count];
    if (block == home || block->entered_by == value)
      continue;
    block->entered_by = value;
    FOR_EACH (predecessor, block->predecessors)
      leave(liveness, *predecessor, value);
  }
}

static void find_live_outs(Liveness *liveness, const Blocks *order) {
  Arena *arena = liveness->pass->arena;
  Values values = {0};
  Map sites = {0};
  FOR_EACH (block, *order)
    FOR_EACH_IN_BLOCK (user, *block)
      for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef value = holder_of(LLVMGetOperand(user, i));
        bool at_end = LLVMIsAPHINode(user);
        BlockState *state =
            map_get(&liveness->blocks, at_end ? LLVMGetIncomingBlock(user, i) : *block);
        if (!state || !held_words(liveness, value) ||
            (!at_end && LLVMIsAInstruction(value) && LLVMGetInstructionParent(value) == *block))
          continue;
        if (!map_get(&sites, value)) {
          map_put(arena, &sites, value, NEW(arena, UseSites, 1));
          PUSH(arena, &values, value);
        }
        UseSites *own = map_get(&sites, value);
        PUSH(arena, own, {state, at_end});
      }
  FOR_EACH (value, values)
    extend(liveness, *value, map_get(&sites, *value));
}

Liveness *find_liveness(Pass *pass, LLVMValueRef function) {
  Liveness *liveness = NEW(pass->arena, Liveness, 1);
  liveness->pass = pass;
  Blocks order = blocks_in_order(pass, function);
  for (unsigned i = 0; bridge_is_kernel(function) && i < LLVMCountParams(function); i++)
    set_add(pass->arena, &liveness->recomputed, LLVMGetParam(function, i));
  FOR_EACH (block, order) {
    map_put(pass->arena, &liveness->blocks, *block, NEW(pass->arena, BlockState, 1));
    FOR_EACH_IN_BLOCK (instruction, *block)
      if (is_recomputed(liveness, instruction))
        set_add(pass->arena, &liveness->recomputed, instruction);
  }
  FOR_EACH (block, order) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(*block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
      BlockState *next = map_get(&liveness->blocks, LLVMGetSuccessor(branch, i));
      PUSH(pass->arena, &next->predecessors, map_get(&liveness->blocks, *block));
    }
  }
  find_live_outs(liveness, &order);
  return liveness;
}

const Values *live_out(const Liveness *liveness, LLVMBasicBlockRef block) {
  return &((const BlockState *)map_get(&liveness->blocks, block))->live_out;
}
