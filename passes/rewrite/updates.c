// In registers, a[i] += x picks a cell, adds, and offers the sum to every cell. Each cell may as
// well add for itself: ptxas makes one predicated instruction of that, and the pick often dies.
#include "rewrite/steps.h"

#include "rewrite/bits.h"
#include "support/inline_ptx.h"
#include "support/ir.h"
#include "support/opaque.h"

enum { MAX_CONDITION_DEPTH = 2, MAX_PICK_DEPTH = 10 };

// What holds where a cell takes the new value.
typedef struct {
  LLVMValueRef index, number;
} Premise;

// Null unless the premise makes it a constant.
static LLVMValueRef evaluate(LLVMValueRef value, Premise premise, int depth) {
  if (value == premise.index)
    return premise.number;
  if (LLVMIsAConstantInt(value))
    return value;
  if (!depth || !(LLVMIsAICmpInst(value) || LLVMIsABinaryOperator(value)))
    return NULL;
  LLVMValueRef operands[] = {evaluate(LLVMGetOperand(value, 0), premise, depth - 1),
                             evaluate(LLVMGetOperand(value, 1), premise, depth - 1)};
  return operands[0] && operands[1] ? LLVMIsAConstantInt(bridge_fold(value, operands)) : NULL;
}

static LLVMValueRef follow_pick(LLVMValueRef value, Premise premise) {
  for (int depth = 0; depth < MAX_PICK_DEPTH && LLVMIsASelectInst(value); depth++) {
    LLVMValueRef condition = evaluate(LLVMGetOperand(value, 0), premise, MAX_CONDITION_DEPTH);
    if (!condition)
      break;
    value = LLVMGetOperand(value, LLVMIsNull(condition) ? 2 : 1);
  }
  return value;
}

// ptxas predicates no wider one. Lifted floating point must state its rounding, or else a copy
// might fuse otherwise than the original.
static bool is_one_instruction(Pass *pass, LLVMValueRef value) {
  static const char *const intrinsics[] = {
      "llvm.fma.",  "llvm.fmuladd.", "llvm.nvvm.fma.rn.", "llvm.smin.",   "llvm.smax.",
      "llvm.umin.", "llvm.umax.",    "llvm.minnum.",      "llvm.maxnum.", NULL};
  LLVMTypeRef type = LLVMTypeOf(value);
  if (!LLVMIsAInstruction(value) ||
      (type != integer_type(pass, 32) && LLVMGetTypeKind(type) != LLVMFloatTypeKind))
    return false;
  switch (opcode_of(value)) {
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
  case LLVMAnd:
  case LLVMOr:
  case LLVMXor:
  case LLVMFAdd:
  case LLVMFSub:
  case LLVMFMul:
    return true;
  default:
    return (direct_callee(value) && starts_with_any(name_of(direct_callee(value)), intrinsics)) ||
           IS_PTX_OF(value, "add.rn", "sub.rn", "mul.rn", "fma.rn", "min.", "max.");
  }
}

// The operand that the premise makes that cell, or null.
static LLVMValueRef pick_of(LLVMValueRef operation, LLVMValueRef cell, Premise premise) {
  for (int i = 0; i < LLVMGetNumOperands(operation); i++) {
    LLVMValueRef operand = LLVMGetOperand(operation, i);
    if (operand != cell && follow_pick(operand, premise) == cell)
      return operand;
  }
  return NULL;
}

static bool has_one_use(LLVMValueRef value) {
  return !LLVMGetNextUse(LLVMGetFirstUse(value));
}

// Two steps for each cell, as in (a[i] + 1) & 15, pay only if the pick dies. Copies of a product
// and a sum of floats might fuse otherwise.
static LLVMValueRef first_step_of(Pass *pass, LLVMValueRef update, LLVMValueRef cell,
                                  Premise premise) {
  for (int i = 0; i < LLVMGetNumOperands(update); i++) {
    LLVMValueRef step = LLVMGetOperand(update, i);
    if (LLVMTypeOf(step) != integer_type(pass, 32) || !is_one_instruction(pass, step))
      continue;
    LLVMValueRef pick = pick_of(step, cell, premise);
    if (pick && has_one_use(pick) && has_one_use(step) && !pick_of(update, cell, premise))
      return step;
  }
  return NULL;
}

static LLVMValueRef build_copy_for(Pass *pass, LLVMValueRef operation, LLVMValueRef first_step,
                                   Premise premise) {
  LLVMValueRef copy = LLVMInstructionClone(operation);
  for (int i = 0; i < LLVMGetNumOperands(copy); i++) {
    LLVMValueRef operand = LLVMGetOperand(copy, i);
    LLVMSetOperand(copy, (unsigned)i,
                   operand == first_step ? build_copy_for(pass, operand, NULL, premise)
                                         : follow_pick(operand, premise));
  }
  LLVMInsertIntoBuilder(pass->builder, copy);
  return copy;
}

// For select(index == number, update, cell). A product fuses with a sum only within one block, so
// the update must be in the select's.
static void update_in_place(Pass *pass, LLVMValueRef write) {
  LLVMValueRef is_chosen = LLVMGetOperand(write, 0);
  LLVMValueRef update = LLVMGetOperand(write, 1);
  LLVMValueRef cell = LLVMGetOperand(write, 2);
  if (!LLVMIsAICmpInst(is_chosen) || LLVMGetICmpPredicate(is_chosen) != LLVMIntEQ ||
      !LLVMIsAConstantInt(LLVMGetOperand(is_chosen, 1)) || LLVMIsAConstant(cell) ||
      !is_one_instruction(pass, update) ||
      LLVMGetInstructionParent(update) != LLVMGetInstructionParent(write))
    return;
  Premise premise = {LLVMGetOperand(is_chosen, 0), LLVMGetOperand(is_chosen, 1)};
  LLVMValueRef first_step = first_step_of(pass, update, cell, premise);
  if (!first_step && !pick_of(update, cell, premise))
    return;
  build_before(pass, write);
  LLVMValueRef own = build_copy_for(pass, update, first_step, premise);
  // LLVM would make that cell + select(index == number, x, 0), which is two instructions.
  LLVMValueRef hidden =
      build_opaque_move(pass->builder, build_reinterpret(pass, own, integer_type(pass, 32)));
  LLVMSetOperand(write, 1, build_reinterpret(pass, hidden, LLVMTypeOf(own)));
}

void update_cells_in_place(Pass *pass, LLVMValueRef function) {
  // The read and the write each computed the index.
  bridge_run_passes(pass->analyses, function, "early-cse");
  FOR_EACH_INSTRUCTION (instruction, function)
    if (LLVMIsASelectInst(instruction))
      update_in_place(pass, instruction);
  bridge_invalidate(pass->analyses, function);
}
