// Decodes the instructions and constant expressions that only compute a value.
#include "decoder.h"

void emit_lanewise(Decoder *d, Op op, LLVMValueRef value, unsigned operands) {
  const Shape *shape = shape_of(d, LLVMTypeOf(value));
  LLVMValueRef first = LLVMGetOperand(value, 0);
  Ref *inputs[] = {&op.a, &op.b, &op.c};
  for (size_t lane = 0; lane < shape->count; lane++) {
    for (unsigned i = 0; i < operands && i < COUNT_OF(inputs); i++) {
      LLVMValueRef input = LLVMGetOperand(value, i);
      *inputs[i] = ref_of(d, input) + (lane_count(d, input) > 1 ? lane : 0);
    }
    op.dst = ref_of(d, value) + lane;
    op.to = shape->lanes[lane].width;
    op.width = op.code == OP_FREEZE ? op.to : width_of(d, first);
    emit(d, op);
  }
}

static uint8_t poison_flags(LLVMValueRef value, LLVMOpcode opcode) {
  if (!LLVMIsAInstruction(value))
    return 0;
  switch (opcode) {
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
  case LLVMShl:
  case LLVMTrunc:
    return (LLVMGetNUW(value) ? FLAG_NUW : 0) | (LLVMGetNSW(value) ? FLAG_NSW : 0);
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMLShr:
  case LLVMAShr:
    return LLVMGetExact(value) ? FLAG_EXACT : 0;
  case LLVMZExt:
  case LLVMUIToFP:
    return LLVMGetNNeg(value) ? FLAG_EXACT : 0;
  case LLVMOr:
    return LLVMGetIsDisjoint(value) ? FLAG_EXACT : 0;
  default:
    return 0;
  }
}

static void decode_gep(Decoder *d, LLVMValueRef gep) {
  LLVMTargetDataRef layout = d->program->layout;
  LLVMGEPNoWrapFlags no_wrap = LLVMGEPGetNoWrapFlags(gep);
  Op step = {OP_INDEX, .to = width_of(d, gep), .space = pointer_space(gep),
             .flags = (no_wrap & LLVMGEPFlagInBounds ? FLAG_EXACT : 0) |
                      (no_wrap & LLVMGEPFlagNUW ? FLAG_NUW : 0)};
  for (size_t lane = 0; lane < lane_count(d, gep); lane++) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    step.dst = ref_of(d, gep) + lane;
    step.a = operand(d, gep, 0) + (lane_count(d, LLVMGetOperand(gep, 0)) > 1 ? lane : 0);
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
      LLVMValueRef index = LLVMGetOperand(gep, i);
      step.width = width_of(d, index);
      if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
        LLVMValueRef scalar = lane_count(d, index) > 1 ? LLVMGetAggregateElement(index, 0) : index;
        unsigned field = LLVMConstIntGetZExtValue(scalar);
        step.b = number(d, 1);
        step.imm = (int64_t)LLVMOffsetOfElement(layout, type, field);
        type = LLVMStructGetTypeAtIndex(type, field);
      } else {
        type = i > 1 ? LLVMGetElementType(type) : type;
        step.b = ref_of(d, index) + (lane_count(d, index) > 1 ? lane : 0);
        step.imm = (int64_t)LLVMABISizeOfType(layout, type);
      }
      if (!LLVMIsNull(index))
        step.a = emit(d, step);
    }
    if (step.a != step.dst)
      emit_moves(d, step.dst, step.a, 1);
  }
}

static void decode_bitcast(Decoder *d, LLVMValueRef cast) {
  unsigned from = width_of(d, LLVMGetOperand(cast, 0)), to = width_of(d, cast);
  for (unsigned lane = 0; lane < lane_count(d, cast); lane++) {
    Ref result = 0;
    for (unsigned bit = lane * to / from * from; bit < (lane + 1) * to; bit += from) {
      Ref piece = operand(d, cast, 0) + bit / from;
      if (bit < lane * to)
        piece = emit_binary(d, OP_LSHR, 128, piece, number(d, lane * to - bit));
      else if (bit > lane * to)
        piece = emit_binary(d, OP_SHL, 128, piece, number(d, bit - lane * to));
      result = result ? emit_binary(d, OP_OR, 128, result, piece) : piece;
    }
    emit(d, (Op){OP_RESIZE, .width = 128, .to = to, .dst = ref_of(d, cast) + lane, .a = result});
  }
}

// The first lane of the member that an extractvalue or insertvalue names.
static size_t member_lane(Decoder *d, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(value, 0));
  size_t lane = 0;
  for (unsigned i = 0; i < LLVMGetNumIndices(value); i++) {
    unsigned index = LLVMGetIndices(value)[i];
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      for (unsigned field = 0; field < index; field++)
        lane += shape_of(d, LLVMStructGetTypeAtIndex(type, field))->count;
      type = LLVMStructGetTypeAtIndex(type, index);
    } else {
      type = LLVMGetElementType(type);
      lane += index * shape_of(d, type)->count;
    }
  }
  return lane;
}

