// Loops, their trip counts, and LLVM's unroller.
#include "bridge/host.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopPeel.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

using namespace llvm;

DEFINE_SIMPLE_CONVERSION_FUNCTIONS(Loop, LoopRef)

static Function *functionOf(LoopRef loop) {
  return unwrap(loop)->getHeader()->getParent();
}

static ScalarEvolution &evolutionOf(Analyses *analyses, LoopRef loop) {
  return analyses->get<ScalarEvolutionAnalysis>(functionOf(loop));
}

LoopRef bridge_loop_of(Analyses *analyses, LLVMBasicBlockRef block) {
  return wrap(analyses->get<LoopAnalysis>(unwrap(block)->getParent()).getLoopFor(unwrap(block)));
}

LoopRef bridge_loop_parent(LoopRef loop) {
  return wrap(unwrap(loop)->getParentLoop());
}

LLVMBasicBlockRef bridge_loop_header(LoopRef loop) {
  return wrap(unwrap(loop)->getHeader());
}

LLVMBasicBlockRef bridge_loop_latch(LoopRef loop) {
  return wrap(unwrap(loop)->getLoopLatch());
}

bool bridge_loop_contains(LoopRef loop, LLVMBasicBlockRef block) {
  return unwrap(loop)->contains(unwrap(block));
}

size_t bridge_loop_instructions(LoopRef loop) {
  size_t count = 0;
  for (BasicBlock *block : unwrap(loop)->blocks())
    count += block->size();
  return count;
}

bool bridge_in_cycle(Analyses *analyses, LLVMBasicBlockRef block) {
  return analyses->get<CycleAnalysis>(unwrap(block)->getParent()).getCycle(unwrap(block));
}

double bridge_loop_entry_frequency(Analyses *analyses, LoopRef loop) {
  BasicBlock *header = unwrap(loop)->getHeader();
  BranchProbabilityInfo &odds = analyses->get<BranchProbabilityAnalysis>(functionOf(loop));
  double frequency = 0;
  for (BasicBlock *from : predecessors(header))
    if (!unwrap(loop)->contains(from))
      frequency += bridge_block_frequency(analyses, wrap(from)) *
                   odds.getEdgeProbability(from, header).getNumerator() /
                   BranchProbability::getDenominator();
  return frequency;
}

unsigned bridge_loop_trips(Analyses *analyses, LoopRef loop) {
  return evolutionOf(analyses, loop).getSmallConstantTripCount(unwrap(loop));
}

unsigned bridge_loop_max_trips(Analyses *analyses, LoopRef loop) {
  return evolutionOf(analyses, loop).getSmallConstantMaxTripCount(unwrap(loop));
}

int64_t bridge_loop_pointer_step(Analyses *analyses, LoopRef loop, LLVMValueRef pointer) {
  ScalarEvolution &evolution = evolutionOf(analyses, loop);
  auto *walk = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(unwrap(pointer)));
  if (!walk || walk->getLoop() != unwrap(loop) || !walk->isAffine())
    return 0;
  auto *step = dyn_cast<SCEVConstant>(walk->getStepRecurrence(evolution));
  return step ? step->getAPInt().trySExtValue().value_or(0) : 0;
}

bool bridge_loop_forbids_unrolling(LoopRef loop) {
  return hasUnrollTransformation(unwrap(loop)) & TM_Disable;
}

LoopCount bridge_loop_count(Analyses *analyses, LoopRef loop) {
  const SCEV *count = evolutionOf(analyses, loop).getBackedgeTakenCount(unwrap(loop));
  if (isa<SCEVCouldNotCompute, SCEVConstant>(count))
    return isa<SCEVConstant>(count) ? COUNT_CONSTANT : COUNT_UNKNOWN;
  auto divides = [](const SCEV *part) {
    return isa<SCEVUDivExpr>(part) && !isa<SCEVConstant>(cast<SCEVUDivExpr>(part)->getRHS());
  };
  return SCEVExprContains(count, divides) ? COUNT_BY_DIVISION : COUNT_PLAIN;
}

bool bridge_loop_retraces(Analyses *analyses, LoopRef loop, LLVMValueRef pointer) {
  ScalarEvolution &evolution = evolutionOf(analyses, loop);
  return !SCEVExprContains(evolution.getSCEV(unwrap(pointer)), [&](const SCEV *part) {
    if (auto *walk = dyn_cast<SCEVAddRecExpr>(part))
      return walk->getLoop() == unwrap(loop);
    return isa<SCEVUnknown>(part) && !evolution.isLoopInvariant(part, unwrap(loop));
  });
}

