#include "object/resolve.h"

#include "object/address.h"
#include "support/clone.h"
#include "support/ir.h"

#include <stdlib.h>

enum { MAX_TRACED_VALUES = 96 };

typedef struct {
  LLVMValueRef value;
  unsigned period; // Only the value modulo this matters; 0 where all of it does.
} Need;

typedef struct {
  Pass *pass;
  VECTOR(Need) needs;
  VECTOR(LoopPlan) loops;
} Trace;

static LoopRef loop_headed_by(Pass *pass, LLVMValueRef phi) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(phi);
  LoopRef loop = bridge_loop_of(pass->analyses, block);
  return loop && bridge_loop_header(loop) == block && LLVMCountIncoming(phi) == 2 &&
                 bridge_loop_latch(loop)
             ? loop
             : NULL;
}

static void note_loop(Trace *trace, LoopRef loop, unsigned period) {
  LoopPlan *plan = NULL;
  FOR_EACH (known, trace->loops)
    plan = known->loop == loop ? known : plan;
  if (!plan) {
    PUSH(trace->pass->arena, &trace->loops, {.loop = loop});
    plan = &trace->loops.at[trace->loops.count - 1];
  }
  plan->period = MAX(plan->period, period);
  plan->has_aperiodic |= !period;
}

static unsigned mask_period(LLVMValueRef value) {
  int64_t mask = 0;
  if (opcode_of(value) != LLVMAnd || !constant_integer(LLVMGetOperand(value, 1), &mask) ||
      mask <= 0 || mask >= MAX_UNROLL_PERIOD)
    return 0;
  unsigned period = 2;
  while (period <= mask)
    period *= 2;
  return period;
}

// The period that the operands inherit: the low bits of these results need only the low bits.
static unsigned operand_period(Need need) {
  if (mask_period(need.value))
    return mask_period(need.value);
  LLVMOpcode opcode = opcode_of(need.value);
  bool keeps = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMXor || opcode == LLVMOr ||
               opcode == LLVMAnd || opcode == LLVMPHI || LLVMIsACastInst(need.value);
  return keeps ? need.period : 0;
}

static bool folds_with_constant_operands(LLVMValueRef instruction) {
  if (LLVMIsALoadInst(instruction)) {
    LLVMValueRef table = LLVMIsAGlobalVariable(base_pointer(LLVMGetOperand(instruction, 0)));
    return table && LLVMIsGlobalConstant(table) && LLVMGetInitializer(table) &&
           !LLVMIsExternallyInitialized(table) && !LLVMGetVolatile(instruction);
  }
  if (LLVMIsACallInst(instruction))
    return calls_intrinsic(instruction, "llvm.") && !calls_intrinsic(instruction, "llvm.nvvm.") &&
           has_attribute(direct_callee(instruction), "speculatable");
  return LLVMIsABinaryOperator(instruction) || LLVMIsACastInst(instruction) ||
         LLVMIsAGetElementPtrInst(instruction) || LLVMIsAICmpInst(instruction) ||
         LLVMIsASelectInst(instruction) || LLVMIsAFreezeInst(instruction) ||
         (LLVMIsAPHINode(instruction) && LLVMCountIncoming(instruction) == 1);
}

// Whether the value follows from constants and the counters of loops.
static bool trace_value(Trace *trace, const Object *object, LLVMValueRef value) {
  Pass *pass = trace->pass;
  Map seen[2] = {0};
  PUSH(pass->arena, &trace->needs, {value, 0});
  for (size_t next = 0; next < trace->needs.count; next++) {
    Need need = trace->needs.at[next];
    if (need.value == object->root || LLVMIsAConstant(need.value) ||
        !set_add(pass->arena, &seen[need.period != 0], need.value))
      continue;
    if (!LLVMIsAInstruction(need.value) || seen[0].count + seen[1].count > MAX_TRACED_VALUES)
      return false;
    LoopRef loop = LLVMIsAPHINode(need.value) ? loop_headed_by(pass, need.value) : NULL;
    if (loop)
      note_loop(trace, loop, need.period);
    else if (!folds_with_constant_operands(need.value))
      return false;
    for (int i = 0; i < LLVMGetNumOperands(need.value); i++)
      PUSH(pass->arena, &trace->needs, {LLVMGetOperand(need.value, i), operand_period(need)});
  }
  return trace->loops.count;
}

static void bound_by_size(Pass *pass, LoopPlan *plan, const Access *access) {
  int64_t step = llabs(bridge_loop_pointer_step(
      pass->analyses, plan->loop, LLVMGetOperand(access->instruction, access->operand)));
  if (!step || step > INT32_MAX)
    return;
  int64_t bound = (access->offsets.last - access->offsets.first) / step + 1;
  if (bound > MAX_UNROLL_TRIPS)
    return;
  plan->bound = (unsigned)bound;
  plan->is_certain = access->bytes && runs_every_iteration(pass, plan->loop, access->instruction);
}