// A lane out of range makes the result of either instruction poison.
static void decode_lane_access(Decoder *d, LLVMValueRef value, bool inserts) {
  Ref vector = operand(d, value, 0), index = operand(d, value, inserts ? 2 : 1);
  Ref dst = ref_of(d, value), found = poison_cell(d), poison = found;
  size_t count = lane_count(d, LLVMGetOperand(value, 0));
  Ref in_range = emit_compare(d, LLVMIntULT, 128, index, number(d, count));
  for (size_t lane = 0; lane < count; lane++) {
    Ref chosen = emit_compare(d, LLVMIntEQ, 128, index, number(d, lane));
    if (inserts) {
      Ref updated = emit_select(d, chosen, operand(d, value, 1), vector + lane);
      emit(d, (Op){OP_SELECT, .dst = dst + lane, .a = in_range, .b = updated, .c = poison});
    } else {
      found = emit(d, (Op){OP_SELECT, .dst = dst, .a = chosen, .b = vector + lane, .c = found});
    }
  }
}

static void decode_shuffle_vector(Decoder *d, LLVMValueRef shuffle) {
  int count = (int)lane_count(d, LLVMGetOperand(shuffle, 0));
  for (unsigned lane = 0; lane < LLVMGetNumMaskElements(shuffle); lane++) {
    int pick = LLVMGetMaskValue(shuffle, lane);
    Ref from = pick < 0 ? poison_cell(d) : operand(d, shuffle, pick / count) + pick % count;
    emit_moves(d, ref_of(d, shuffle) + lane, from, 1);
  }
}

// clang-format off
static const uint8_t LANEWISE[] = {
  [LLVMAdd] = OP_ADD, [LLVMSub] = OP_SUB, [LLVMMul] = OP_MUL,
  [LLVMUDiv] = OP_UDIV, [LLVMSDiv] = OP_SDIV, [LLVMURem] = OP_UREM, [LLVMSRem] = OP_SREM,
  [LLVMAnd] = OP_AND, [LLVMOr] = OP_OR, [LLVMXor] = OP_XOR,
  [LLVMShl] = OP_SHL, [LLVMLShr] = OP_LSHR, [LLVMAShr] = OP_ASHR,
  [LLVMFAdd] = OP_FADD, [LLVMFSub] = OP_FSUB, [LLVMFMul] = OP_FMUL, [LLVMFDiv] = OP_FDIV,
  [LLVMFRem] = OP_FREM, [LLVMFNeg] = OP_FNEG,
  [LLVMTrunc] = OP_RESIZE, [LLVMZExt] = OP_RESIZE, [LLVMSExt] = OP_SEXT,
  [LLVMPtrToInt] = OP_RESIZE, [LLVMIntToPtr] = OP_RESIZE, [LLVMAddrSpaceCast] = OP_CAST_SPACE,
  [LLVMFPTrunc] = OP_FRESIZE, [LLVMFPExt] = OP_FRESIZE,
  [LLVMFPToUI] = OP_FPTOUI, [LLVMFPToSI] = OP_FPTOSI, [LLVMUIToFP] = OP_UITOFP, [LLVMSIToFP] = OP_SITOFP,
  [LLVMICmp] = OP_ICMP, [LLVMFCmp] = OP_FCMP, [LLVMSelect] = OP_SELECT, [LLVMFreeze] = OP_FREEZE,
};
// clang-format on

static void decode_lanewise(Decoder *d, LLVMValueRef value, LLVMOpcode opcode) {
  if (opcode >= COUNT_OF(LANEWISE) || !LANEWISE[opcode])
    fail("unsupported: this instruction");
  Op op = {LANEWISE[opcode], .flags = poison_flags(value, opcode)};
  if (opcode == LLVMICmp)
    op.imm = LLVMGetICmpPredicate(value);
  if (opcode == LLVMFCmp)
    op.imm = LLVMGetFCmpPredicate(value);
  if (opcode == LLVMAddrSpaceCast) {
    op.space = pointer_space(LLVMGetOperand(value, 0));
    op.other_space = pointer_space(value);
  }
  emit_lanewise(d, op, value, LLVMGetNumOperands(value));
}

void decode_expression(Decoder *d, LLVMValueRef value, LLVMOpcode opcode) {
  switch (opcode) {
  case LLVMGetElementPtr:
    decode_gep(d, value);
    break;
  case LLVMBitCast:
    decode_bitcast(d, value);
    break;
  case LLVMExtractElement:
  case LLVMInsertElement:
    decode_lane_access(d, value, opcode == LLVMInsertElement);
    break;
  case LLVMShuffleVector:
    decode_shuffle_vector(d, value);
    break;
  case LLVMExtractValue:
    emit_moves(d, ref_of(d, value), operand(d, value, 0) + member_lane(d, value),
               lane_count(d, value));
    break;
  case LLVMInsertValue:
    emit_moves(d, ref_of(d, value), operand(d, value, 0), lane_count(d, value));
    emit_moves(d, ref_of(d, value) + member_lane(d, value), operand(d, value, 1),
               lane_count(d, LLVMGetOperand(value, 1)));
    break;
  default:
    decode_lanewise(d, value, opcode);
  }
}
