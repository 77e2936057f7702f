// LLVM's utilities for changing and copying code.
#include "bridge/host.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;

bool bridge_is_promotable(LLVMValueRef alloca) {
  return isAllocaPromotable(unwrap<AllocaInst>(alloca));
}

void bridge_promote(Analyses *analyses, const LLVMValueRef *allocas, size_t count) {
  SmallVector<AllocaInst *> list;
  for (LLVMValueRef alloca : ArrayRef(allocas, count))
    list.push_back(unwrap<AllocaInst>(alloca));
  if (count)
    PromoteMemToReg(list, analyses->get<DominatorTreeAnalysis>(list.front()->getFunction()));
}

LLVMBasicBlockRef bridge_split_before(LLVMValueRef instruction) {
  Instruction *first = unwrap<Instruction>(instruction);
  BasicBlock *block = first->getParent();
  // Outside the entry block, an alloca would be made at run time.
  if (block->isEntryBlock())
    for (Instruction &later :
         make_early_inc_range(make_range(std::next(first->getIterator()), block->end())))
      if (auto *alloca = dyn_cast<AllocaInst>(&later); alloca && alloca->isStaticAlloca())
        alloca->moveBefore(*block, first->getIterator());
  return wrap(block->splitBasicBlock(first));
}

void bridge_move_before(LLVMValueRef instruction, LLVMValueRef before) {
  Instruction *next = unwrap<Instruction>(before);
  unwrap<Instruction>(instruction)->moveBefore(*next->getParent(), next->getIterator());
}

void bridge_make_unreachable(LLVMValueRef instruction) {
  changeToUnreachable(unwrap<Instruction>(instruction));
}

bool bridge_remove_unreachable_blocks(LLVMValueRef function) {
  return removeUnreachableBlocks(*unwrap<Function>(function));
}

void bridge_make_speculative(LLVMValueRef instruction) {
  unwrap<Instruction>(instruction)->dropUBImplyingAttrsAndMetadata();
}

void bridge_drop_poison_flags(LLVMValueRef instruction) {
  unwrap<Instruction>(instruction)->dropPoisonGeneratingFlags();
}

LLVMValueRef bridge_clone_function(LLVMValueRef function, const char *suffix) {
  ValueToValueMapTy copies;
  Function *clone = CloneFunction(unwrap<Function>(function), copies);
  clone->setName(unwrap(function)->getName() + suffix);
  clone->setLinkage(GlobalValue::InternalLinkage);
  clone->setComdat(nullptr);
  return wrap(clone);
}

// The copies share all metadata but the tags that tie an assignment to its debug record.
static void copyBlocks(ArrayRef<BasicBlock *> blocks, Function *into, const char *suffix,
                       ValueToValueMapTy &copies) {
  SmallVector<BasicBlock *> added;
  for (BasicBlock *block : blocks) {
    added.push_back(CloneBasicBlock(block, copies, suffix, into));
    copies[block] = added.back();
  }
  remapInstructionsInBlocks(added, copies);
  DenseMap<DIAssignID *, DIAssignID *> tags;
  for (BasicBlock *block : added)
    for (Instruction &instruction : *block)
      at::remapAssignID(tags, instruction);
}

LLVMValueRef bridge_draft_function(LLVMValueRef function) {
  Function *original = unwrap<Function>(function);
  Function *draft = Function::Create(original->getFunctionType(), GlobalValue::ExternalLinkage,
                                     original->getAddressSpace(), original->getName() + ".draft",
                                     original->getParent());
  draft->copyAttributesFrom(original);
  // Without it, LLVM would leave the calls that it moves with no location, which is invalid.
  draft->setSubprogram(original->getSubprogram());
  ValueToValueMapTy copies;
  for (Argument &argument : original->args())
    copies[&argument] = draft->getArg(argument.getArgNo());
  copyBlocks(to_vector(make_pointer_range(*original)), draft, "", copies);
  return wrap(draft);
}

void bridge_adopt_draft(Analyses *analyses, LLVMValueRef function, LLVMValueRef draft) {
  Function *original = unwrap<Function>(function);
  analyses->manager.clear(*original, original->getName());
  analyses->manager.clear(*unwrap<Function>(draft), original->getName());
  for (BasicBlock &block : *original)
    block.dropAllReferences();
  while (!original->empty())
    original->back().eraseFromParent();
  original->splice(original->end(), unwrap<Function>(draft));
  for (Argument &argument : unwrap<Function>(draft)->args())
    argument.replaceAllUsesWith(original->getArg(argument.getArgNo()));
  bridge_delete_function(analyses, draft);
}

LLVMBasicBlockRef bridge_clone_body(LLVMBasicBlockRef block, const char *suffix) {
  Function *function = unwrap(block)->getParent();
  ValueToValueMapTy copies;
  copyBlocks(to_vector(make_pointer_range(drop_begin(*function))), function, suffix, copies);
  return wrap(cast<BasicBlock>(copies[unwrap(block)]));
}
