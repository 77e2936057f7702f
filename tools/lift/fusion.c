// ptxas could fuse no product and sum where memory lay between them. That memory may now go, so
// those instructions get the rounding that they had. All others stay as they were.
#include "lift/lifter.h"
#include "support/rounding.h"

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
  Map after_products =
      flood_from(function->pass, function->value, ROLE_PRODUCT | ROLE_APPROXIMATION, true);
  Map before_sums = flood_from(function->pass, function->value, ROLE_SUM, false);
  FOR_EACH_INSTRUCTION (call, function->value)
    if ((rounding_role(call) == ROLE_SUM && !map_get(&after_products, call)) ||
        (rounding_role(call) == ROLE_PRODUCT && !map_get(&before_sums, call)))
      pin(function->pass, call);
}
