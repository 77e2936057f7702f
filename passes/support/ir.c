#include "support/ir.h"

#include "support/tags.h"

#include <ctype.h>
#include <string.h>

LLVMValueRef first_instruction(LLVMValueRef function) {
  LLVMBasicBlockRef entry = LLVMGetFirstBasicBlock(function);
  return entry ? LLVMGetFirstInstruction(entry) : NULL;
}

LLVMValueRef next_instruction(LLVMValueRef instruction) {
  LLVMValueRef next = LLVMGetNextInstruction(instruction);
  if (next)
    return next;
  LLVMBasicBlockRef block = LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction));
  return block ? LLVMGetFirstInstruction(block) : NULL;
}

LLVMValueRef first_after_phis(LLVMBasicBlockRef block) {
  LLVMValueRef instruction = LLVMGetFirstInstruction(block);
  while (LLVMIsAPHINode(instruction))
    instruction = LLVMGetNextInstruction(instruction);
  return instruction;
}

LLVMValueRef skip_allocas(LLVMValueRef instruction) {
  while (LLVMIsAAllocaInst(instruction))
    instruction = LLVMGetNextInstruction(instruction);
  return instruction;
}

size_t count_instructions(LLVMValueRef function) {
  size_t count = 0;
  FOR_EACH_INSTRUCTION (instruction, function)
    count++;
  return count;
}

LLVMValueRef function_of(LLVMValueRef value) {
  return LLVMIsAArgument(value) ? LLVMGetParamParent(value)
                                : LLVMGetBasicBlockParent(LLVMGetInstructionParent(value));
}

Blocks blocks_in_order(Pass *pass, LLVMValueRef function) {
  Blocks blocks = {.capacity = LLVMCountBasicBlocks(function)};
  blocks.at = NEW(pass->arena, LLVMBasicBlockRef, blocks.capacity);
  blocks.count = bridge_reverse_post_order(function, blocks.at);
  return blocks;
}

bool runs_every_iteration(Pass *pass, LoopRef loop, LLVMValueRef instruction) {
  LLVMBasicBlockRef latch = bridge_loop_latch(loop);
  return latch && bridge_dominates(pass->analyses, instruction, LLVMGetBasicBlockTerminator(latch));
}

bool is_left_alone(LLVMValueRef function) {
  return has_attribute(function, "optnone") || string_attribute(function, ATTRIBUTE_STOCK);
}

Values optimizable_functions(Pass *pass) {
  Values functions = {0};
  FOR_EACH_FUNCTION (function, pass->module)
    if (!LLVMIsDeclaration(function) && !has_attribute(function, "optnone"))
      PUSH(pass->arena, &functions, function);
  return functions;
}

LLVMOpcode opcode_of(LLVMValueRef value) {
  return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

const char *name_of(LLVMValueRef value) {
  size_t length = 0;
  const char *name = LLVMGetValueName2(value, &length);
  return length ? name : "";
}

const char *ptx_name(Arena *arena, const char *name) {
  char *spelt = NEW(arena, char, 3 * strlen(name) + 1);
  for (char *end = spelt; *name; name++)
    if (isalnum((unsigned char)*name) || *name == '_' || *name == '$')
      *end++ = *name;
    else
      end = stpcpy(end, "_$_");
  return spelt;
}

void set_name(LLVMValueRef value, const char *name) {
  LLVMSetValueName2(value, name, strlen(name));
}

bool has_internal_linkage(LLVMValueRef global) {
  return LLVMGetLinkage(global) == LLVMInternalLinkage ||
         LLVMGetLinkage(global) == LLVMPrivateLinkage;
}

bool is_disposable(LLVMValueRef global) {
  // Dropping constants reads every use, and callers may ask once for each.
  if (LLVMGetFirstUse(global) && LLVMIsAInstruction(LLVMGetUser(LLVMGetFirstUse(global))))
    return false;
  bridge_drop_unused_constants(global);
  return !LLVMGetFirstUse(global) && bridge_is_discardable(global);
}

const char *describe_instruction(LLVMValueRef instruction) {
  switch (opcode_of(instruction)) {
  case LLVMLoad:
    return "load";
  case LLVMStore:
    return "store";
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
    return "atomic";
  case LLVMICmp:
    return "comparison";
  case LLVMCall:
    if (LLVMIsAMemIntrinsic(instruction))
      return LLVMIsAMemSetInst(instruction) ? "fill" : "copy";
    return "call";
  default:
    return "use";
  }
}

LLVMValueRef direct_callee(LLVMValueRef instruction) {
  if (!LLVMIsACallInst(instruction))
    return NULL;
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(instruction));
  return callee && LLVMGlobalGetValueType(callee) == LLVMGetCalledFunctionType(instruction) ? callee
                                                                                            : NULL;
}

bool calls_intrinsic(LLVMValueRef instruction, const char *prefix) {
  LLVMValueRef callee = direct_callee(instruction);
  return callee && starts_with(name_of(callee), prefix);
}

