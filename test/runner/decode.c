// Decodes functions: their arguments, control flow, calls and accesses to memory.
#include "decoder.h"

#include <string.h>

static LLVMValueRef metadata(LLVMValueRef instruction, const char *kind) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
  return LLVMGetMetadata(instruction, LLVMGetMDKindIDInContext(context, kind, strlen(kind)));
}

LLVMAttributeRef parameter_attribute(LLVMValueRef function, unsigned parameter, const char *name) {
  unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
  return LLVMGetEnumAttributeAtIndex(function, parameter + 1, kind);
}

static void require_defined(Decoder *d, LLVMValueRef value) {
  for (size_t lane = 0; lane < lane_count(d, value); lane++)
    emit(d, (Op){OP_DEFINED, .a = ref_of(d, value) + lane});
}

// A loaded value outside its !range is poison.
static void apply_range(Decoder *d, LLVMValueRef load, LLVMValueRef range) {
  if (LLVMGetMDNodeNumOperands(range) != 2 || lane_count(d, load) != 1)
    return;
  LLVMValueRef bounds[2];
  LLVMGetMDNodeOperands(range, bounds);
  unsigned width = width_of(d, load);
  Ref value = ref_of(d, load), low = ref_of(d, bounds[0]);
  Ref inside = emit_compare(d, LLVMIntULT, width, emit_binary(d, OP_SUB, width, value, low),
                            emit_binary(d, OP_SUB, width, ref_of(d, bounds[1]), low));
  emit(d, (Op){OP_SELECT, .dst = value, .a = inside, .b = value, .c = poison_cell(d)});
}

static void decode_access(Decoder *d, LLVMValueRef access, bool stores) {
  LLVMValueRef pointer = LLVMGetOperand(access, stores);
  LLVMValueRef value = stores ? LLVMGetOperand(access, 0) : access;
  const Shape *shape = shape_of(d, LLVMTypeOf(value));
  if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind && shape->lanes[0].width % 8)
    fail("unsupported: a vector of bits in memory");
  for (size_t i = 0; i < shape->count; i++) {
    Op op = {stores ? OP_STORE : OP_LOAD,     .width = shape->lanes[i].width,
             .space = pointer_space(pointer), .alignment = i ? 1 : LLVMGetAlignment(access),
             .a = ref_of(d, pointer),         .imm = shape->lanes[i].offset};
    *(stores ? &op.b : &op.dst) = ref_of(d, value) + i;
    emit(d, op);
  }
  if (!stores && metadata(access, "range"))
    apply_range(d, access, metadata(access, "range"));
  if (!stores && metadata(access, "noundef"))
    require_defined(d, access);
}

static Op atomic_load(Decoder *d, LLVMValueRef value) {
  unsigned width = width_of(d, LLVMGetOperand(value, 1));
  Op load = {OP_LOAD,
             .width = width,
             .space = pointer_space(LLVMGetOperand(value, 0)),
             .alignment = width / 8,
             .dst = ref_of(d, value),
             .a = operand(d, value, 0)};
  emit(d, load);
  return load;
}

static void atomic_store(Decoder *d, Op load, Ref updated) {
  emit(d, (Op){OP_STORE, .width = load.width, .space = load.space, .a = load.a, .b = updated});
}

void decode_atomic(Decoder *d, LLVMValueRef value, LLVMAtomicRMWBinOp kind) {
  // clang-format off
  static const uint8_t COMBINE[] = {
    [LLVMAtomicRMWBinOpAdd] = OP_ADD, [LLVMAtomicRMWBinOpSub] = OP_SUB,
    [LLVMAtomicRMWBinOpAnd] = OP_AND, [LLVMAtomicRMWBinOpOr] = OP_OR, [LLVMAtomicRMWBinOpXor] = OP_XOR,
    [LLVMAtomicRMWBinOpMax] = OP_SMAX, [LLVMAtomicRMWBinOpMin] = OP_SMIN,
    [LLVMAtomicRMWBinOpUMax] = OP_UMAX, [LLVMAtomicRMWBinOpUMin] = OP_UMIN,
    [LLVMAtomicRMWBinOpFAdd] = OP_FADD, [LLVMAtomicRMWBinOpFSub] = OP_FSUB,
    [LLVMAtomicRMWBinOpFMax] = OP_FMAX, [LLVMAtomicRMWBinOpFMin] = OP_FMIN,
  };
  // clang-format on
  Op load = atomic_load(d, value);
  unsigned width = load.width;
  Ref old = load.dst, given = operand(d, value, 1), updated = given;
  if (kind == LLVMAtomicRMWBinOpUIncWrap) {
    Ref above = emit_binary(d, OP_ADD, width, old, number(d, 1));
    updated = emit_select(d, emit_compare(d, LLVMIntUGE, width, old, given), 0, above);
  } else if (kind == LLVMAtomicRMWBinOpUDecWrap) {
    Ref below = emit_binary(d, OP_SUB, width, old, number(d, 1));
    updated = emit_binary(d, OP_UMIN, width, below, given);
  } else if (kind < COUNT_OF(COMBINE) && COMBINE[kind]) {
    updated = emit_binary(d, COMBINE[kind], width, old, given);
  } else if (kind != LLVMAtomicRMWBinOpXchg) {
    fail("unsupported: this atomic operation");
  }
  atomic_store(d, load, updated);
}

