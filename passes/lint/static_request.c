#include "lint/lint.h"

#include "support/ir.h"

// The string that an entry of llvm.global.annotations points to; empty where there is none.
static const char *text_of(Pass *pass, LLVMValueRef pointer) {
  pointer = base_pointer(pointer);
  LLVMValueRef text = LLVMIsAGlobalVariable(pointer) ? LLVMGetInitializer(pointer) : NULL;
  if (!text || !LLVMIsAConstantDataArray(text) || !LLVMIsConstantString(text))
    return "";
  size_t length = 0;
  const char *bytes = LLVMGetAsString(text, &length);
  return format_text(pass->arena, "%.*s", (int)length, bytes);
}

void warn_of_requests_on_statics(Pass *pass) {
  enum { ANNOTATION = 1, FILE_NAME, LINE };
  LLVMValueRef list = LLVMGetNamedGlobal(pass->module, "llvm.global.annotations");
  LLVMValueRef entries = list ? LLVMGetInitializer(list) : NULL;
  for (int i = 0; entries && i < LLVMGetNumOperands(entries); i++) {
    LLVMValueRef entry = LLVMGetOperand(entries, (unsigned)i);
    int64_t line = 0;
    if (LLVMGetNumOperands(entry) <= LINE ||
        !starts_with(text_of(pass, LLVMGetOperand(entry, ANNOTATION)), "onchip.") ||
        !constant_integer(LLVMGetOperand(entry, LINE), &line))
      continue;
    bridge_diagnose_module(
        REMARK_WARNING, pass->context,
        format_text(pass->arena,
                    "%s:%lld: only a per-thread local variable can be given a place; remove the "
                    "request [request-on-static]",
                    text_of(pass, LLVMGetOperand(entry, FILE_NAME)), (long long)line));
  }
}
