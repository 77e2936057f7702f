// A kernel and all that it reaches, decoded into operations on scalars. A vector or an aggregate
// is a run of cells, one for each of its lanes.
#pragma once

#include "memory.h"

#include <llvm-c/Target.h>

// A cell of the running function's frame, or of the program's constants. Cell 0 of a frame is zero.
typedef uint32_t Ref;
enum { CONSTANT_REF = 1 << 30 };

// clang-format off
typedef enum {
  // Pure: dst = f(a, b, c) on operands of `width` bits, giving `to` bits where that differs.
  OP_MOVE, OP_SELECT, OP_FREEZE,
  OP_ADD, OP_SUB, OP_MUL, OP_UDIV, OP_SDIV, OP_UREM, OP_SREM,
  OP_AND, OP_OR, OP_XOR, OP_SHL, OP_LSHR, OP_ASHR, OP_FSHL, OP_FSHR,
  OP_UMIN, OP_UMAX, OP_SMIN, OP_SMAX, OP_ABS,
  OP_UADD_SAT, OP_USUB_SAT, OP_SADD_SAT, OP_SSUB_SAT,
  OP_CTPOP, OP_CTLZ, OP_CTTZ, OP_BSWAP, OP_BITREVERSE, OP_PRMT,
  OP_ICMP, OP_UCMP, OP_SCMP, // ICMP: imm is the predicate
  OP_RESIZE, OP_SEXT,
  OP_INDEX,                  // a + b * imm, b having `width` bits and the pointer `to`
  OP_CAST_SPACE,             // from `space` to `other_space`
  OP_IS_SPACE,
  OP_FADD, OP_FSUB, OP_FMUL, OP_FDIV, OP_FREM, OP_FMA, OP_FMULADD, OP_FMIN, OP_FMAX,
  OP_SQRT, OP_FLOOR, OP_CEIL, OP_FTRUNC, OP_RINT, OP_FNEG, OP_FABS, OP_COPYSIGN,
  OP_FCMP, OP_FCLASS, OP_FRESIZE, OP_FPTOUI, OP_FPTOSI, OP_UITOFP, OP_SITOFP,
  OP_LAST_PURE = OP_SITOFP,

  OP_ALLOCA,                 // a * imm bytes
  OP_LOAD, OP_STORE,         // at a + imm; STORE writes b
  OP_COPY, OP_SET,           // c bytes at a, from b
  OP_LIFETIME,               // of a: starts if imm, else ends
  OP_SPECIAL,                // the thread's special register imm
  OP_DEFINED, OP_ASSUME,     // fail if a is poison; if it is not true
  OP_JUMP, OP_JUMP_UNLESS,   // to operation imm
  OP_CALL,                   // a, with imm cells from b
  OP_RETURN,                 // imm cells from a
  OP_TRAP,
  OP_BARRIER,                // number a, for b threads or all if 0; dst = how many have c true
  OP_VOTE,                   // among the lanes a; dst = those that have b true
  OP_SHUFFLE,                // among the lanes a; dst = the b of lane c
} Opcode;
// clang-format on

enum {
  FLAG_NUW = 1,
  FLAG_NSW = 2,
  FLAG_EXACT = 4,   // also `disjoint`, `nneg` and `inbounds`, each on its own operation
  FLAG_ALIGNED = 8, // a barrier that a whole warp must reach together
  FLAG_MAY_OVERLAP = 16,
};

typedef enum {
  SPECIAL_TID,
  SPECIAL_NTID = SPECIAL_TID + 3,
  SPECIAL_CTAID = SPECIAL_NTID + 3,
  SPECIAL_NCTAID = SPECIAL_CTAID + 3,
  SPECIAL_LANE = SPECIAL_NCTAID + 3,
  SPECIAL_WARP,
  SPECIAL_WARP_SIZE,
  SPECIAL_DYNAMIC_SHARED,
  SPECIAL_MULTIPROCESSORS,
  SPECIAL_COUNT,
} Special;

typedef struct {
  uint8_t code, flags, width, to, space, other_space;
  uint32_t alignment, other_alignment;
  Ref dst, a, b, c;
  int64_t imm;
  LLVMValueRef source;
} Op;

// The arguments arrive in the cells from 1 on.
typedef struct {
  LLVMValueRef source;
  Op *ops;
  size_t op_count, cell_count, argument_cells;
} Function;

typedef struct {
  LLVMTargetDataRef layout;
  Memory memory;
  Function *functions; // the kernel is first
  Cell *constants;
  size_t function_count, constant_count;
  size_t static_shared_bytes, dynamic_shared_bytes;
} Program;

// Fills in a program whose layout, junk seed and dynamic shared bytes are set.
void decode_kernel(Program *program, LLVMValueRef kernel);

// The result of a pure operation.
Cell compute(Memory *memory, const Op *op, const Cell *a, const Cell *b, const Cell *c);

typedef struct {
  LLVMTypeRef type;
  unsigned offset, width;
} Lane;

typedef struct {
  Lane *lanes;
  size_t count;
} Shape;

// Appends the scalars of a type that starts at a byte offset.
void flatten(LLVMTargetDataRef layout, LLVMTypeRef type, unsigned offset, Shape *shape);

LLVMAttributeRef parameter_attribute(LLVMValueRef function, unsigned parameter, const char *name);
