// Questions about values and blocks.
#include "bridge/host.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/StackLifetime.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>

using namespace llvm;

IntegerFacts bridge_integer_facts(Analyses *analyses, LLVMValueRef value, LLVMValueRef at) {
  Value *integer = unwrap(value);
  Instruction *user = unwrap<Instruction>(at);
  Function *function = user->getFunction();
  KnownBits known = computeKnownBits(integer, function->getDataLayout(),
#if LLVM_VERSION_MAJOR < 21
                                     0,
#endif
                                     &analyses->get<AssumptionAnalysis>(function), user,
                                     &analyses->get<DominatorTreeAnalysis>(function));
  if (known.hasConflict())
    known.resetAll();
  ScalarEvolution &evolution = analyses->get<ScalarEvolutionAnalysis>(function);
  const SCEV *expression = evolution.getSCEV(integer);
  ConstantRange range = ConstantRange::fromKnownBits(known, true);
  for (const ConstantRange &other :
       {evolution.getSignedRange(expression), evolution.getUnsignedRange(expression),
        analyses->get<LazyValueAnalysis>(function).getConstantRange(integer, user, false)})
    range = range.intersectWith(other, ConstantRange::Signed);
  if (range.isEmptySet())
    return {0, -1, 0, 0};
  unsigned count = (known.Zero | known.One).countr_one();
  return {range.getSignedMin().getSExtValue(), range.getSignedMax().getSExtValue(), count,
          known.One.getLoBits(count).getZExtValue()};
}

bool bridge_dominates(Analyses *analyses, LLVMValueRef first, LLVMValueRef second) {
  Instruction *later = unwrap<Instruction>(second);
  return analyses->get<DominatorTreeAnalysis>(later->getFunction()).dominates(unwrap(first), later);
}

LLVMBasicBlockRef bridge_immediate_dominator(Analyses *analyses, LLVMBasicBlockRef block) {
  DomTreeNode *node =
      analyses->get<DominatorTreeAnalysis>(unwrap(block)->getParent())[unwrap(block)];
  return node && node->getIDom() ? wrap(node->getIDom()->getBlock()) : nullptr;
}

size_t bridge_reverse_post_order(LLVMValueRef function, LLVMBasicBlockRef *blocks) {
  size_t count = 0;
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(unwrap<Function>(function)))
    blocks[count++] = wrap(block);
  return count;
}

double bridge_block_frequency(Analyses *analyses, LLVMBasicBlockRef block) {
  BlockFrequencyInfo &info = analyses->get<BlockFrequencyAnalysis>(unwrap(block)->getParent());
  return double(info.getBlockFreq(unwrap(block)).getFrequency()) /
         double(info.getEntryFreq().getFrequency());
}

void bridge_lifetime_overlaps(const LLVMValueRef *allocas, size_t count, bool *overlaps) {
  SmallVector<const AllocaInst *> list;
  for (LLVMValueRef alloca : ArrayRef(allocas, count))
    list.push_back(unwrap<AllocaInst>(alloca));
  StackLifetime lifetime(*list.front()->getFunction(), list, StackLifetime::LivenessType::May);
  lifetime.run();
  for (const AllocaInst *one : list)
    for (const AllocaInst *other : list)
      *overlaps++ = lifetime.getLiveRange(one).overlaps(lifetime.getLiveRange(other));
}

bool bridge_has_final_body(LLVMValueRef function) {
  return !unwrap<Function>(function)->isDeclaration() &&
         !unwrap<Function>(function)->isInterposable();
}

unsigned bridge_operand_number(LLVMUseRef use) {
  return unwrap(use)->getOperandNo();
}

unsigned bridge_parameter_number(LLVMValueRef argument) {
  return unwrap<Argument>(argument)->getArgNo();
}

unsigned bridge_index_bits(LLVMModuleRef module, unsigned address_space) {
  return unwrap(module)->getDataLayout().getIndexSizeInBits(address_space);
}

bool bridge_static_alloca_bytes(LLVMValueRef alloca, uint64_t *bytes) {
  AllocaInst *slot = unwrap<AllocaInst>(alloca);
  std::optional<TypeSize> size = slot->getAllocationSize(slot->getDataLayout());
  if (!slot->isStaticAlloca() || !size || size->isScalable())
    return false;
  *bytes = size->getFixedValue();
  return true;
}
