// Decodes calls to LLVM's and NVVM's intrinsics, under their names in LLVM 19 to 22.
#include "decoder.h"

#include <string.h>

typedef struct {
  const char *name;
  int code;
} Named;

// Whether a name is `stem`, or continues from it after a dot. If so, moves past both.
static bool take(const char **name, const char *stem) {
  size_t length = strlen(stem);
  if (strncmp(*name, stem, length) != 0 || ((*name)[length] && (*name)[length] != '.'))
    return false;
  *name += length + ((*name)[length] == '.');
  return true;
}

static int take_any(const char **name, const Named *table) {
  for (; table->name; table++)
    if (take(name, table->name))
      return table->code;
  return -1;
}

// clang-format off
static const Named LANEWISE[] = {
  {"umin", OP_UMIN}, {"umax", OP_UMAX}, {"smin", OP_SMIN}, {"smax", OP_SMAX}, {"abs", OP_ABS},
  {"uadd.sat", OP_UADD_SAT}, {"usub.sat", OP_USUB_SAT}, {"sadd.sat", OP_SADD_SAT}, {"ssub.sat", OP_SSUB_SAT},
  {"fshl", OP_FSHL}, {"fshr", OP_FSHR}, {"ctpop", OP_CTPOP}, {"ctlz", OP_CTLZ}, {"cttz", OP_CTTZ},
  {"bswap", OP_BSWAP}, {"bitreverse", OP_BITREVERSE}, {"ucmp", OP_UCMP}, {"scmp", OP_SCMP},
  {"ptrmask", OP_AND}, {"expect", OP_MOVE}, {"ssa.copy", OP_MOVE}, {"ptr.annotation", OP_MOVE},
  {"fma", OP_FMA}, {"fmuladd", OP_FMULADD}, {"minnum", OP_FMIN}, {"maxnum", OP_FMAX}, {"sqrt", OP_SQRT},
  {"floor", OP_FLOOR}, {"ceil", OP_CEIL}, {"trunc", OP_FTRUNC}, {"rint", OP_RINT}, {"fabs", OP_FABS},
  {"copysign", OP_COPYSIGN}, {"is.fpclass", OP_FCLASS},
  {"nvvm.prmt", OP_PRMT}, {"nvvm.internal.addrspace.wrap", OP_MOVE}, {"nvvm.ptr.gen.to.param", OP_MOVE},
  {0},
};
static const Named WITHOUT_EFFECT[] = {
  {"dbg", 0}, {"var.annotation", 0}, {"experimental.noalias.scope.decl", 0}, {"donothing", 0},
  {"sideeffect", 0}, {"fake.use", 0}, {"invariant.start", 0}, {"invariant.end", 0}, {"nvvm.membar", 0},
  {"nvvm.nanosleep", 0}, {"nvvm.cp.async.commit", 0}, {"nvvm.cp.async.wait", 0}, {0},
};
static const Named REDUCTIONS[] = {
  {"add", OP_ADD}, {"mul", OP_MUL}, {"and", OP_AND}, {"or", OP_OR}, {"xor", OP_XOR},
  {"umin", OP_UMIN}, {"umax", OP_UMAX}, {"smin", OP_SMIN}, {"smax", OP_SMAX}, {0},
};
static const Named OVERFLOWING[] = {
  {"uadd.with.overflow", OP_ADD}, {"usub.with.overflow", OP_SUB}, {"umul.with.overflow", OP_MUL},
  {"sadd.with.overflow", OP_ADD}, {"ssub.with.overflow", OP_SUB}, {"smul.with.overflow", OP_MUL}, {0},
};
static const Named SPECIALS[] = {
  {"tid", SPECIAL_TID}, {"ntid", SPECIAL_NTID}, {"ctaid", SPECIAL_CTAID}, {"nctaid", SPECIAL_NCTAID},
  {"laneid", SPECIAL_LANE}, {"warpid", SPECIAL_WARP}, {"warpsize", SPECIAL_WARP_SIZE},
  {"dynamic_smem_size", SPECIAL_DYNAMIC_SHARED}, {"nsmid", SPECIAL_MULTIPROCESSORS}, {0},
};
static const Named SPACES[] = {
  {"global", SPACE_GLOBAL}, {"shared", SPACE_SHARED}, {"const", SPACE_CONSTANT}, {"local", SPACE_LOCAL}, {0},
};
// The scoped minimum and maximum are signed, as the back end emits them.
static const Named ATOMICS[] = {
  {"add.gen.f", LLVMAtomicRMWBinOpFAdd}, {"add", LLVMAtomicRMWBinOpAdd}, {"exch", LLVMAtomicRMWBinOpXchg},
  {"and", LLVMAtomicRMWBinOpAnd}, {"or", LLVMAtomicRMWBinOpOr}, {"xor", LLVMAtomicRMWBinOpXor},
  {"min", LLVMAtomicRMWBinOpMin}, {"max", LLVMAtomicRMWBinOpMax},
  {"inc", LLVMAtomicRMWBinOpUIncWrap}, {"load.inc", LLVMAtomicRMWBinOpUIncWrap},
  {"dec", LLVMAtomicRMWBinOpUDecWrap}, {"load.dec", LLVMAtomicRMWBinOpUDecWrap}, {0},
};
// clang-format on