bool is_bulk_access(LLVMValueRef instruction) {
  return LLVMIsAMemIntrinsic(instruction) && !calls_intrinsic(instruction, "llvm.experimental.");
}

unsigned pointer_alignment(LLVMValueRef call, unsigned operand) {
  LLVMAttributeRef alignment = find_attribute(call, operand + 1, "align");
  return alignment ? (unsigned)MIN(LLVMGetEnumAttributeValue(alignment), 1U << 30) : 1;
}

LLVMTypeRef accessed_type(LLVMValueRef instruction) {
  if (LLVMIsAStoreInst(instruction))
    return LLVMTypeOf(LLVMGetOperand(instruction, 0));
  return LLVMIsALoadInst(instruction) ? LLVMTypeOf(instruction) : NULL;
}

LLVMValueRef accessed_pointer(LLVMValueRef instruction) {
  return accessed_type(instruction)
             ? LLVMGetOperand(instruction, LLVMIsAStoreInst(instruction) ? 1 : 0)
             : NULL;
}

bool is_plain_access(LLVMValueRef access) {
  return !LLVMGetVolatile(access) && LLVMGetOrdering(access) == LLVMAtomicOrderingNotAtomic;
}

bool is_pointer_step(LLVMValueRef pointer) {
  LLVMOpcode opcode = opcode_of(pointer);
  return opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast || opcode == LLVMBitCast;
}

LLVMValueRef base_pointer(LLVMValueRef pointer) {
  // Unreachable code may hold a GEP of itself.
  enum { MAX_STEPS = 64 };
  for (int step = 0; step < MAX_STEPS && is_pointer_step(pointer); step++)
    pointer = LLVMGetOperand(pointer, 0);
  return pointer;
}

bool is_pointer(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

unsigned space_of(LLVMValueRef pointer) {
  return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

bool constant_integer(LLVMValueRef value, int64_t *result) {
  if (!LLVMIsAConstantInt(value) || LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMIntegerTypeKind ||
      LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64)
    return false;
  *result = LLVMConstIntGetSExtValue(value);
  return true;
}

unsigned attribute_kind(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

LLVMAttributeRef find_attribute(LLVMValueRef function_or_call, unsigned index, const char *name) {
  unsigned kind = attribute_kind(name);
  if (!kind)
    return NULL;
  return LLVMIsAFunction(function_or_call)
             ? LLVMGetEnumAttributeAtIndex(function_or_call, index, kind)
             : LLVMGetCallSiteEnumAttribute(function_or_call, index, kind);
}

bool has_attribute(LLVMValueRef function_or_call, const char *name) {
  return find_attribute(function_or_call, LLVMAttributeFunctionIndex, name) != NULL;
}

void add_attribute(Pass *pass, LLVMValueRef function, const char *name) {
  LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                          LLVMCreateEnumAttribute(pass->context, attribute_kind(name), 0));
}

const char *string_attribute(LLVMValueRef function, const char *name) {
  LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                                             name, (unsigned)strlen(name));
  unsigned length = 0;
  return attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
}

LLVMTypeRef byval_type_at(LLVMValueRef function_or_call, unsigned number) {
  LLVMAttributeRef attribute = find_attribute(function_or_call, number + 1, "byval");
  if (!attribute && direct_callee(function_or_call))
    attribute = find_attribute(direct_callee(function_or_call), number + 1, "byval");
  return attribute ? LLVMGetTypeAttributeValue(attribute) : NULL;
}

LLVMTypeRef byval_type(LLVMValueRef value) {
  return LLVMIsAArgument(value) ? byval_type_at(function_of(value), bridge_parameter_number(value))
                                : NULL;
}

void set_string_attribute(LLVMValueRef function, const char *name, const char *value) {
  if (value)
    LLVMAddTargetDependentFunctionAttr(function, name, value);
  else
    LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name,
                                     (unsigned)strlen(name));
}

void use_options_of(Pass *pass, LLVMValueRef function) {
  pass->options = *pass->build_options;
  parse_options(&pass->options, string_attribute(function, ATTRIBUTE_OPTIONS), NULL, 0);
}

void remove_attribute(LLVMValueRef function_or_call, unsigned index, const char *name) {
  if (!find_attribute(function_or_call, index, name))
    return;
  if (LLVMIsAFunction(function_or_call))
    LLVMRemoveEnumAttributeAtIndex(function_or_call, index, attribute_kind(name));
  else
    LLVMRemoveCallSiteEnumAttribute(function_or_call, index, attribute_kind(name));
}

static unsigned metadata_kind(Pass *pass, const char *kind) {
  return LLVMGetMDKindIDInContext(pass->context, kind, (unsigned)strlen(kind));
}

const char *intern_text(Pass *pass, const char *text) {
  unsigned length = 0;
  return LLVMGetMDString(
      LLVMMetadataAsValue(pass->context, LLVMMDStringInContext2(pass->context, text, strlen(text))),
      &length);
}

