#include "spaces/access.h"

#include "spaces/space_ir.h"

// Overloaded on the type of their first argument, the address.
static const char *const overloaded[] = {"llvm.nvvm.ldmatrix.", "llvm.nvvm.stmatrix.",
                                         "llvm.nvvm.atomic.load.", "llvm.nvvm.wmma.", NULL};

// Each has a twin whose name ends in ".shared".
static const char *const twinned[] = {
    "llvm.nvvm.cp.async.mbarrier.arrive",
    "llvm.nvvm.cp.async.mbarrier.arrive.noinc",
    "llvm.nvvm.mbarrier.arrive",
    "llvm.nvvm.mbarrier.arrive.drop",
    "llvm.nvvm.mbarrier.arrive.drop.noComplete",
    "llvm.nvvm.mbarrier.arrive.noComplete",
    "llvm.nvvm.mbarrier.init",
    "llvm.nvvm.mbarrier.inval",
    "llvm.nvvm.mbarrier.test.wait",
    NULL,
};

// The back end prints a scoped atomic as generic whatever its pointer's type, so it becomes a plain
// one, whose wider scope costs nothing in shared memory. It prints `max` and `min` as signed.
typedef struct {
  const char *prefix;
  LLVMAtomicRMWBinOp operation;
  // Where LLVM still has this intrinsic, it would expand the operation into a loop.
  const char *legacy;
} ScopedAtomic;

static const ScopedAtomic scoped_atomics[] = {
    {"llvm.nvvm.atomic.add.gen.i.", LLVMAtomicRMWBinOpAdd, NULL},
    {"llvm.nvvm.atomic.add.gen.f.", LLVMAtomicRMWBinOpFAdd, NULL},
    {"llvm.nvvm.atomic.and.gen.i.", LLVMAtomicRMWBinOpAnd, NULL},
    {"llvm.nvvm.atomic.or.gen.i.", LLVMAtomicRMWBinOpOr, NULL},
    {"llvm.nvvm.atomic.xor.gen.i.", LLVMAtomicRMWBinOpXor, NULL},
    {"llvm.nvvm.atomic.max.gen.i.", LLVMAtomicRMWBinOpMax, NULL},
    {"llvm.nvvm.atomic.min.gen.i.", LLVMAtomicRMWBinOpMin, NULL},
    {"llvm.nvvm.atomic.exch.gen.i.", LLVMAtomicRMWBinOpXchg, NULL},
    {"llvm.nvvm.atomic.cas.gen.i.", LLVMAtomicRMWBinOpXchg, NULL},
    {"llvm.nvvm.atomic.inc.gen.i.", LLVMAtomicRMWBinOpUIncWrap, "llvm.nvvm.atomic.load.inc.32"},
    {"llvm.nvvm.atomic.dec.gen.i.", LLVMAtomicRMWBinOpUDecWrap, "llvm.nvvm.atomic.load.dec.32"},
};

static const ScopedAtomic *find_scoped_atomic(LLVMValueRef call) {
  for (size_t i = 0; i < COUNT_OF(scoped_atomics); i++)
    if (calls_intrinsic(call, scoped_atomics[i].prefix))
      return &scoped_atomics[i];
  return NULL;
}

bool is_scoped_atomic(LLVMValueRef instruction) {
  return find_scoped_atomic(instruction) != NULL;
}

static bool has_twin(LLVMValueRef call) {
  return equals_any(name_of(LLVMGetCalledValue(call)), twinned);
}

bool is_accessing_intrinsic(LLVMValueRef call) {
  return calls_intrinsic(call, "llvm.nvvm.") &&
         (starts_with_any(name_of(direct_callee(call)), overloaded) || has_twin(call) ||
          find_scoped_atomic(call));
}

bool is_address_operand(LLVMValueRef instruction, unsigned operand) {
  if (!is_pointer(LLVMGetOperand(instruction, operand)))
    return false;
  switch (opcode_of(instruction)) {
  case LLVMLoad:
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
    return operand == 0;
  case LLVMStore:
    return operand == 1;
  case LLVMCall:
    return is_bulk_access(instruction) ? operand <= 1
                                       : operand == 0 && is_accessing_intrinsic(instruction);
  default:
    return false;
  }
}

static LLVMValueRef build_plain_atomic(Pass *pass, LLVMValueRef call, const ScopedAtomic *atomic) {
  const LLVMAtomicOrdering relaxed = LLVMAtomicOrderingMonotonic;
  LLVMValueRef operands[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1)};
  if (LLVMGetNumArgOperands(call) == 3) {
    LLVMValueRef pair = LLVMBuildAtomicCmpXchg(pass->builder, operands[0], operands[1],
                                               LLVMGetOperand(call, 2), relaxed, relaxed, false);
    return LLVMBuildExtractValue(pass->builder, pair, 0, "");
  }
  if (atomic->legacy && intrinsic_id(atomic->legacy) && LLVMTypeOf(call) == integer_type(pass, 32))
    return build_intrinsic(pass, atomic->legacy, operands, 2);
  return LLVMBuildAtomicRMW(pass->builder, atomic->operation, operands[0], operands[1], relaxed,
                            false);
}

void retarget_access(Pass *pass, LLVMValueRef access, unsigned operand, LLVMValueRef shared) {
  LLVMSetOperand(access, operand, shared);
  if (!LLVMIsACallInst(access))
    return;
  // Offset 0 is a valid shared address.
  remove_attribute(access, operand + 1, "nonnull");
  const ScopedAtomic *atomic = find_scoped_atomic(access);
  if (atomic) {
    build_before(pass, access);
    LLVMReplaceAllUsesWith(access, build_plain_atomic(pass, access, atomic));
    LLVMInstructionEraseFromParent(access);
  } else if (has_twin(access)) {
    const char *twin = format_text(pass->arena, "%s.shared", name_of(LLVMGetCalledValue(access)));
    bridge_set_callee(access,
                      LLVMGetIntrinsicDeclaration(pass->module, intrinsic_id(twin), NULL, 0));
  } else {
    bridge_match_overload(access);
  }
}
