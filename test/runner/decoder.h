// What the parts of the decoder share: values.c gives each value its cells, decode.c handles
// functions and instructions, intrinsics.c and inline_ptx.c the calls that have no body.
#pragma once

#include "program.h"

typedef struct {
  Program *program;
  Function function; // being decoded
  Map refs, shapes;
  bool folding;             // inside a constant, where operations are done as they are emitted
  uint64_t dynamic_address; // of dynamic shared memory, once something names it
} Decoder;

const Shape *shape_of(Decoder *d, LLVMTypeRef type);
size_t lane_count(Decoder *d, LLVMValueRef value);
unsigned width_of(Decoder *d, LLVMValueRef value); // of its first lane
Space pointer_space(LLVMValueRef pointer);

Ref fresh(Decoder *d, size_t cells);
Ref number(Decoder *d, Bits bits);
Ref poison_cell(Decoder *d);
Ref ref_of(Decoder *d, LLVMValueRef value);
Ref operand(Decoder *d, LLVMValueRef user, unsigned index);

// Returns the operation's dst, which is a fresh cell if it names none.
Ref emit(Decoder *d, Op op);
Ref emit_binary(Decoder *d, Opcode code, unsigned width, Ref a, Ref b);
Ref emit_compare(Decoder *d, LLVMIntPredicate predicate, unsigned width, Ref a, Ref b);
Ref emit_select(Decoder *d, Ref condition, Ref if_true, Ref if_false);
void emit_moves(Decoder *d, Ref dst, Ref from, size_t cells);

// Applies `op` to each lane of the first `operands` operands of a value.
void emit_lanewise(Decoder *d, Op op, LLVMValueRef value, unsigned operands);

// Decodes an instruction or a constant expression that has no effect but its value.
void decode_expression(Decoder *d, LLVMValueRef value, LLVMOpcode opcode);

// Both take the pointer from operand 0 and leave the old value in the first cell of the result.
void decode_atomic(Decoder *d, LLVMValueRef value, LLVMAtomicRMWBinOp kind);
void decode_compare_exchange(Decoder *d, LLVMValueRef value);

void decode_intrinsic(Decoder *d, LLVMValueRef call, const char *name);
void decode_inline_ptx(Decoder *d, LLVMValueRef call);