static unsigned stated_alignment(LLVMValueRef call, unsigned argument) {
  unsigned kind = LLVMGetEnumAttributeKindForName("align", strlen("align"));
  LLVMAttributeRef alignment = LLVMGetCallSiteEnumAttribute(call, argument + 1, kind);
  return alignment ? LLVMGetEnumAttributeValue(alignment) : 1;
}

static void decode_transfer(Decoder *d, LLVMValueRef call, Op op) {
  op.a = operand(d, call, 0);
  op.b = operand(d, call, 1);
  op.c = op.c ? op.c : operand(d, call, 2);
  op.space = pointer_space(LLVMGetOperand(call, 0));
  op.alignment = stated_alignment(call, 0);
  if (op.code == OP_COPY) {
    op.other_space = pointer_space(LLVMGetOperand(call, 1));
    op.other_alignment = stated_alignment(call, 1);
  }
  emit(d, op);
}

static void decode_reduction(Decoder *d, LLVMValueRef call, Opcode code) {
  Ref lanes = operand(d, call, 0), result = lanes;
  for (size_t i = 1; i < lane_count(d, LLVMGetOperand(call, 0)); i++)
    result = emit_binary(d, code, width_of(d, call), result, lanes + i);
  emit_moves(d, ref_of(d, call), result, 1);
}

static void decode_overflow(Decoder *d, LLVMValueRef call, Opcode code, bool is_signed) {
  Op widen = {is_signed ? OP_SEXT : OP_RESIZE, .width = width_of(d, call), .to = 128};
  Ref wide[3];
  for (unsigned i = 0; i < COUNT_OF(wide); i++) {
    widen.a = i < 2 ? operand(d, call, i)
                    : emit(d, (Op){code, .width = widen.width, .dst = ref_of(d, call),
                                   .a = operand(d, call, 0), .b = operand(d, call, 1)});
    wide[i] = emit(d, widen);
  }
  Ref exact = emit_binary(d, code, 128, wide[0], wide[1]);
  emit_moves(d, ref_of(d, call) + 1, emit_compare(d, LLVMIntNE, 128, exact, wide[2]), 1);
}

// Barriers and votes gather who has a predicate true. "All" asks that nobody has it false.
static void decode_poll(Decoder *d, LLVMValueRef call, Op op, bool all, bool any) {
  LLVMValueRef predicate = LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1);
  *(op.code == OP_VOTE ? &op.b : &op.c) =
      emit_compare(d, all ? LLVMIntEQ : LLVMIntNE, 32, ref_of(d, predicate), 0);
  Ref result = emit(d, op);
  if (all || any)
    result = emit_compare(d, all ? LLVMIntEQ : LLVMIntNE, 32, result, 0);
  emit_moves(d, ref_of(d, call), result, 1);
}