void decode_compare_exchange(Decoder *d, LLVMValueRef value) {
  Op load = atomic_load(d, value);
  Ref equal = emit_compare(d, LLVMIntEQ, load.width, load.dst, operand(d, value, 1));
  emit_moves(d, load.dst + 1, equal, lane_count(d, value) - 1);
  atomic_store(d, load, emit_select(d, equal, operand(d, value, 2), load.dst));
}

static void decode_call(Decoder *d, LLVMValueRef call) {
  LLVMValueRef callee = LLVMGetCalledValue(call);
  if (LLVMIsAInlineAsm(callee)) {
    decode_inline_ptx(d, call);
    return;
  }
  if (LLVMIsAFunction(callee) && LLVMIsDeclaration(callee)) {
    decode_intrinsic(d, call, name_of(callee));
    return;
  }
  if (LLVMIsAFunction(callee) && LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee))
    fail("the call's type is not that of %s", name_of(callee));
  size_t cells = 0;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
    cells += lane_count(d, LLVMGetOperand(call, i));
  Ref arguments = fresh(d, cells), next = arguments;
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    emit_moves(d, next, operand(d, call, i), lane_count(d, LLVMGetOperand(call, i)));
    next += lane_count(d, LLVMGetOperand(call, i));
  }
  emit(d, (Op){OP_CALL, .dst = ref_of(d, call), .a = ref_of(d, callee), .b = arguments,
               .imm = (int64_t)cells});
}

// A phi has a second set of cells, which its predecessors write, so that all change at once.
static Ref phi_inbox(Decoder *d, LLVMValueRef phi) {
  const void *key = (const char *)phi + 1;
  if (!*map_at(&d->refs, key))
    *map_at(&d->refs, key) = fresh(d, lane_count(d, phi));
  return *map_at(&d->refs, key);
}

// Leaves the block's address in the jump until decode_function knows where the block starts.
static void take_edge(Decoder *d, LLVMValueRef terminator, unsigned successor) {
  LLVMBasicBlockRef from = LLVMGetInstructionParent(terminator);
  LLVMBasicBlockRef to = LLVMGetSuccessor(terminator, successor);
  for (LLVMValueRef phi = LLVMGetFirstInstruction(to); LLVMIsAPHINode(phi);
       phi = LLVMGetNextInstruction(phi)) {
    unsigned i = 0;
    while (LLVMGetIncomingBlock(phi, i) != from)
      i++;
    emit_moves(d, phi_inbox(d, phi), ref_of(d, LLVMGetIncomingValue(phi, i)), lane_count(d, phi));
  }
  emit(d, (Op){OP_JUMP, .imm = (intptr_t)to});
}

static void take_edge_if(Decoder *d, Ref condition, LLVMValueRef terminator, unsigned successor) {
  size_t skip = d->function.op_count;
  emit(d, (Op){OP_JUMP_UNLESS, .a = condition});
  take_edge(d, terminator, successor);
  d->function.ops[skip].imm = (int64_t)d->function.op_count;
}

// LLVM 22 moved the cases' values out of the operands, and added this to read them.
#pragma weak LLVMGetSwitchCaseValue
LLVMValueRef LLVMGetSwitchCaseValue(LLVMValueRef Switch, unsigned i);

static void decode_switch(Decoder *d, LLVMValueRef terminator) {
  for (unsigned i = 1; i < LLVMGetNumSuccessors(terminator); i++) {
    Ref label = ref_of(d, LLVMGetSwitchCaseValue ? LLVMGetSwitchCaseValue(terminator, i)
                                                 : LLVMGetOperand(terminator, 2 * i));
    take_edge_if(d, emit_compare(d, LLVMIntEQ, 128, operand(d, terminator, 0), label), terminator,
                 i);
  }
  take_edge(d, terminator, 0);
}

