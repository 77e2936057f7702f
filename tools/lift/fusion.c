// ptxas could fuse no product and sum where memory lay between them. That memory may now go, so
// those instructions get the rounding that they had. All others stay as they were.
#include "lift/lifter.h"
#include "support/rounding.h"

// ptxas may inline a function, and so see through a call.
static bool is_boundary(LLVMValueRef instruction) {
  return LLVMIsAReturnInst(instruction) ||
         (direct_callee(instruction) && !LLVMIsAIntrinsicInst(instruction));
}

static void visit(Pass *pass, Map *reached, Values *pending, LLVMValueRef value) {
  if (set_add(pass->arena, reached, value) && rounding_role(value) == ROLE_PASSAGE)
    PUSH(pass->arena, pending, value);
}

// What lies after, or else before, the calls and the instructions that have one of the roles.
static Map flood(Function *function, unsigned roles, bool forward) {
  Pass *pass = function->pass;
  Map reached = {0};
  Values pending = {0};
  FOR_EACH_INSTRUCTION (instruction, function->value)
    if (rounding_role(instruction) & roles || is_boundary(instruction))
      PUSH(pass->arena, &pending, instruction);
  for (LLVMValueRef argument = LLVMGetFirstParam(function->value);
       argument && forward && !function->is_kernel; argument = LLVMGetNextParam(argument))
    PUSH(pass->arena, &pending, argument);
  while (pending.count) {
    LLVMValueRef value = pending.at[--pending.count];
    for (LLVMUseRef use = LLVMGetFirstUse(value); forward && use; use = LLVMGetNextUse(use))
      visit(pass, &reached, &pending, LLVMGetUser(use));
    for (int i = 0; !forward && i < LLVMGetNumOperands(value); i++)
      visit(pass, &reached, &pending, LLVMGetOperand(value, i));
  }
  return reached;
}

static void pin(Pass *pass, LLVMValueRef call) {
  LLVMValueRef old = LLVMGetCalledValue(call);
  size_t length = 0;
  const char *text = LLVMGetInlineAsmAsmString(old, &length);
  int opcode = (int)strlen("mul");
  text = format_text(pass->arena, "%.*s.rn%.*s", opcode, text, (int)length - opcode, text + opcode);
  const char *constraints = LLVMGetInlineAsmConstraintString(old, &length);
  LLVMSetOperand(call, LLVMGetNumArgOperands(call),
                 LLVMGetInlineAsm(LLVMGetInlineAsmFunctionType(old), text, strlen(text),
                                  constraints, length, false, false, LLVMInlineAsmDialectATT,
                                  false));
}

void pin_roundings(Function *function) {
  Map after_products = flood(function, ROLE_PRODUCT | ROLE_APPROXIMATION, true);
  Map before_sums = flood(function, ROLE_SUM, false);
  FOR_EACH_INSTRUCTION (call, function->value)
    if ((rounding_role(call) == ROLE_SUM && !map_get(&after_products, call)) ||
        (rounding_role(call) == ROLE_PRODUCT && !map_get(&before_sums, call)))
      pin(function->pass, call);
}
