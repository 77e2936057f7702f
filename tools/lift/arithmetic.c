// Integer and bitwise instructions. PTX has no poison, so nothing here may make any.
#include "lift/lifter.h"

typedef struct {
  Function *function;
  Pass *pass;
  LLVMBuilderRef builder;
  const Instruction *instruction;
  unsigned bits;
  bool is_signed;
} Work;

static LLVMValueRef source_of(const Work *work, size_t number, unsigned bits) {
  return read_operand(work->function, &work->instruction->operands.at[number], bits);
}

static LLVMValueRef source(const Work *work, size_t number) {
  return source_of(work, number, work->bits);
}

// -1 unless the operand is a small number.
static int small_number(const Work *work, size_t number) {
  const Operand *operand = &work->instruction->operands.at[number];
  return operand->kind == OPERAND_NUMBER && operand->value <= UINT8_MAX ? (int)operand->value : -1;
}

static LLVMValueRef constant(const Work *work, uint64_t value) {
  return constant_of(integer_type(work->pass, work->bits), (int64_t)value);
}

static LLVMValueRef binary(const Work *work) {
  Span name = work->instruction->opcode;
  LLVMOpcode opcode = span_is(name, "add")   ? LLVMAdd
                      : span_is(name, "sub") ? LLVMSub
                      : span_is(name, "and") ? LLVMAnd
                      : span_is(name, "or")  ? LLVMOr
                                             : LLVMXor;
  LLVMValueRef left = source(work, 1);
  return LLVMBuildBinOp(work->builder, opcode, left, source(work, 2), "");
}

static LLVMValueRef multiply(const Work *work) {
  const Instruction *instruction = work->instruction;
  unsigned bits = has_modifier(instruction, ".lo") ? work->bits : 2 * work->bits;
  if (bits > 64 || instruction->modifier_count != 1)
    return NULL;
  LLVMValueRef left = resize(work->pass, source(work, 1), bits, work->is_signed);
  LLVMValueRef right = resize(work->pass, source(work, 2), bits, work->is_signed);
  LLVMValueRef product = LLVMBuildMul(work->builder, left, right, "");
  if (has_modifier(instruction, ".hi")) {
    product = LLVMBuildLShr(work->builder, product, constant_of(LLVMTypeOf(left), work->bits), "");
    bits = work->bits;
    product = resize(work->pass, product, bits, false);
  }
  return instruction->operands.count == 4
             ? LLVMBuildAdd(work->builder, product, source_of(work, 3, bits), "")
             : product;
}

// LLVM takes a division that could trap for one that doesn't run.
static LLVMValueRef divide(const Work *work) {
  const Operand *divisor = &work->instruction->operands.at[2];
  if (divisor->kind != OPERAND_NUMBER || !divisor->value || divisor->value >> (work->bits - 1))
    return NULL;
  LLVMOpcode opcode = span_is(work->instruction->opcode, "div")
                          ? (work->is_signed ? LLVMSDiv : LLVMUDiv)
                          : (work->is_signed ? LLVMSRem : LLVMURem);
  return LLVMBuildBinOp(work->builder, opcode, source(work, 1), source(work, 2), "");
}

static LLVMValueRef shift(const Work *work) {
  LLVMBuilderRef builder = work->builder;
  LLVMValueRef value = source(work, 1);
  LLVMValueRef amount = source_of(work, 2, 32);
  LLVMValueRef fits =
      LLVMBuildICmp(builder, LLVMIntULT, amount, constant_i32(work->pass, work->bits), "");
  amount = resize(work->pass, amount, work->bits, false);
  bool goes_left = span_is(work->instruction->opcode, "shl");
  bool keeps_sign = !goes_left && work->is_signed;
  LLVMValueRef clamped =
      keeps_sign ? amount
                 : LLVMBuildBinOp(builder, goes_left ? LLVMShl : LLVMLShr, value, amount, "");
  LLVMValueRef otherwise = constant(work, keeps_sign ? work->bits - 1 : 0);
  if (LLVMIsAConstant(fits)) {
    clamped = LLVMIsNull(fits) ? otherwise : clamped;
  } else {
    clamped = LLVMBuildSelect(builder, fits, clamped, otherwise, "");
    set_tag(work->pass, clamped, TAG_CLAMP, goes_left ? "shl.b" : keeps_sign ? "shr.s" : "shr.u");
  }
  return keeps_sign ? LLVMBuildAShr(builder, value, clamped, "") : clamped;
}

