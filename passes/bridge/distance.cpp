// How far one pointer may have been from another, at any earlier time.
#include "bridge/host.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace {

// Within these, no offset of 64 bits wraps round.
constexpr unsigned maxCountBits = 33, maxStepBits = 20;
// Nor does one of 32 bits, in a loop of this many.
constexpr unsigned maxUnsureTrips = 256;

// An offset that moves by a constant in each iteration, which may be 0.
struct Walk {
  const SCEV *start;
  int64_t step;
};

// Whether one instruction may follow the other within an iteration of the loop, if there is one.
bool mayFollow(const Instruction *first, const Instruction *second, const Loop *loop) {
  if (first->getParent() == second->getParent())
    return first->comesBefore(second);
  df_iterator_default_set<const BasicBlock *> seen;
  if (loop)
    seen.insert(loop->getHeader());
  for (const BasicBlock *next : successors(first->getParent()))
    if (is_contained(depth_first_ext(next, seen), second->getParent()))
      return true;
  return false;
}

// Offsets of 32 bits lose the extensions that hide how two indices are related. They are exact only
// while each stands for an access that really runs, which keeps it near the object.
struct Distances {
  ScalarEvolution &evolution;
  const LoopInfo &loops;
  const DominatorTree &tree;
  Value *root;
  bool isNarrow;

  const SCEV *offsetOf(Value *pointer, int sign) const {
    if (pointer->getType() != root->getType())
      return nullptr;
    const SCEV *offset =
        evolution.getMinusSCEV(evolution.getSCEV(pointer), evolution.getSCEV(root));
    if (isa<SCEVCouldNotCompute>(offset) || !(isNarrow || offset->getType()->isIntegerTy(64)))
      return nullptr;
    if (isNarrow)
      offset = evolution.getTruncateOrSignExtend(offset, Type::getInt32Ty(root->getContext()));
    return sign < 0 ? evolution.getNegativeSCEV(offset) : offset;
  }

  std::optional<Walk> walkOf(const SCEV *offset, const Instruction *access,
                             const Loop *loop) const {
    if (!offset)
      return std::nullopt;
    if (evolution.isLoopInvariant(offset, loop))
      return Walk{offset, 0};
    const auto *walk = dyn_cast<SCEVAddRecExpr>(offset);
    const auto *step = walk && walk->getLoop() == loop && walk->isAffine()
                           ? dyn_cast<SCEVConstant>(walk->getOperand(1))
                           : nullptr;
    const BasicBlock *latch = loop->getLoopLatch();
    if (!step || !step->getAPInt().isSignedIntN(maxStepBits) ||
        (isNarrow && !(latch && tree.dominates(access->getParent(), latch))))
      return std::nullopt;
    return Walk{walk->getStart(), step->getAPInt().getSExtValue()};
  }

  // The most that an offset reaches in a run of the loop; null where unknown.
  const SCEV *peakOf(const SCEV *offset, const Instruction *access, const Loop *loop) const {
    const std::optional<Walk> walk = walkOf(offset, access, loop);
    if (!walk || walk->step <= 0)
      return walk ? walk->start : nullptr;
    const SCEV *count = isNarrow ? evolution.getBackedgeTakenCount(loop)
                                 : evolution.getSymbolicMaxBackedgeTakenCount(loop);
    if (isa<SCEVCouldNotCompute>(count) ||
        !(isNarrow || evolution.getUnsignedRangeMax(count).isIntN(maxCountBits)))
      return nullptr;
    int64_t step = walk->step;
    // An unrolled loop's count is a quotient, which LLVM would not cancel against the step.
    if (const auto *quotient = dyn_cast<SCEVUDivExpr>(count)) {
      const auto *divisor = dyn_cast<SCEVConstant>(quotient->getRHS());
      const int shift = divisor ? divisor->getAPInt().exactLogBase2() : -1;
      if (shift > 0 && shift <= countr_zero(static_cast<uint64_t>(step)) &&
          static_cast<unsigned>(shift) <= evolution.getMinTrailingZeros(quotient->getLHS())) {
        count = quotient->getLHS();
        step >>= shift;
      }
    }
    Type *type = offset->getType();
    return evolution.getAddExpr(walk->start,
                                evolution.getMulExpr(evolution.getTruncateOrZeroExtend(count, type),
                                                     evolution.getConstant(type, step)));
  }

  // A thread may end within a call or never leave an inner loop, long before the count is reached.
  bool keepsToCount(const Loop *loop) const {
    const unsigned trips = evolution.getSmallConstantMaxTripCount(loop);
    return (trips && trips <= maxUnsureTrips) ||
           (loop->isInnermost() && evolution.loopHasNoAbnormalExits(loop));
  }