static bool decode_barrier(Decoder *d, LLVMValueRef call, const char *name) {
  if (strncmp(name, "bar", 3) != 0 || strstr(name, "arrive") || strstr(name, "cluster"))
    return false;
  bool unaligned = !strncmp(name, "barrier.sync", 12) ||
                   (!strncmp(name, "barrier.cta", 11) && !strstr(name, "aligned"));
  bool polls = lane_count(d, call);
  unsigned arguments = LLVMGetNumArgOperands(call) - polls;
  Op op = {OP_BARRIER, .flags = unaligned ? 0 : FLAG_ALIGNED,
           .a = arguments > 0 ? operand(d, call, 0) : 0,
           .b = arguments > 1 ? operand(d, call, 1) : 0};
  if (polls)
    decode_poll(d, call, op, strstr(name, ".and"), strstr(name, ".or"));
  else
    emit(d, op);
  return true;
}

static Ref emit_lane(Decoder *d) {
  return emit(d, (Op){OP_SPECIAL, .imm = SPECIAL_LANE});
}

// Follows the definition of shfl.sync in the PTX manual.
static void decode_shuffle(Decoder *d, LLVMValueRef call, const char *mode) {
  Ref lane = emit_lane(d), low_five = number(d, 31), control = operand(d, call, 3);
  Ref by = emit_binary(d, OP_AND, 32, operand(d, call, 2), low_five);
  Ref segment =
      emit_binary(d, OP_AND, 32, emit_binary(d, OP_LSHR, 32, control, number(d, 8)), low_five);
  Ref within = emit_binary(d, OP_XOR, 32, segment, low_five);
  Ref first = emit_binary(d, OP_AND, 32, lane, segment);
  Ref limit = emit_binary(d, OP_OR, 32, first, emit_binary(d, OP_AND, 32, control, within));
  bool up = take(&mode, "up");
  Ref source;
  if (take(&mode, "idx"))
    source = emit_binary(d, OP_OR, 32, first, emit_binary(d, OP_AND, 32, by, within));
  else if (take(&mode, "bfly"))
    source = emit_binary(d, OP_XOR, 32, lane, by);
  else
    source = emit_binary(d, up ? OP_SUB : OP_ADD, 32, lane, by);
  Ref valid = emit_compare(d, up ? LLVMIntSGE : LLVMIntSLE, 32, source, limit);
  emit(d, (Op){OP_SHUFFLE, .dst = ref_of(d, call), .a = operand(d, call, 0),
               .b = operand(d, call, 1), .c = emit_select(d, valid, source, lane)});
  emit_moves(d, ref_of(d, call) + 1, valid, lane_count(d, call) - 1);
}

// Eight lanes name the rows of each 8x8 matrix, and four lanes share out each row.
static void decode_load_matrix(Decoder *d, LLVMValueRef call) {
  Ref lane = emit_lane(d), row = emit_binary(d, OP_LSHR, 32, lane, number(d, 2));
  Ref column = emit_binary(d, OP_AND, 32, lane, number(d, 3));
  for (size_t i = 0; i < lane_count(d, call); i++) {
    Ref start = emit(d, (Op){OP_SHUFFLE, .a = number(d, UINT32_MAX), .b = operand(d, call, 0),
                             .c = emit_binary(d, OP_ADD, 32, row, number(d, (Bits)i * 8))});
    Ref at = emit(d, (Op){OP_INDEX, .width = 32, .to = 64, .a = start, .b = column, .imm = 4});
    emit(d, (Op){OP_LOAD, .width = 32, .space = pointer_space(LLVMGetOperand(call, 0)),
                 .dst = ref_of(d, call) + i, .a = at});
  }
}

