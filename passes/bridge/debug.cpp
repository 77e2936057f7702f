// The source variables that debug records tie to objects in memory.
#include "bridge/host.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

static SmallVector<DbgVariableRecord *> recordsOf(Value *object) {
  LocalAsMetadata *reference = LocalAsMetadata::getIfExists(object);
  return reference ? reference->getAllDbgVariableRecordUsers() : SmallVector<DbgVariableRecord *>();
}

// One record for each variable, or fragment of one, that starts at the object's first byte.
static SmallVector<DbgVariableRecord *> declarationsOf(Value *object) {
  SmallVector<DbgVariableRecord *> found;
  if (auto *alloca = dyn_cast<AllocaInst>(object))
    append_range(found, at::getDVRAssignmentMarkers(alloca));
  for (DbgVariableRecord *record : recordsOf(object))
    if (record->isDbgDeclare())
      found.push_back(record);
  return found;
}

static SourceVariable describe(const DbgVariableRecord &record) {
  DILocalVariable *variable = record.getVariable();
  auto fragment = record.getExpression()->getFragmentInfo();
  return {
      variable->getName().data(),
      variable->getName().size(),
      variable->getSizeInBits().value_or(0) / 8,
      fragment ? fragment->OffsetInBits / 8 : 0,
      wrap(DILocation::get(variable->getContext(), variable->getLine(), 0, variable->getScope())),
      wrap(variable)};
}

SourceVariable bridge_source_variable(LLVMValueRef object) {
  SmallVector<DbgVariableRecord *> records = declarationsOf(unwrap(object));
  if (records.empty())
    copy_if(recordsOf(unwrap(object)), std::back_inserter(records), [](DbgVariableRecord *record) {
      return record->isDbgAssign() || record->getExpression()->startsWithDeref();
    });
  return records.empty() ? SourceVariable{} : describe(*records.front());
}

static bool isArray(DIType *type) {
  while (auto *derived = dyn_cast_or_null<DIDerivedType>(type)) {
    if (derived->getTag() != dwarf::DW_TAG_typedef && derived->getTag() != dwarf::DW_TAG_const_type)
      return false;
    type = derived->getBaseType();
  }
  return type && type->getTag() == dwarf::DW_TAG_array_type && !type->isVector();
}

void bridge_visit_value_arrays(LLVMValueRef function, void (*visit)(void *, SourceVariable),
                               void *state) {
  for (Instruction &instruction : instructions(unwrap<Function>(function)))
    for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange()))
      if (!record.isDbgDeclare() && (!record.isDbgAssign() || record.isKillAddress()) &&
          !record.getExpression()->startsWithDeref() && isArray(record.getVariable()->getType()))
        visit(state, describe(record));
}

void bridge_describe_piece(LLVMValueRef object, LLVMValueRef piece, uint64_t offset,
                           uint64_t bytes) {
  Instruction *slot = unwrap<Instruction>(piece);
  for (DbgVariableRecord *record : declarationsOf(unwrap(object))) {
    DIExpression *whole = record->getExpression();
    std::optional<uint64_t> bits = record->getFragmentSizeInBits();
    bool plain = whole->getNumElements() == (whole->isFragment() ? 3 : 0);
    if (!plain || !bits || (offset + bytes) * 8 > *bits)
      continue;
    std::optional<DIExpression *> part =
        bytes * 8 == *bits ? whole
                           : DIExpression::createFragmentExpression(whole, offset * 8, bytes * 8);
    if (part)
      slot->getParent()->insertDbgRecordAfter(
          DbgVariableRecord::createDVRDeclare(slot, record->getVariable(), *part,
                                              record->getDebugLoc().get()),
          slot);
  }
}

// A pointer to the object keeps its record, which then ends the value that it held before.
void bridge_forget_variable(LLVMValueRef object) {
  SmallVector<DbgVariableRecord *> records = recordsOf(unwrap(object));
  for (DbgVariableRecord *record :
       SmallPtrSet<DbgVariableRecord *, 8>(records.begin(), records.end()))
    if (record->isDbgDeclare() || (record->isDbgAssign() && record->getAddress() == unwrap(object)))
      record->eraseFromParent();
}
