// A tiny part is one integer of up to 64 bits, indexed by shifts. Where every value that is stored
// provably needs only a few bits, as in an array of flags or a permutation, only those are kept.
#include "promote/address.h"
#include "promote/bits.h"
#include "promote/storage.h"
#include "support/ir.h"

enum { MAX_BITS = 64, MAX_TRACED_VALUES = 32 };

static unsigned bits_of(uint64_t value) {
  unsigned bits = 1;
  while (bits < MAX_BITS && value >> bits)
    bits *= 2;
  return bits;
}

// The bits that any element of a stored value needs, given that those read from the part fit.
static unsigned stored_bits(Pass *pass, const Part *part, LLVMValueRef store, const Map *reads) {
  LLVMValueRef stored = LLVMGetOperand(store, 0);
  int64_t constant = 0;
  unsigned bits = 1;
  if (constant_integer(stored, &constant) && part->unit_bytes < 8) {
    uint64_t all = LLVMConstIntGetZExtValue(stored);
    for (; all; all >>= 8 * part->unit_bytes)
      bits = MAX(bits, bits_of(all & ((UINT64_C(1) << 8 * part->unit_bytes) - 1)));
    return bits;
  }
  if (LLVMTypeOf(stored) != bytes_type(pass, part->unit_bytes))
    return MAX_BITS;
  Values values = {0};
  Map seen = {0};
  PUSH(pass->arena, &values, stored);
  for (size_t next = 0; next < values.count; next++) {
    LLVMValueRef value = values.at[next];
    if (map_get(reads, value) || !set_add(pass->arena, &seen, value))
      continue;
    // Only the stored value itself is sure to be available at the store.
    LLVMValueRef at = value != stored && LLVMIsAInstruction(value) ? value : store;
    IntegerFacts facts = bridge_integer_facts(pass->analyses, value, at);
    if (facts.min >= 0 && bits_of((uint64_t)facts.max) < 8 * part->unit_bytes) {
      bits = MAX(bits, bits_of((uint64_t)facts.max));
      continue;
    }
    if ((!LLVMIsAPHINode(value) && !LLVMIsASelectInst(value)) || values.count > MAX_TRACED_VALUES)
      return MAX_BITS;
    for (int i = LLVMIsASelectInst(value) ? 1 : 0; i < LLVMGetNumOperands(value); i++) {
      LLVMValueRef input = LLVMGetOperand(value, i);
      if (LLVMIsAArgument(input))
        return MAX_BITS;
      PUSH(pass->arena, &values, input);
    }
  }
  return bits;
}

static unsigned element_bits(Pass *pass, const Part *part) {
  Map reads = {0};
  FOR_EACH (each, part->accesses) {
    const Access *access = *each;
    int64_t start = MAX(access->offsets.first, part->begin) - part->begin;
    if ((start | access->offsets.step | bytes_within(part, access)) % part->unit_bytes ||
        (part->begin - access->offsets.first) % part->unit_bytes)
      return MAX_BITS;
    if (LLVMIsALoadInst(access->instruction) && bytes_within(part, access) == access->bytes)
      set_add(pass->arena, &reads, access->instruction);
  }
  unsigned bits = 1;
  FOR_EACH (each, part->accesses) {
    LLVMValueRef instruction = (*each)->instruction;
    if (LLVMIsAStoreInst(instruction)) {
      unsigned stored = stored_bits(pass, part, instruction, &reads);
      bits = MAX(bits, stored);
    } else if ((*each)->writes &&
               !(LLVMIsAMemSetInst(instruction) && LLVMIsNull(LLVMGetOperand(instruction, 1)))) {
      return MAX_BITS;
    }
  }
  return bits;
}

bool plan_packing(Pass *pass, Part *part) {
  int64_t bytes = part_bytes(part);
  if (8 * bytes <= MAX_BITS) {
    part->unit_bytes = 1;
    part->unit_bits = 8;
    return true;
  }
  part->unit_bytes = 8;
  FOR_EACH (access, part->accesses)
    if (is_indexed(*access))
      part->unit_bytes = greatest_common_divisor(part->unit_bytes, (*access)->bytes);
  if (bytes % part->unit_bytes || bytes / part->unit_bytes > MAX_BITS)
    return false;
  part->unit_bits = element_bits(pass, part);
  return bytes / part->unit_bytes * part->unit_bits <= MAX_BITS;
}

