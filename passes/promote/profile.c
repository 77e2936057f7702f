#include "promote/profile.h"

#include "promote/constants.h"
#include "support/ir.h"

#include <math.h>

#define MAX_WEIGHT 1e12

double estimate_time(Cost cost, double warps) {
  // The three overlap, but never fully.
  return hypot(hypot(cost.issue, cost.memory), cost.latency / warps);
}

double weight_of(const Profile *profile, LLVMValueRef instruction) {
  const double *weight = map_get(&profile->weights, LLVMGetInstructionParent(instruction));
  return weight ? *weight : 0;
}

static double guess_trips(Pass *pass, LoopRef loop) {
  unsigned exact = bridge_loop_trips(pass->analyses, loop);
  if (exact)
    return exact;
  double guess = bridge_loop_parent(loop) ? INNER_TRIPS : OUTER_TRIPS;
  unsigned most = bridge_loop_max_trips(pass->analyses, loop);
  return most && most <= MAX_UNROLL_TRIPS ? MAX(1, most * SHARE_OF_MAX_TRIPS) : guess;
}

// LLVM's block frequencies give every loop the same trip count, so each loop gets a correction.
static void weigh_blocks(Pass *pass, Profile *profile, const Blocks *blocks, double calls) {
  Map corrections = {0};
  FOR_EACH (block, *blocks) {
    LoopRef loop = bridge_loop_of(pass->analyses, *block);
    double frequency = bridge_block_frequency(pass->analyses, *block);
    if (loop && bridge_loop_header(loop) == *block) {
      LoopRef parent = bridge_loop_parent(loop);
      double *correction = NEW(pass->arena, double, 1);
      *correction = (parent ? *(double *)map_get(&corrections, parent) : 1) *
                    guess_trips(pass, loop) * bridge_loop_entry_frequency(pass->analyses, loop) /
                    MAX(frequency, 1 / MAX_WEIGHT);
      *correction = MIN(*correction, MAX_WEIGHT);
      map_put(pass->arena, &corrections, loop, correction);
    }
    double *weight = NEW(pass->arena, double, 1);
    *weight =
        MIN(calls * frequency * (loop ? *(double *)map_get(&corrections, loop) : 1), MAX_WEIGHT);
    map_put(pass->arena, &profile->weights, *block, weight);
  }
}

static double words_in(Pass *pass, LLVMTypeRef type) {
  return LLVMTypeIsSized(type) ? ceil((double)LLVMStoreSizeOfType(pass->layout, type) / 4) : 1;
}

// `waited` says whether the block has already waited for a global load.
static Cost memory_cost(LLVMValueRef pointer, double words, bool reads, bool *waited) {
  LLVMValueRef base = base_pointer(pointer);
  Cost cost = {INSTRUCTION_CYCLES, 0, INSTRUCTION_LATENCY};
  if (space_of(base) == SPACE_CONSTANT || (LLVMIsAArgument(base) && byval_type(base)))
    return cost;
  if (space_of(base) == SPACE_SHARED)
    return add_cost(cost, (Cost){0, SHARED_CYCLES * words, reads ? SHARED_LATENCY / 2 : 0}, 1);
  cost.memory = GLOBAL_CYCLES * words;
  if (reads)
    cost.latency += GLOBAL_LATENCY * (*waited ? OVERLAPPED_SHARE : 1);
  *waited |= reads;
  return cost;
}

static Cost arithmetic_cost(double cycles) {
  return (Cost){cycles, 0, cycles / INSTRUCTION_CYCLES * INSTRUCTION_LATENCY};
}

static Cost call_cost(LLVMValueRef call, bool *waited) {
  int64_t bytes = 0;
  if (is_bulk_access(call)) {
    constant_integer(LLVMGetOperand(call, 2), &bytes);
    return memory_cost(LLVMGetOperand(call, 0), (double)MAX(bytes, 4) / 4, true, waited);
  }
  if (calls_intrinsic(call, "llvm.lifetime.") || calls_intrinsic(call, "llvm.assume") ||
      calls_intrinsic(call, "llvm.experimental.") || calls_intrinsic(call, "llvm.dbg."))
    return (Cost){0};
  if (calls_intrinsic(call, "llvm.sqrt") || calls_intrinsic(call, "llvm.nvvm.sqrt.rn"))
    return arithmetic_cost(DIVISION_CYCLES / 2);
  bool is_one = calls_intrinsic(call, "llvm.") || LLVMIsAInlineAsm(LLVMGetCalledValue(call));
  return arithmetic_cost(is_one ? INSTRUCTION_CYCLES : CALL_CYCLES);
}

static Cost instruction_cost(Pass *pass, LLVMValueRef instruction, bool *waited) {
  double words = words_in(pass, LLVMTypeOf(instruction));
  switch (opcode_of(instruction)) {
  case LLVMPHI:
  case LLVMAlloca:
  case LLVMBitCast:
  case LLVMAddrSpaceCast:
  case LLVMTrunc:
  case LLVMZExt:
  case LLVMSExt:
  case LLVMFreeze:
  case LLVMExtractValue:
  case LLVMInsertValue:
  case LLVMExtractElement:
  case LLVMInsertElement:
    return (Cost){0};
  case LLVMLoad:
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
    return memory_cost(LLVMGetOperand(instruction, 0), words, true, waited);
  case LLVMStore:
    return memory_cost(LLVMGetOperand(instruction, 1), words_in(pass, accessed_type(instruction)),
                       false, waited);
  case LLVMCall:
    return call_cost(instruction, waited);
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMURem:
  case LLVMSRem:
  case LLVMFDiv:
  case LLVMFRem:
    return arithmetic_cost(words * (LLVMIsAConstantInt(LLVMGetOperand(instruction, 1))
                                        ? 3 * INSTRUCTION_CYCLES
                                        : DIVISION_CYCLES));
  case LLVMGetElementPtr:
    return arithmetic_cost(
        LLVMIsAConstant(LLVMGetOperand(instruction, LLVMGetNumOperands(instruction) - 1))
            ? 0
            : INSTRUCTION_CYCLES);
  default:
    return arithmetic_cost(words * INSTRUCTION_CYCLES);
  }
}

Profile *profile_function(Pass *pass, LLVMValueRef function, const Objects *objects, double calls) {
  Profile *profile = NEW(pass->arena, Profile, 1);
  Blocks blocks = blocks_in_order(pass, function);
  weigh_blocks(pass, profile, &blocks, calls);
  profile->divergence = find_divergence(pass, function);
  // A copy between an object and other memory is counted on both sides.
  Map own = {0};
  FOR_EACH (object, *objects)
    FOR_EACH (access, (*object)->accesses)
      if (!(*object)->obstacle && !LLVMIsAMemCpyInst(access->instruction))
        set_add(pass->arena, &own, access->instruction);
  FOR_EACH (block, blocks) {
    bool waited = false;
    FOR_EACH_IN_BLOCK (instruction, *block)
      if (!map_get(&own, instruction))
        profile->cost = add_cost(profile->cost, instruction_cost(pass, instruction, &waited),
                                 weight_of(profile, instruction));
  }
  return profile;
}