static LLVMValueRef funnel(const Work *work) {
  if (!has_modifier(work->instruction, ".wrap"))
    return NULL;
  LLVMValueRef values[3];
  values[1] = source(work, 1);
  values[0] = source(work, 2);
  values[2] = source(work, 3);
  return build_intrinsic(
      work->pass, has_modifier(work->instruction, ".l") ? "llvm.fshl" : "llvm.fshr", values, 3);
}

static LLVMValueRef extreme(const Work *work) {
  static const char *const names[2][2] = {{"llvm.umax", "llvm.umin"}, {"llvm.smax", "llvm.smin"}};
  LLVMValueRef values[2] = {source(work, 1)};
  values[1] = source(work, 2);
  return build_intrinsic(
      work->pass, names[work->is_signed][span_is(work->instruction->opcode, "min")], values, 2);
}

static LLVMValueRef unary(const Work *work) {
  Span name = work->instruction->opcode;
  LLVMValueRef values[] = {source(work, 1), constant_of(integer_type(work->pass, 1), 0)};
  if (span_is(name, "neg"))
    return LLVMBuildNeg(work->builder, values[0], "");
  if (span_is(name, "not"))
    return LLVMBuildNot(work->builder, values[0], "");
  if (span_is_among(name, "abs clz"))
    return build_intrinsic(work->pass, span_is(name, "abs") ? "llvm.abs" : "llvm.ctlz", values, 2);
  return build_intrinsic(work->pass, span_is(name, "popc") ? "llvm.ctpop" : "llvm.bitreverse",
                         values, 1);
}

static bool is_whole_field(const Work *work, int position, int length) {
  return position >= 0 && length > 0 && position + length <= (int)work->bits;
}

static LLVMValueRef extract_field(const Work *work) {
  int position = small_number(work, 2);
  int length = small_number(work, 3);
  if (!is_whole_field(work, position, length))
    return NULL;
  LLVMValueRef top = LLVMBuildShl(work->builder, source(work, 1),
                                  constant(work, work->bits - position - length), "");
  return LLVMBuildBinOp(work->builder, work->is_signed ? LLVMAShr : LLVMLShr, top,
                        constant(work, work->bits - length), "");
}

static LLVMValueRef insert_field(const Work *work) {
  int position = small_number(work, 3);
  int length = small_number(work, 4);
  if (!is_whole_field(work, position, length))
    return NULL;
  uint64_t mask = UINT64_MAX >> (64 - length) << position;
  LLVMValueRef field = LLVMBuildShl(work->builder, source(work, 1), constant(work, position), "");
  field = LLVMBuildAnd(work->builder, field, constant(work, mask), "");
  return LLVMBuildOr(work->builder, field,
                     LLVMBuildAnd(work->builder, source(work, 2), constant(work, ~mask), ""), "");
}

static const struct {
  const char *opcodes, *modifiers;
  size_t operands;
  LLVMValueRef (*build)(const Work *);
} forms[] = {
    {"add sub and or xor", "", 3, binary},
    {"mul", ".lo .hi .wide", 3, multiply},
    {"mad", ".lo .hi .wide", 4, multiply},
    {"shl shr", "", 3, shift},
    {"shf", ".l .r .wrap", 4, funnel},
    {"min max", "", 3, extreme},
    {"neg not abs clz popc brev", "", 2, unary},
    {"div rem", "", 3, divide},
    {"bfe", "", 4, extract_field},
    {"bfi", "", 5, insert_field},
};

bool lift_arithmetic(Function *function, const Instruction *instruction) {
  Type type = instruction->types[0];
  if (instruction->type_count != 1 || type.kind == 'f' || type.bits > 64)
    return false;
  Work work = {function,    function->pass, function->pass->builder,
               instruction, type.bits,      type.kind == 's'};
  for (size_t i = 0; i < COUNT_OF(forms); i++) {
    if (instruction->operands.count != forms[i].operands ||
        !span_is_among(instruction->opcode, forms[i].opcodes) ||
        !has_only(instruction, forms[i].modifiers))
      continue;
    LLVMValueRef result = forms[i].build(&work);
    if (result)
      write_operand(function, instruction->operands.at, result, work.is_signed);
    return result;
  }
  return false;
}
