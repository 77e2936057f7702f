// The back end lowers a copy in pieces of at most 8 bytes, and never reads its source through the
// read-only cache. `tile[i] = in[j]` on float4 is such a copy, so it becomes 16-byte accesses here.
#include "shared/pointer.h"
#include "shared/steps.h"

enum { PIECE_BYTES = 16, MAX_PIECES = 8 };

// 0 for anything but a short, aligned copy to or from shared memory.
static int64_t count_pieces(LLVMValueRef copy) {
  int64_t bytes = 0;
  if (!LLVMIsAMemCpyInst(copy) || !LLVMIsNull(LLVMGetOperand(copy, 3)) ||
      !constant_integer(LLVMGetOperand(copy, 2), &bytes) || bytes % PIECE_BYTES ||
      bytes / PIECE_BYTES > MAX_PIECES)
    return 0;
  bool shared = false;
  for (unsigned side = 0; side < 2; side++) {
    if (pointer_alignment(copy, side) < PIECE_BYTES)
      return 0;
    shared |= space_of(LLVMGetOperand(copy, side)) == SPACE_SHARED;
  }
  return shared ? MAX(bytes / PIECE_BYTES, 0) : 0;
}

static LLVMValueRef piece_address(Pass *pass, LLVMValueRef copy, unsigned side, int64_t piece) {
  return build_byte_offset(pass, LLVMGetOperand(copy, side),
                           constant_i32(pass, piece * PIECE_BYTES));
}

bool widen_copies(Pass *pass, LLVMValueRef function) {
  Values copies = {0};
  FOR_EACH_INSTRUCTION (instruction, function)
    if (count_pieces(instruction))
      PUSH(pass->arena, &copies, instruction);
  LLVMTypeRef type = LLVMVectorType(integer_type(pass, 32), PIECE_BYTES / 4);
  FOR_EACH (copy, copies) {
    build_before(pass, *copy);
    for (int64_t piece = 0; piece < count_pieces(*copy); piece++) {
      LLVMValueRef load =
          LLVMBuildLoad2(pass->builder, type, piece_address(pass, *copy, 1, piece), "");
      LLVMSetAlignment(load, PIECE_BYTES);
      LLVMSetAlignment(LLVMBuildStore(pass->builder, load, piece_address(pass, *copy, 0, piece)),
                       PIECE_BYTES);
    }
  }
  erase_all(&copies);
  return copies.count > 0;
}