static void decode_instruction(Decoder *d, LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  failure.instruction = instruction;
  switch (opcode) {
  case LLVMAlloca:
    emit(d, (Op){OP_ALLOCA, .space = pointer_space(instruction),
                 .alignment = LLVMGetAlignment(instruction), .dst = ref_of(d, instruction),
                 .a = operand(d, instruction, 0),
                 .imm = (int64_t)LLVMABISizeOfType(d->program->layout,
                                                   LLVMGetAllocatedType(instruction))});
    break;
  case LLVMLoad:
  case LLVMStore:
    decode_access(d, instruction, opcode == LLVMStore);
    break;
  case LLVMAtomicRMW:
    decode_atomic(d, instruction, LLVMGetAtomicRMWBinOp(instruction));
    break;
  case LLVMAtomicCmpXchg:
    decode_compare_exchange(d, instruction);
    break;
  case LLVMFence:
    break;
  case LLVMCall:
    decode_call(d, instruction);
    break;
  case LLVMPHI:
    emit_moves(d, ref_of(d, instruction), phi_inbox(d, instruction), lane_count(d, instruction));
    break;
  case LLVMBr:
    if (LLVMIsConditional(instruction))
      take_edge_if(d, ref_of(d, LLVMGetCondition(instruction)), instruction, 0);
    take_edge(d, instruction, LLVMIsConditional(instruction));
    break;
  case LLVMSwitch:
    decode_switch(d, instruction);
    break;
  case LLVMRet:
    if (LLVMGetNumOperands(instruction))
      emit(d, (Op){OP_RETURN, .a = operand(d, instruction, 0),
                   .imm = (int64_t)lane_count(d, LLVMGetOperand(instruction, 0))});
    else
      emit(d, (Op){.code = OP_RETURN});
    break;
  case LLVMUnreachable:
    emit(d, (Op){.code = OP_TRAP});
    break;
  default:
    decode_expression(d, instruction, opcode);
  }
}

static void decode_parameter(Decoder *d, LLVMValueRef function, unsigned index) {
  LLVMValueRef parameter = LLVMGetParam(function, index);
  failure.instruction = parameter;
  if (parameter_attribute(function, index, "nonnull")) {
    Ref pointer = ref_of(d, parameter);
    emit(d, (Op){OP_SELECT, .dst = pointer, .a = pointer, .b = pointer, .c = poison_cell(d)});
  }
  if (parameter_attribute(function, index, "noundef"))
    require_defined(d, parameter);
  LLVMAttributeRef by_value = parameter_attribute(function, index, "byval");
  if (!by_value)
    return;
  LLVMTypeRef type = LLVMGetTypeAttributeValue(by_value);
  LLVMAttributeRef aligned = parameter_attribute(function, index, "align");
  Ref size = number(d, LLVMABISizeOfType(d->program->layout, type));
  Space space = pointer_space(parameter);
  Ref copy = emit(d, (Op){OP_ALLOCA, .space = space, .a = size, .imm = 1,
                          .alignment = aligned ? LLVMGetEnumAttributeValue(aligned)
                                               : LLVMABIAlignmentOfType(d->program->layout, type)});
  emit(d, (Op){OP_COPY, .space = space, .other_space = space, .a = copy, .b = ref_of(d, parameter),
               .c = size});
  emit_moves(d, ref_of(d, parameter), copy, 1);
}

static void decode_function(Decoder *d, LLVMValueRef function) {
  d->function = (Function){.source = function, .cell_count = 1};
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    ref_of(d, LLVMGetParam(function, i));
  d->function.argument_cells = d->function.cell_count - 1;
  if (LLVMIsDeclaration(function))
    return;
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    decode_parameter(d, function, i);

  Map starts = {0};
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block)) {
    *map_at(&starts, block) = d->function.op_count;
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
      decode_instruction(d, at);
  }
  for (size_t i = 0; i < d->function.op_count; i++) {
    Op *op = &d->function.ops[i];
    if (op->code == OP_JUMP)
      op->imm = (int64_t)*map_at(&starts, (const void *)(intptr_t)op->imm);
  }
}

void decode_kernel(Program *program, LLVMValueRef kernel) {
  Decoder d = {.program = program};
  ref_of(&d, kernel);
  // Naming a function adds it to the list.
  for (size_t i = 0; i < program->function_count; i++) {
    decode_function(&d, program->functions[i].source);
    program->functions[i] = d.function;
  }
  failure.instruction = NULL;
}