const char *get_tag(Pass *pass, LLVMValueRef instruction, const char *kind) {
  LLVMValueRef node = LLVMIsAInstruction(instruction)
                          ? LLVMGetMetadata(instruction, metadata_kind(pass, kind))
                          : NULL;
  if (!node || LLVMGetMDNodeNumOperands(node) != 1)
    return NULL;
  LLVMValueRef word = NULL;
  LLVMGetMDNodeOperands(node, &word);
  unsigned length = 0;
  return word ? LLVMGetMDString(word, &length) : NULL;
}

void set_tag(Pass *pass, LLVMValueRef instruction, const char *kind, const char *word) {
  LLVMValueRef node = NULL;
  if (word) {
    LLVMMetadataRef text = LLVMMDStringInContext2(pass->context, word, strlen(word));
    node = LLVMMetadataAsValue(pass->context, LLVMMDNodeInContext2(pass->context, &text, 1));
  }
  LLVMSetMetadata(instruction, metadata_kind(pass, kind), node);
}

LLVMTypeRef integer_type(Pass *pass, unsigned bits) {
  return LLVMIntTypeInContext(pass->context, bits);
}

int64_t store_bytes(Pass *pass, LLVMTypeRef type) {
  return (int64_t)LLVMStoreSizeOfType(pass->layout, type);
}

LLVMTypeRef bytes_type(Pass *pass, int64_t bytes) {
  return integer_type(pass, 8 * (unsigned)bytes);
}

LLVMValueRef constant_of(LLVMTypeRef type, int64_t value) {
  unsigned bits = LLVMGetIntTypeWidth(type);
  uint64_t mask = bits < 64 ? (UINT64_C(1) << bits) - 1 : UINT64_MAX;
  return LLVMConstInt(type, (uint64_t)value & mask, bits >= 64);
}

LLVMValueRef constant_i32(Pass *pass, int64_t value) {
  return constant_of(integer_type(pass, 32), value);
}

LLVMValueRef constant_i64(Pass *pass, int64_t value) {
  return constant_of(integer_type(pass, 64), value);
}

void build_before(Pass *pass, LLVMValueRef instruction) {
  LLVMPositionBuilderBefore(pass->builder, instruction);
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
  LLVMMetadataRef scope = LLVMGetSubprogram(function_of(instruction));
  if (!location && scope)
    location = LLVMDIBuilderCreateDebugLocation(pass->context, 0, 0, scope, NULL);
  LLVMSetCurrentDebugLocation2(pass->builder, location);
}

LLVMValueRef build_alloca(Pass *pass, LLVMValueRef function, LLVMTypeRef type, unsigned alignment,
                          const char *name) {
  LLVMPositionBuilderBeforeInstrAndDbgRecords(pass->builder, first_instruction(function));
  LLVMSetCurrentDebugLocation2(pass->builder, NULL);
  LLVMValueRef alloca = LLVMBuildAlloca(pass->builder, type, name);
  LLVMSetAlignment(alloca, alignment);
  return alloca;
}

LLVMValueRef build_load(Pass *pass, LLVMTypeRef type, LLVMValueRef pointer, unsigned alignment) {
  LLVMValueRef load = LLVMBuildLoad2(pass->builder, type, pointer, "");
  LLVMSetAlignment(load, alignment);
  return load;
}

void build_store(Pass *pass, LLVMValueRef value, LLVMValueRef pointer, unsigned alignment) {
  LLVMSetAlignment(LLVMBuildStore(pass->builder, value, pointer), alignment);
}

LLVMValueRef build_byte_offset(Pass *pass, LLVMValueRef pointer, LLVMValueRef offset) {
  if (LLVMIsNull(offset))
    return pointer;
  return LLVMBuildGEP2(pass->builder, integer_type(pass, 8), pointer, &offset, 1, "");
}

unsigned intrinsic_id(const char *name) {
  return LLVMLookupIntrinsicID(name, strlen(name));
}

LLVMValueRef build_intrinsic(Pass *pass, const char *name, LLVMValueRef *arguments,
                             unsigned count) {
  unsigned id = intrinsic_id(name);
  LLVMTypeRef type = LLVMIntrinsicIsOverloaded(id) ? LLVMTypeOf(arguments[0]) : NULL;
  LLVMValueRef callee = LLVMGetIntrinsicDeclaration(pass->module, id, &type, type != NULL);
  return LLVMBuildCall2(pass->builder, LLVMGlobalGetValueType(callee), callee, arguments, count,
                        "");
}

void erase_all(const Values *instructions) {
  FOR_EACH (instruction, *instructions)
    if (LLVMGetTypeKind(LLVMTypeOf(*instruction)) != LLVMVoidTypeKind)
      LLVMReplaceAllUsesWith(*instruction, LLVMGetPoison(LLVMTypeOf(*instruction)));
  FOR_EACH (instruction, *instructions)
    LLVMInstructionEraseFromParent(*instruction);
}