bool bridge_loop_keeps(Analyses *analyses, LoopRef loop, LLVMValueRef pointer) {
  ScalarEvolution &evolution = evolutionOf(analyses, loop);
  return evolution.isLoopInvariant(evolution.getSCEV(unwrap(pointer)), unwrap(loop));
}

bool bridge_loop_advances(Analyses *analyses, LoopRef loop, LLVMValueRef pointer) {
  ScalarEvolution &evolution = evolutionOf(analyses, loop);
  return evolution.hasComputableLoopEvolution(evolution.getSCEV(unwrap(pointer)), unwrap(loop));
}

bool bridge_loop_has_unroll_hint(LoopRef loop) {
  return hasUnrollTransformation(unwrap(loop)) != TM_Unspecified;
}

void bridge_loop_hint_unroll(LoopRef loop, unsigned count) {
  addStringMetadataToLoop(unwrap(loop), "llvm.loop.unroll.count", count);
}

bool bridge_loop_can_be_copied(LoopRef loop) {
  return unwrap(loop)->isSafeToClone();
}

static bool isCopyable(Loop *loop, DominatorTree &tree) {
  return loop->isLoopSimplifyForm() && loop->isSafeToClone() && loop->isLCSSAForm(tree);
}

bool bridge_loop_has(LoopRef loop, bool (*test)(LLVMValueRef instruction)) {
  return any_of(unwrap(loop)->blocks(), [test](BasicBlock *block) {
    return any_of(*block, [test](Instruction &instruction) { return test(wrap(&instruction)); });
  });
}

bool bridge_loop_is_convergent(LoopRef loop) {
  return bridge_loop_has(loop, [](LLVMValueRef instruction) {
    const auto *call = dyn_cast<CallBase>(unwrap(instruction));
    return call && call->isConvergent();
  });
}

static LoopUnrollResult unroll(Analyses *analyses, LoopRef loop, unsigned count,
                               bool hasRemainder) {
  Function *function = functionOf(loop);
  DominatorTree &tree = analyses->get<DominatorTreeAnalysis>(function);
  UnrollLoopOptions options{};
  options.Count = count;
  options.Force = true;
  options.Runtime = options.AllowExpensiveTripCount = hasRemainder;
  if (!isCopyable(unwrap(loop), tree))
    return LoopUnrollResult::Unmodified;
  return UnrollLoop(unwrap(loop), options, &analyses->get<LoopAnalysis>(function),
                    &evolutionOf(analyses, loop), &tree,
                    &analyses->get<AssumptionAnalysis>(function),
                    &analyses->get<TargetIRAnalysis>(function), nullptr, true);
}

bool bridge_loop_unroll(Analyses *analyses, LoopRef loop, unsigned count) {
  return unroll(analyses, loop, count, false) != LoopUnrollResult::Unmodified;
}

bool bridge_loop_unroll_for_good(Analyses *analyses, LoopRef loop, unsigned count) {
  const bool hasRemainder =
      !bridge_loop_trips(analyses, loop) && !bridge_loop_is_convergent(loop) &&
      evolutionOf(analyses, loop).getSmallConstantTripMultiple(unwrap(loop)) % count != 0;
  const LoopUnrollResult result = count == 1 ? LoopUnrollResult::PartiallyUnrolled
                                             : unroll(analyses, loop, count, hasRemainder);
  if (result == LoopUnrollResult::PartiallyUnrolled)
    unwrap(loop)->setLoopAlreadyUnrolled();
  return result != LoopUnrollResult::Unmodified;
}

bool bridge_loop_peel(Analyses *analyses, LoopRef loop, unsigned count) {
  Function *function = functionOf(loop);
  DominatorTree &tree = analyses->get<DominatorTreeAnalysis>(function);
  ValueToValueMapTy copies;
  return isCopyable(unwrap(loop), tree) && canPeel(unwrap(loop)) &&
         peelLoop(unwrap(loop), count,
#if LLVM_VERSION_MAJOR >= 21
                  false,
#endif
                  &analyses->get<LoopAnalysis>(function), &evolutionOf(analyses, loop), tree,
                  &analyses->get<AssumptionAnalysis>(function), true, copies);
}