  int64_t greatestSum(const SCEV *one, const SCEV *other, const BasicBlock *at) const {
    // LLVM can't add the recurrences of two loops if neither comes first.
    return one && other && evolution.dominates(one, at) && evolution.dominates(other, at)
               ? evolution.getSignedRangeMax(evolution.getAddExpr(one, other)).getSExtValue()
               : INT64_MAX;
  }

  // The remainder of an unrolled loop starts from a phi, of which only the inputs that can follow
  // the earlier access matter.
  int64_t greatestSumByEdge(const SCEV *ahead, const SCEV *behind, const Instruction *first,
                            const Loop *loop) const {
    BasicBlock *join = nullptr;
    auto findJoin = [&](const SCEV *part) {
      const auto *unknown = dyn_cast<SCEVUnknown>(part);
      auto *phi = unknown ? dyn_cast<PHINode>(unknown->getValue()) : nullptr;
      if (phi && loops.getLoopFor(phi->getParent()) == loop &&
          !tree.dominates(phi->getParent(), first->getParent()))
        join = phi->getParent();
      return join != nullptr;
    };
    // A recurrence after the join would be rebuilt with no-wrap flags that hold on one edge only.
    if (!behind || !SCEVExprContains(behind, findJoin) || !evolution.dominates(behind, join))
      return INT64_MAX;
    int64_t greatest = INT64_MIN;
    for (const BasicBlock *from : predecessors(join)) {
      if (!mayFollow(first, from->getTerminator(), loop))
        continue;
      ValueToSCEVMapTy inputs;
      for (const PHINode &phi : join->phis())
        if (evolution.isSCEVable(phi.getType()))
          inputs[&phi] = evolution.getSCEVAtScope(phi.getIncomingValueForBlock(from), loop);
      greatest = std::max(
          greatest,
          greatestSum(ahead, SCEVParameterRewriter::rewrite(behind, evolution, inputs), from));
    }
    return greatest;
  }

  int64_t greatestLead(PointerUse earlier, PointerUse later, const Loop *scope,
                       int direction) const {
    auto *first = unwrap<Instruction>(earlier.user), *second = unwrap<Instruction>(later.user);
    // The lead is the sum of these two.
    const SCEV *ahead = offsetOf(first->getOperand(earlier.operand), direction);
    const SCEV *behind = offsetOf(second->getOperand(later.operand), -direction);
    for (const Loop *own = loops.getLoopFor(second->getParent()); own && !own->contains(first);
         own = own->getParentLoop())
      behind = isNarrow && !keepsToCount(own) ? nullptr : peakOf(behind, second, own);
    const Loop *loop = loops.getLoopFor(first->getParent());
    for (; loop && !loop->contains(second); loop = loop->getParentLoop())
      ahead = peakOf(ahead, first, loop);
    auto leadOf = [&](const SCEV *offset) {
      return greatestSum(offset, behind, second->getParent());
    };
    int64_t lead = mayFollow(first, second, loop)
                       ? std::min(leadOf(ahead), greatestSumByEdge(ahead, behind, first, loop))
                       : INT64_MIN;
    // Each loop around both has had earlier iterations.
    for (; loop != scope; loop = loop->getParentLoop()) {
      const std::optional<Walk> walk = walkOf(ahead, first, loop);
      if (!walk)
        return INT64_MAX;
      const SCEV *step = evolution.getConstant(ahead->getType(), walk->step, /*isSigned=*/true);
      lead = std::max(lead,
                      leadOf(walk->step > 0 ? evolution.getMinusSCEV(ahead, step) : walk->start));
      ahead = peakOf(ahead, first, loop);
    }
    return lead;
  }
};

} // namespace

bool bridge_is_reducible(Analyses *analyses, LLVMValueRef function) {
  ReversePostOrderTraversal<const Function *> order(unwrap<Function>(function));
  return !containsIrreducibleCFG<const BasicBlock *>(
      order, analyses->get<LoopAnalysis>(unwrap<Function>(function)));
}

int64_t bridge_greatest_lead(Analyses *analyses, LLVMValueRef root, PointerUse earlier,
                             PointerUse later, LoopRef scope, int direction) {
  Function *function = unwrap<Instruction>(root)->getFunction();
  int64_t lead = INT64_MAX;
  for (const bool isNarrow : {false, true}) {
    const Distances distances{
        analyses->get<ScalarEvolutionAnalysis>(function), analyses->get<LoopAnalysis>(function),
        analyses->get<DominatorTreeAnalysis>(function), unwrap(root), isNarrow};
    lead = std::min(lead, distances.greatestLead(earlier, later,
                                                 reinterpret_cast<const Loop *>(scope), direction));
  }
  return lead;
}
