#include "support/rounding.h"

#include "support/inline_ptx.h"
#include "support/ir.h"

#include <string.h>

static bool has_opcode_among(const char *text, const char *const *opcodes) {
  size_t length = strcspn(text, ". ");
  for (; *opcodes; opcodes++)
    if (strlen(*opcodes) == length && starts_with(text, *opcodes))
      return true;
  return false;
}

#define IS_ONE_OF(text, ...) has_opcode_among(text, (const char *const[]){__VA_ARGS__, NULL})

// Blanks may stand before a modifier.
static bool has_modifier(const char *text, const char *const *starts) {
  for (; *text && *text != ';'; text++)
    if (*text == '.' && starts_with_any(text, starts))
      return true;
  return false;
}

unsigned rounding_role(LLVMValueRef value) {
  static const char *const floating[] = {".f16", ".bf16", ".f32", ".f64", NULL};
  static const char *const roundings[] = {".rn", ".rz", ".rm", ".rp", NULL};
  if (LLVMIsAPHINode(value) || LLVMIsASelectInst(value) || LLVMIsACastInst(value) ||
      LLVMIsABinaryOperator(value))
    return ROLE_PASSAGE;
  const char *text = inline_ptx_text(value);
  if (!has_modifier(text, floating))
    return 0;
  if (IS_ONE_OF(text, "neg", "abs", "mov", "selp"))
    return ROLE_PASSAGE;
  if (has_modifier(text, roundings))
    return 0;
  if (IS_ONE_OF(text, "add", "sub"))
    return ROLE_SUM;
  if (IS_ONE_OF(text, "mul"))
    return ROLE_PRODUCT;
  return IS_ONE_OF(text, "div", "sqrt", "rsqrt", "rcp", "lg2", "ex2") ? ROLE_APPROXIMATION : 0;
}
