// In registers, a[i] += x picks a cell, adds, and offers the sum to every cell. Each cell may as
// well add for itself: ptxas makes one predicated instruction of that, and the pick often dies.
#include "rewrite/steps.h"

#include "rewrite/bits.h"
#include "rewrite/fusion.h"
#include "support/inline_ptx.h"
#include "support/ir.h"
#include "support/opaque.h"

enum { MAX_CONDITION_DEPTH = 2, MAX_PICK_DEPTH = 10, MAX_CELLS_FOR_TWO_STEPS = 8 };

// select(index == number, update, cell)
typedef struct {
  LLVMValueRef select, index, number, cell;
} Offer;

typedef VECTOR(Offer) Offers;

// Null unless it is a constant where the cell takes the offer.
static LLVMValueRef evaluate(LLVMValueRef value, const Offer *offer, int depth) {
  if (value == offer->index)
    return offer->number;
  if (LLVMIsAConstantInt(value))
    return value;
  if (!depth || !(LLVMIsAICmpInst(value) || LLVMIsABinaryOperator(value)))
    return NULL;
  LLVMValueRef operands[] = {evaluate(LLVMGetOperand(value, 0), offer, depth - 1),
                             evaluate(LLVMGetOperand(value, 1), offer, depth - 1)};
  return operands[0] && operands[1] ? LLVMIsAConstantInt(bridge_fold(value, operands)) : NULL;
}

static LLVMValueRef follow_pick(LLVMValueRef value, const Offer *offer) {
  for (int depth = 0; depth < MAX_PICK_DEPTH && LLVMIsASelectInst(value); depth++) {
    LLVMValueRef condition = evaluate(LLVMGetOperand(value, 0), offer, MAX_CONDITION_DEPTH);
    if (!condition)
      break;
    value = LLVMGetOperand(value, LLVMIsNull(condition) ? 2 : 1);
  }
  return value;
}

// ptxas predicates no wider one. A copy of a product of floats, or of lifted arithmetic that states
// no rounding, might fuse otherwise than the original.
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
    return true;
  default:
    return (direct_callee(value) && starts_with_any(name_of(direct_callee(value)), intrinsics)) ||
           (bridge_ptx_source(pass->analyses) &&
            IS_PTX_OF(value, "add.rn", "sub.rn", "mul.rn", "fma.rn", "min.", "max."));
  }
}

// The operand that is the cell itself where it takes the offer, or null.
static LLVMValueRef pick_of(LLVMValueRef operation, const Offer *offer) {
  for (int i = 0; i < LLVMGetNumOperands(operation); i++) {
    LLVMValueRef operand = LLVMGetOperand(operation, i);
    if (operand != offer->cell && follow_pick(operand, offer) == offer->cell)
      return operand;
  }
  return NULL;
}

// Only those in its own block, where it has the same products to fuse with.
static Offers find_offers(Pass *pass, LLVMValueRef update) {
  Offers offers = {0};
  FOR_EACH_USE (use, update) {
    LLVMValueRef select = LLVMIsASelectInst(LLVMGetUser(use));
    LLVMValueRef test = select ? LLVMIsAICmpInst(LLVMGetOperand(select, 0)) : NULL;
    if (test && LLVMGetICmpPredicate(test) == LLVMIntEQ &&
        LLVMIsAConstantInt(LLVMGetOperand(test, 1)) && LLVMGetOperandUse(select, 1) == use &&
        LLVMGetInstructionParent(select) == LLVMGetInstructionParent(update))
      PUSH(pass->arena, &offers,
           {select, LLVMGetOperand(test, 0), LLVMGetOperand(test, 1), LLVMGetOperand(select, 2)});
  }
  return offers;
}

static size_t count_uses(LLVMValueRef value) {
  size_t count = 0;
  FOR_EACH_USE (use, value)
    count++;
  return count;
}

// Two steps for each cell, as in (a[i] + 1) & 15, pay only for a few cells whose pick then dies.
static LLVMValueRef first_step_of(Pass *pass, LLVMValueRef update, const Offers *offers) {
  if (offers->count > MAX_CELLS_FOR_TWO_STEPS || count_uses(update) > offers->count ||
      pick_of(update, offers->at))
    return NULL;
  for (int i = 0; i < LLVMGetNumOperands(update); i++) {
    LLVMValueRef step = LLVMGetOperand(update, i);
    if (LLVMTypeOf(step) != integer_type(pass, 32) || !is_one_instruction(pass, step))
      continue;
    LLVMValueRef pick = pick_of(step, offers->at);
    if (pick && count_uses(pick) == 1 && count_uses(step) == 1)
      return step;
  }
  return NULL;
}

// The pick kept such a product from fusing with the sum.
static bool uncovers_product(LLVMValueRef update, const Offer *offer) {
  for (int i = 0; i < LLVMGetNumOperands(update); i++) {
    LLVMValueRef picked = follow_pick(LLVMGetOperand(update, i), offer);
    if (picked != LLVMGetOperand(update, i) && may_be_product(picked))
      return true;
  }
  return false;
}

static LLVMValueRef build_copy_for(Pass *pass, LLVMValueRef operation, LLVMValueRef first_step,
                                   const Offer *offer) {
  LLVMValueRef copy = LLVMInstructionClone(operation);
  for (int i = 0; i < LLVMGetNumOperands(copy); i++) {
    LLVMValueRef operand = LLVMGetOperand(copy, i);
    LLVMSetOperand(copy, (unsigned)i,
                   operand == first_step ? build_copy_for(pass, operand, NULL, offer)
                                         : follow_pick(operand, offer));
  }
  LLVMInsertIntoBuilder(pass->builder, copy);
  // It also runs on cells that the program never chose.
  bridge_make_speculative(copy);
  return copy;
}

static void update_in_place(Pass *pass, LLVMValueRef update) {
  Offers offers = find_offers(pass, update);
  LLVMValueRef first_step = offers.count ? first_step_of(pass, update, &offers) : NULL;
  FOR_EACH (offer, offers)
    if (!pick_of(first_step ? first_step : update, offer) || uncovers_product(update, offer))
      return;
  FOR_EACH (offer, offers) {
    build_before(pass, offer->select);
    LLVMValueRef own = fuse_with_product(pass, build_copy_for(pass, update, first_step, offer));
    // LLVM would make that cell + select(index == number, x, 0), which is two instructions.
    if (!LLVMIsAConstant(offer->cell))
      own = build_opaque_move(pass->builder, build_reinterpret(pass, own, integer_type(pass, 32)));
    LLVMSetOperand(offer->select, 1, build_reinterpret(pass, own, LLVMTypeOf(update)));
  }
}

void update_cells_in_place(Pass *pass, LLVMValueRef function) {
  // The read and the write each computed the index.
  bridge_run_passes(pass->analyses, function, "early-cse");
  Values operations = {0};
  FOR_EACH_INSTRUCTION (instruction, function)
    if (is_one_instruction(pass, instruction))
      PUSH(pass->arena, &operations, instruction);
  FOR_EACH (operation, operations)
    update_in_place(pass, *operation);
  bridge_invalidate(pass->analyses, function);
}