// Fills in the loop's plan for one access; false where nothing limits the loop.
static bool plan_loop(const Trace *trace, LoopPlan *plan, const Access *access) {
  Pass *pass = trace->pass;
  unsigned trips = bridge_loop_max_trips(pass->analyses, plan->loop);
  plan->trips = trips <= MAX_UNROLL_TRIPS ? trips : 0;
  plan->is_exact = plan->trips && bridge_loop_trips(pass->analyses, plan->loop);
  // After a loop, its counter is constant only if there is one way out.
  if (!bridge_loop_contains(plan->loop, LLVMGetInstructionParent(access->instruction)))
    return plan->is_exact;
  bound_by_size(pass, plan, access);
  if (plan->trips || plan->bound || !plan->has_aperiodic)
    return true;
  // The bounds of an inner loop may turn constant with the outer one's counter.
  FOR_EACH (outer, trace->loops)
    if (outer != plan && bridge_loop_contains(outer->loop, bridge_loop_header(plan->loop)))
      return true;
  return false;
}

static void merge_plan(Pass *pass, Resolution *resolution, const LoopPlan *more) {
  LoopPlan *plan = map_get(&resolution->by_loop, more->loop);
  if (!plan) {
    plan = NEW(pass->arena, LoopPlan, 1);
    *plan = *more;
    map_put(pass->arena, &resolution->by_loop, more->loop, plan);
    PUSH(pass->arena, &resolution->loops, plan);
  }
  plan->period = MAX(plan->period, more->period);
  plan->has_aperiodic |= more->has_aperiodic;
  if (more->is_certain && (!plan->is_certain || more->bound < plan->bound)) {
    plan->is_certain = true;
    plan->bound = more->bound;
  } else if (!plan->is_certain) {
    plan->bound = MAX(plan->bound, more->bound);
  }
}

static void set_choices(Pass *pass, Resolution *resolution, const Access *access, int64_t count) {
  int64_t *choices = NEW(pass->arena, int64_t, 1);
  *choices = count;
  map_put(pass->arena, &resolution->choices, access, choices);
}

// In m[pivot][j], unrolling over j leaves only a choice of row.
static void narrow_choices(Pass *pass, Resolution *resolution, const Object *object,
                           const Access *access) {
  int64_t step = 0;
  FOR_EACH (term, access->address->terms) {
    Trace trace = {.pass = pass};
    bool is_resolved = trace_value(&trace, object, term->value);
    FOR_EACH (plan, trace.loops)
      is_resolved &= map_get(&resolution->by_loop, plan->loop) != NULL;
    if (!is_resolved)
      step = greatest_common_divisor(step, term->stride);
  }
  if (step > 0 && step > access->offsets.step && !access->address->base)
    set_choices(pass, resolution, access,
                (access->offsets.last - access->offsets.first) / step + 1);
}

void resolve_accesses(Pass *pass, Resolution *resolution, const Object *object) {
  FOR_EACH (access, object->accesses) {
    Trace trace = {.pass = pass};
    if (!is_indexed(access) ||
        !trace_value(&trace, object, LLVMGetOperand(access->instruction, access->operand)))
      continue;
    bool is_limited = true;
    bool is_forbidden = false;
    FOR_EACH (plan, trace.loops) {
      is_limited &= plan_loop(&trace, plan, access) &&
                    (map_get(&resolution->by_loop, plan->loop) || may_copy_loop(plan->loop));
      is_forbidden |= bridge_loop_forbids_unrolling(plan->loop);
    }
    resolution->met_pragma |= is_limited && is_forbidden;
    if (!is_limited || is_forbidden)
      continue;
    set_choices(pass, resolution, access, 1);
    FOR_EACH (plan, trace.loops)
      merge_plan(pass, resolution, plan);
  }
  FOR_EACH (access, object->accesses)
    if (is_indexed(access) && !map_get(&resolution->choices, access))
      narrow_choices(pass, resolution, object, access);
}

int64_t choices_left(const Resolution *resolution, const Access *access) {
  const int64_t *choices = resolution ? map_get(&resolution->choices, access) : NULL;
  return choices ? *choices : count_offsets(access->offsets);
}

bool has_planned_parent(const Resolution *resolution, LoopRef loop) {
  for (LoopRef outer = bridge_loop_parent(loop); outer; outer = bridge_loop_parent(outer))
    if (map_get(&resolution->by_loop, outer))
      return true;
  return false;
}