static bool keeps_every_bit(const Part *part) {
  return part->unit_bits == 8 * part->unit_bytes;
}

static void reset(Pass *pass, const Part *part) {
  LLVMBuildStore(pass->builder, LLVMConstNull(LLVMGetAllocatedType(part->base)), part->base);
}

static void prepare(Pass *pass, Part *part) {
  int64_t bits = part_bytes(part) / part->unit_bytes * part->unit_bits;
  part->base = build_alloca(pass, part->object->function, integer_type(pass, bits <= 32 ? 32 : 64),
                            8, name_of(part->object->root));
  reset(pass, part);
  if (keeps_every_bit(part))
    bridge_describe_piece(part->object->root, part->base, (uint64_t)part->begin,
                          (uint64_t)part_bytes(part));
}

static int64_t extent(const Piece *piece) {
  int64_t unit = piece->part->unit_bytes;
  return keeps_every_bit(piece->part) ? piece->bytes
                                      : MIN(piece->bytes, unit - piece->offsets.first % unit);
}

// Frozen and in range, so that a write can't turn the other elements into poison.
static LLVMValueRef build_shift(const Piece *piece, LLVMTypeRef word) {
  Pass *pass = piece->pass;
  const Part *part = piece->part;
  LLVMValueRef shift =
      constant_i32(pass, piece->offsets.first / part->unit_bytes * part->unit_bits);
  if (piece->offsets.step) {
    LLVMValueRef step =
        constant_i32(pass, piece->offsets.step / part->unit_bytes * part->unit_bits);
    shift = LLVMBuildAdd(pass->builder, LLVMBuildMul(pass->builder, choice_of(piece), step, ""),
                         shift, "");
    shift =
        LLVMBuildAnd(pass->builder, shift, constant_i32(pass, LLVMGetIntTypeWidth(word) - 1), "");
  }
  return LLVMBuildZExtOrBitCast(pass->builder, shift, word, "");
}

static LLVMValueRef mask_of(const Piece *piece, LLVMTypeRef word) {
  int64_t bits = MAX(piece->bytes / piece->part->unit_bytes, 1) * piece->part->unit_bits;
  return constant_of(word, (int64_t)(UINT64_MAX >> (MAX_BITS - bits)));
}

// Writes cover whole elements, but a copy or an aggregate load may read one in pieces.
static LLVMValueRef read(const Piece *piece, LLVMTypeRef type) {
  LLVMBuilderRef builder = piece->pass->builder;
  LLVMTypeRef word = LLVMGetAllocatedType(piece->part->base);
  LLVMValueRef shift = build_shift(piece, word);
  LLVMValueRef value =
      LLVMBuildLShr(builder, LLVMBuildLoad2(builder, word, piece->part->base, ""), shift, "");
  int64_t unit = piece->part->unit_bytes;
  value = LLVMBuildIntCast2(builder, LLVMBuildAnd(builder, value, mask_of(piece, word), ""),
                            bytes_type(piece->pass, MAX(piece->bytes, unit)), false, "");
  value = build_extract(piece->pass, value, piece->offsets.first % unit, piece->bytes);
  return type ? build_reinterpret(piece->pass, value, type) : value;
}

static void write(const Piece *piece, LLVMValueRef value) {
  Pass *pass = piece->pass;
  LLVMBuilderRef builder = pass->builder;
  LLVMTypeRef word = LLVMGetAllocatedType(piece->part->base);
  LLVMValueRef shift = build_shift(piece, word);
  LLVMValueRef mask = mask_of(piece, word);
  value = build_frozen(pass, build_reinterpret(pass, value, bytes_type(pass, piece->bytes)));
  value = LLVMBuildAnd(builder, LLVMBuildIntCast2(builder, value, word, false, ""), mask, "");
  LLVMValueRef others = LLVMBuildNot(builder, LLVMBuildShl(builder, mask, shift, ""), "");
  LLVMValueRef kept =
      LLVMBuildAnd(builder, LLVMBuildLoad2(builder, word, piece->part->base, ""), others, "");
  LLVMBuildStore(builder, LLVMBuildOr(builder, kept, LLVMBuildShl(builder, value, shift, ""), ""),
                 piece->part->base);
}

static void finish(Pass *pass, const Part *part, Values *allocas) {
  PUSH(pass->arena, allocas, part->base);
}

const Storage packed_storage = {prepare, extent, read, write, reset, finish};
