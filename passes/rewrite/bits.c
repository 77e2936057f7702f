// Memory holds poison by the byte and an integer as a whole, so pieces are frozen before they are
// put together.
#include "rewrite/bits.h"

#include "support/ir.h"
#include "support/opaque.h"

static bool is_leaf(Pass *pass, LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (kind != LLVMVectorTypeKind)
    return kind != LLVMStructTypeKind && kind != LLVMArrayTypeKind;
  uint64_t bits = LLVMSizeOfTypeInBits(pass->layout, LLVMGetElementType(type));
  return bits != 32 && bits != 64;
}

static unsigned count_members(Pass *pass, LLVMTypeRef type) {
  if (is_leaf(pass, type) || !store_bytes(pass, type))
    return 0;
  if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
    return LLVMCountStructElementTypes(type);
  return LLVMGetTypeKind(type) == LLVMArrayTypeKind ? (unsigned)LLVMGetArrayLength2(type)
                                                    : LLVMGetVectorSize(type);
}

Members list_members(Pass *pass, LLVMTypeRef type) {
  Members members = {0};
  PUSH(pass->arena, &members, {.type = type, .is_leaf = is_leaf(pass, type)});
  for (size_t next = 0; next < members.count; next++) {
    Member parent = members.at[next];
    bool is_struct = LLVMGetTypeKind(parent.type) == LLVMStructTypeKind;
    for (unsigned i = 0, count = count_members(pass, parent.type); i < count; i++) {
      LLVMTypeRef inner =
          is_struct ? LLVMStructGetTypeAtIndex(parent.type, i) : LLVMGetElementType(parent.type);
      uint64_t offset = is_struct ? LLVMOffsetOfElement(pass->layout, parent.type, i)
                                  : i * LLVMABISizeOfType(pass->layout, inner);
      PUSH(pass->arena, &members,
           {inner, parent.offset + (int64_t)offset, next, i, is_leaf(pass, inner)});
    }
  }
  return members;
}

LLVMValueRef build_frozen(Pass *pass, LLVMValueRef value) {
  if (LLVMIsUndef(value))
    return LLVMConstNull(LLVMTypeOf(value));
  return LLVMIsAConstantInt(value) ? value : LLVMBuildFreeze(pass->builder, value, "");
}

static LLVMTypeRef same_size_integer(Pass *pass, LLVMTypeRef type) {
  return integer_type(pass, (unsigned)LLVMSizeOfTypeInBits(pass->layout, type));
}

static LLVMValueRef build_integer(Pass *pass, LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
    value = build_frozen(pass, value);
  value = is_pointer(value)
              ? LLVMBuildPtrToInt(pass->builder, value, same_size_integer(pass, type), "")
              : LLVMBuildBitCast(pass->builder, value, same_size_integer(pass, type), "");
  return LLVMBuildZExtOrBitCast(pass->builder, value, bytes_type(pass, store_bytes(pass, type)),
                                "");
}

LLVMValueRef build_reinterpret(Pass *pass, LLVMValueRef value, LLVMTypeRef type) {
  if (LLVMTypeOf(value) == type)
    return value;
  value = LLVMBuildTruncOrBitCast(pass->builder, build_integer(pass, value),
                                  same_size_integer(pass, type), "");
  return LLVMGetTypeKind(type) == LLVMPointerTypeKind
             ? LLVMBuildIntToPtr(pass->builder, value, type, "")
             : LLVMBuildBitCast(pass->builder, value, type, "");
}

static bool may_hold_float(LLVMValueRef value) {
  LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
  if (kind == LLVMIntegerTypeKind)
    return LLVMIsABitCastInst(value) || LLVMIsAPHINode(value) || LLVMIsASelectInst(value);
  return !LLVMIsAConstant(value) && (kind == LLVMHalfTypeKind || kind == LLVMBFloatTypeKind ||
                                     kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind);
}

LLVMValueRef build_extract(Pass *pass, LLVMValueRef value, int64_t skip, int64_t bytes) {
  if (bytes == store_bytes(pass, LLVMTypeOf(value)))
    return value;
  bool needs_move = !skip && may_hold_float(value);
  value = build_integer(pass, value);
  // LLVM folds a truncation into the store that follows. Where the wider register is the result of
  // floating-point arithmetic, ptxas then converts its value instead of taking its low bits.
  if (needs_move)
    value = build_opaque_move(pass->builder, value);
  if (skip)
    value = LLVMBuildLShr(pass->builder, value, constant_of(LLVMTypeOf(value), 8 * skip), "");
  return LLVMBuildTrunc(pass->builder, value, bytes_type(pass, bytes), "");
}

LLVMValueRef build_insert(Pass *pass, LLVMValueRef whole, int64_t whole_bytes, LLVMValueRef piece,
                          int64_t skip) {
  if (store_bytes(pass, LLVMTypeOf(piece)) == whole_bytes)
    return piece;
  LLVMBuilderRef builder = pass->builder;
  LLVMTypeRef type = bytes_type(pass, whole_bytes);
  LLVMValueRef shift = constant_of(type, 8 * skip);
  piece = build_frozen(pass, build_integer(pass, piece));
  LLVMValueRef placed = LLVMBuildShl(builder, LLVMBuildZExt(builder, piece, type, ""), shift, "");
  if (!whole)
    return placed;
  LLVMValueRef ones = LLVMBuildZExt(builder, LLVMConstAllOnes(LLVMTypeOf(piece)), type, "");
  LLVMValueRef keep = LLVMBuildNot(builder, LLVMBuildShl(builder, ones, shift, ""), "");
  LLVMValueRef kept =
      LLVMBuildAnd(builder, build_frozen(pass, build_integer(pass, whole)), keep, "");
  return LLVMBuildOr(builder, kept, placed, "");
}

LLVMValueRef build_splat(Pass *pass, LLVMValueRef byte, int64_t bytes) {
  LLVMTypeRef type = bytes_type(pass, bytes);
  return LLVMBuildMul(pass->builder, LLVMBuildZExtOrBitCast(pass->builder, byte, type, ""),
                      constant_of(type, INT64_C(0x0101010101010101)), "");
}

LLVMValueRef build_pick(Pass *pass, LLVMValueRef *values, int64_t count, LLVMValueRef index) {
  // For three, as along the axes of space, the comparisons of a write serve as well as the bits.
  bool compares = count == 3;
  for (int64_t bit = 1; count > 1; bit *= 2, count = (count + 1) / 2) {
    LLVMValueRef mask = constant_i32(pass, bit);
    LLVMValueRef is_odd =
        compares
            ? LLVMBuildICmp(pass->builder, LLVMIntEQ, index, mask, "")
            : LLVMBuildIsNotNull(pass->builder, LLVMBuildAnd(pass->builder, index, mask, ""), "");
    for (int64_t i = 0; i < count; i += 2)
      values[i / 2] = i + 1 == count
                          ? values[i]
                          : LLVMBuildSelect(pass->builder, is_odd, values[i + 1], values[i], "");
  }
  return values[0];
}
