// A part in shared memory is laid out [unit][thread]: `base` is the thread's first unit, and each
// further one lies row_stride on. A lane thus stays in its own bank whatever its index.
#include "object/address.h"
#include "rewrite/bits.h"
#include "rewrite/storage.h"
#include "support/ir.h"
#include "support/tags.h"

static int64_t extent(const Piece *piece) {
  int64_t bytes = alignment_of(piece->offsets, piece->part->unit_bytes);
  while (bytes > piece->bytes)
    bytes /= 2;
  return bytes;
}

static bool starts_at_constant(LLVMValueRef index) {
  while (LLVMIsACastInst(index) ||
         (LLVMIsABinaryOperator(index) && LLVMIsAConstant(LLVMGetOperand(index, 1))))
    index = LLVMGetOperand(index, 0);
  for (int i = 0; LLVMIsAPHINode(index) && i < LLVMGetNumOperands(index); i++)
    if (LLVMIsAConstant(LLVMGetOperand(index, i)))
      return true;
  return false;
}

// Each copy of such a loop's body would get a pointer of its own, and ptxas, which can't tell that
// they differ, would keep each load behind the store before it.
bool has_loose_sweep(Pass *pass, const Object *object) {
  FOR_EACH (access, object->accesses) {
    LoopRef loop = bridge_loop_of(pass->analyses, LLVMGetInstructionParent(access->instruction));
    if (!loop || bridge_ptx_source(pass->analyses) ||
        !bridge_loop_advances(pass->analyses, loop,
                              LLVMGetOperand(access->instruction, access->operand)))
      continue;
    FOR_EACH (term, access->address->terms)
      if (LLVMIsAInstruction(term->value) &&
          bridge_loop_contains(loop, LLVMGetInstructionParent(term->value)) &&
          !starts_at_constant(term->value))
        return true;
  }
  return false;
}

// One GEP for each index, as the source had, is what LLVM best shares between accesses and turns
// into a pointer that steps through a loop.
static LLVMValueRef build_steps(Pass *pass, LLVMValueRef pointer, const Address *address,
                                int64_t scale) {
  FOR_EACH (term, address->terms) {
    LLVMTypeRef step = LLVMArrayType2(integer_type(pass, 8), (uint64_t)(term->stride * scale));
    pointer = LLVMBuildGEP2(pass->builder, step, pointer, &(LLVMValueRef){term->value}, 1, "");
  }
  return pointer;
}

static LLVMValueRef build_address(const Piece *piece) {
  Pass *pass = piece->pass;
  LLVMBuilderRef builder = pass->builder;
  const Part *part = piece->part;
  const Address *address = piece->access->address;
  int64_t unit = part->unit_bytes;
  int64_t scale = part->row_stride / unit;
  int64_t constant =
      piece->offsets.step ? address->constant + piece->skip - part->begin : piece->offsets.first;
  LLVMValueRef pointer = part->base;
  if (piece->offsets.step % unit == 0) {
    // Linear in the index, with the constant last so that it joins the instruction.
    int64_t within = piece->offsets.first % unit;
    LLVMValueRef fixed =
        constant_i32(pass, (int64_t)(uint32_t)(constant - within) * scale + within);
    if (!piece->offsets.step)
      return build_byte_offset(pass, pointer, fixed);
    if (part->may_step && !address->merge && !address->base)
      return build_byte_offset(pass, build_steps(pass, pointer, address, scale),
                               constant_i64(pass, (constant - within) * scale + within));
    LLVMValueRef variable = build_variable_offset(piece->builder, address, scale);
    // Terms that nearly cancel may each wrap, and must then be summed before they are extended.
    if (constant > INT32_MAX / 2 / scale || constant < INT32_MIN / 2 / scale)
      return build_byte_offset(pass, pointer, LLVMBuildAdd(builder, variable, fixed, ""));
    return build_byte_offset(pass, build_byte_offset(pass, pointer, variable), fixed);
  }
  LLVMValueRef offset = LLVMBuildAdd(builder, build_variable_offset(piece->builder, address, 1),
                                     constant_i32(pass, constant), "");
  LLVMValueRef rows = LLVMBuildAnd(builder, offset, constant_i32(pass, -unit), "");
  LLVMValueRef gaps = LLVMBuildMul(builder, rows, constant_i32(pass, scale - 1), "");
  return build_byte_offset(pass, pointer, LLVMBuildAdd(builder, gaps, offset, ""));
}

static LLVMValueRef qualify(const Piece *piece, LLVMValueRef access) {
  LLVMSetAlignment(access, (unsigned)piece->bytes);
  // LLVM and ptxas would otherwise keep a parked value in registers from its store to its loads.
  LLVMSetVolatile(access, get_tag(piece->pass, piece->part->object->root, TAG_LOT) != NULL);
  return access;
}

static LLVMValueRef read(const Piece *piece, LLVMTypeRef type) {
  Pass *pass = piece->pass;
  return qualify(piece, LLVMBuildLoad2(pass->builder, type ? type : bytes_type(pass, piece->bytes),
                                       build_address(piece), ""));
}

static void write(const Piece *piece, LLVMValueRef value) {
  qualify(piece, LLVMBuildStore(piece->pass->builder, value, build_address(piece)));
}

const Storage slice_storage = {.extent = extent, .read = read, .write = write};
