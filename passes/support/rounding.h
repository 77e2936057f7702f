// ptxas may fuse a product and a sum that state no rounding, and so round once in place of twice.
#pragma once

#include "support/collections.h"

// The part that an instruction of lifted PTX can have in that. Each is a bit.
typedef enum {
  ROLE_SUM = 1,
  ROLE_PRODUCT = 2,
  ROLE_APPROXIMATION = 4, // Its expansion may end in a product.
  ROLE_PASSAGE = 8,       // ptxas might see an operand through it.
} RoundingRole;

// 0 for none.
unsigned rounding_role(LLVMValueRef value);