static bool decode_nvvm(Decoder *d, LLVMValueRef call, const char *name) {
  static const Named SIZES[] = {{"4", 4}, {"8", 8}, {"16", 16}, {0}};
  if (take(&name, "read.ptx.sreg")) {
    int special = take_any(&name, SPECIALS);
    emit(d, (Op){OP_SPECIAL, .dst = ref_of(d, call), .imm = special + (*name ? *name - 'x' : 0)});
    return special >= 0;
  }
  if (take(&name, "isspacep")) {
    int space = take_any(&name, SPACES);
    emit_lanewise(d, (Op){OP_IS_SPACE, .imm = space}, call, 1);
    return space >= 0;
  }
  if (take(&name, "cp.async.ca.shared.global") || take(&name, "cp.async.cg.shared.global")) {
    decode_transfer(d, call, (Op){OP_COPY, .c = number(d, take_any(&name, SIZES))});
    return !*name;
  }
  if (take(&name, "atomic.cas")) {
    decode_compare_exchange(d, call);
  } else if (take(&name, "atomic")) {
    decode_atomic(d, call, (LLVMAtomicRMWBinOp)take_any(&name, ATOMICS));
  } else if (take(&name, "shfl.sync")) {
    decode_shuffle(d, call, name);
  } else if (take(&name, "bar.warp.sync")) {
    emit(d, (Op){OP_VOTE, .a = operand(d, call, 0)});
  } else if (take(&name, "vote") && !take(&name, "uni")) {
    decode_poll(d, call, (Op){OP_VOTE, .a = operand(d, call, 0)}, strstr(name, "all.") == name,
                strstr(name, "any.") == name);
  } else if (take(&name, "ldmatrix.sync.aligned.m8n8") && !strstr(name, "trans")) {
    decode_load_matrix(d, call);
  } else {
    return decode_barrier(d, call, name);
  }
  return true;
}

static bool decode_llvm(Decoder *d, LLVMValueRef call, const char *name) {
  bool is_signed = *name == 's';
  int code = take_any(&name, LANEWISE);
  if (code >= 0) {
    emit_lanewise(d, (Op){.code = code}, call, LLVMGetNumArgOperands(call));
    return true;
  }
  code = take_any(&name, OVERFLOWING);
  if (code >= 0) {
    decode_overflow(d, call, code, is_signed);
    return lane_count(d, call) == 2;
  }
  if (take(&name, "vector.reduce")) {
    code = take_any(&name, REDUCTIONS);
    decode_reduction(d, call, code);
    return code >= 0;
  }
  if (take(&name, "memcpy")) {
    decode_transfer(d, call, (Op){.code = OP_COPY});
  } else if (take(&name, "memmove")) {
    decode_transfer(d, call, (Op){OP_COPY, .flags = FLAG_MAY_OVERLAP});
  } else if (take(&name, "memset")) {
    decode_transfer(d, call, (Op){.code = OP_SET});
  } else if (take(&name, "lifetime")) {
    LLVMValueRef pointer = LLVMGetOperand(call, LLVMGetNumArgOperands(call) - 1);
    emit(d, (Op){OP_LIFETIME, .space = pointer_space(pointer), .a = ref_of(d, pointer),
                 .imm = take(&name, "start")});
  } else if (take(&name, "assume")) {
    emit(d, (Op){OP_ASSUME, .a = operand(d, call, 0)});
  } else if (take(&name, "trap")) {
    emit(d, (Op){.code = OP_TRAP});
  } else {
    return take_any(&name, WITHOUT_EFFECT) >= 0 ||
           (take(&name, "nvvm") && decode_nvvm(d, call, name));
  }
  return true;
}

void decode_intrinsic(Decoder *d, LLVMValueRef call, const char *name) {
  const char *rest = name;
  if (!take(&rest, "llvm") || !decode_llvm(d, call, rest))
    fail("unsupported: a call to %s", name);
}
