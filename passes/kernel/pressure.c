#include "kernel/pressure.h"

#include "kernel/divergence.h"
#include "kernel/liveness.h"
#include "support/inline_ptx.h"
#include "support/ir.h"

typedef struct {
  Pass *pass;
  Liveness *liveness;
  const Divergence *divergence;
  Map writing_loops;
} Gauge;

// Where nothing writes, as in a search, ptxas may put off each load until its use.
static bool may_sink(const Gauge *gauge, LLVMValueRef value) {
  LoopRef loop = LLVMIsALoadInst(value)
                     ? bridge_loop_of(gauge->pass->analyses, LLVMGetInstructionParent(value))
                     : NULL;
  return loop && !map_get(&gauge->writing_loops, loop);
}

static void note_write(Gauge *gauge, LLVMBasicBlockRef block) {
  LoopRef loop = bridge_loop_of(gauge->pass->analyses, block);
  while (loop && set_add(gauge->pass->arena, &gauge->writing_loops, loop))
    loop = bridge_loop_parent(loop);
}

// The back end may sink or repeat arithmetic, keep one value for the warp, or pair narrow values.
static double sure_words(const Gauge *gauge, LLVMValueRef value) {
  if (!may_diverge(gauge->divergence, value) || !held_words(gauge->liveness, value) ||
      may_sink(gauge, value))
    return 0;
  bool is_narrow = LLVMSizeOfTypeInBits(gauge->pass->layout, LLVMTypeOf(value)) < 32;
  bool is_arithmetic =
      LLVMIsAGetElementPtrInst(value) || LLVMIsACastInst(value) || LLVMIsABinaryOperator(value);
  return held_words(gauge->liveness, value) * (is_narrow ? 0.5 : 1) * (is_arithmetic ? 0.5 : 1);
}

static bool is_routine_for_doubles(LLVMValueRef instruction) {
  if (IS_PTX_OF(instruction, "div.rn.f64", "rcp.rn.f64", "sqrt.rn.f64"))
    return true;
  return LLVMGetTypeKind(LLVMTypeOf(instruction)) == LLVMDoubleTypeKind &&
         (opcode_of(instruction) == LLVMFDiv || calls_intrinsic(instruction, "llvm.sqrt") ||
          calls_intrinsic(instruction, "llvm.nvvm.sqrt") ||
          calls_intrinsic(instruction, "llvm.nvvm.div"));
}

// ptxas overlaps the divisions of several iterations, and each takes a handful of registers.
static bool divides_in_each_iteration(Pass *pass, LLVMValueRef instruction) {
  if (opcode_of(instruction) == LLVMFDiv
          ? LLVMGetFastMathFlags(instruction) & LLVMFastMathApproxFunc
          : !IS_PTX_OF(instruction, "div.r", "rcp.r"))
    return false;
  LoopRef loop = bridge_loop_of(pass->analyses, LLVMGetInstructionParent(instruction));
  return loop && runs_every_iteration(pass, loop, instruction);
}

// `live` maps a value to the block in whose backward walk it is live.
static void walk_block(Gauge *gauge, LLVMBasicBlockRef block, Map *live, Pressure *pressure) {
  int words = 0;
  double sure = 0;
  FOR_EACH (value, *live_out(gauge->liveness, block)) {
    map_put(gauge->pass->arena, live, *value, block);
    words += held_words(gauge->liveness, *value);
    sure += sure_words(gauge, *value);
  }
  pressure->carried = MAX(pressure->carried, words);
  pressure->least = MAX(pressure->least, (int)sure);
  if (bridge_loop_of(gauge->pass->analyses, block))
    pressure->in_loops = MAX(pressure->in_loops, words);
  for (LLVMValueRef user = LLVMGetLastInstruction(block); user && !LLVMIsAPHINode(user);
       user = LLVMGetPreviousInstruction(user)) {
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(user);
    if (location && LLVMDILocationGetLine(location) &&
        (words > pressure->in_order || !pressure->peak))
      pressure->peak = location;
    pressure->in_order = MAX(pressure->in_order, words);
    pressure->divides |=
        is_routine_for_doubles(user) || divides_in_each_iteration(gauge->pass, user);
    if (map_get(live, user) == block)
      words -= held_words(gauge->liveness, user);
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
      LLVMValueRef value = holder_of(LLVMGetOperand(user, i));
      if (!is_free(gauge->liveness, value) && map_get(live, value) != block) {
        map_put(gauge->pass->arena, live, value, block);
        words += held_words(gauge->liveness, value);
      }
    }
  }
}

static Pressure walk_function(Pass *pass, LLVMValueRef function) {
  Gauge gauge = {pass, find_liveness(pass, function), find_divergence(pass, function), {0}};
  Blocks order = blocks_in_order(pass, function);
  FOR_EACH (block, order)
    FOR_EACH_IN_BLOCK (instruction, *block)
      if (LLVMIsAStoreInst(instruction) || is_bulk_access(instruction))
        note_write(&gauge, *block);
  Pressure pressure = {0};
  Map live = {0};
  FOR_EACH (block, order)
    walk_block(&gauge, *block, &live, &pressure);
  return pressure;
}

Pressure measure_pressure(Pass *pass, LLVMValueRef function) {
  Pass scratch = begin_scratch(pass);
  Pressure pressure = walk_function(&scratch, function);
  end_scratch(&scratch);
  return pressure;
}

static Pressure most_of(Pressure one, Pressure other) {
  return (Pressure){.least = MAX(one.least, other.least),
                    .carried = MAX(one.carried, other.carried),
                    .in_loops = MAX(one.in_loops, other.in_loops),
                    .in_order = MAX(one.in_order, other.in_order),
                    .peak = one.in_order >= other.in_order ? one.peak : other.peak,
                    .divides = one.divides || other.divides};
}

static Pressure measure_group(Pass *pass, const Map *measured, const CallGroup *group) {
  Pressure most = {0};
  FOR_EACH (function, group->functions)
    most = most_of(most, measure_pressure(pass, *function));
  FOR_EACH (callee, group->callees)
    most = most_of(most, *(const Pressure *)map_get(measured, *callee));
  return most;
}

Pressure pressure_with_callees(Pass *pass, Pressures *pressures, LLVMValueRef function) {
  CallGroup *root = group_of(pressures->groups, function);
  Groups groups = reached_groups(pass->arena, root, &pressures->by_group);
  FOR_EACH (group, groups) {
    Pressure *pressure = NEW(pass->arena, Pressure, 1);
    *pressure = measure_group(pass, &pressures->by_group, *group);
    map_put(pass->arena, &pressures->by_group, *group, pressure);
  }
  return *(const Pressure *)map_get(&pressures->by_group, root);
}
