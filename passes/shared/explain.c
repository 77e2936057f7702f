// Says which accesses were seen through a disguise, and why each of the others stays generic in a
// function that uses shared memory.
#include "shared/access.h"
#include "shared/pointer.h"
#include "shared/steps.h"

const Reason mixed_spaces = {"mixed-spaces",
                             "its pointer is in one address space on one path and in another on "
                             "the next",
                             "give each address space an access of its own"};
const Reason pointer_argument = {
    "pointer-argument", "its pointer is an argument that some caller may pass from anywhere",
    "make the function static, and pass it pointers of one known address space"};
const Reason pointer_from_call = {"pointer-from-call",
                                  "its pointer comes from a call whose result may point anywhere",
                                  "return an index instead, or let the callee be inlined"};
const Reason pointer_from_memory = {
    "pointer-from-memory",
    "its pointer is loaded from memory that may hold pointers into any space",
    "store an index instead of the pointer"};
const Reason pointer_from_integer = {
    "pointer-from-integer",
    "its pointer is made from an integer that is not proven to be a shared address",
    "add the offset to the pointer itself, or mask it to a small range"};
const Reason pointer_from_elsewhere = {"pointer-from-elsewhere",
                                       "its pointer comes from an operation that hides its space",
                                       "derive the pointer from the array by indexing"};

static const Reason clone_limit = {"clone-limit", "the module has used up its copies of functions",
                                   "raise max-clones"};
static const Reason fixed_callee = {
    "fixed-callee", "the callee is unknown, replaceable, variadic or not to be optimised",
    "call an ordinary function of the same file directly"};
static const Reason nullable_argument = {"nullable-argument",
                                         "it may be null, which no shared pointer can say",
                                         "pass a pointer that is never null, and a flag"};

static bool uses_shared_memory(Origins *origins, Variant *variant) {
  FOR_EACH_INSTRUCTION (instruction, variant->function)
    for (unsigned i = 0; i < operand_count(instruction); i++) {
      LLVMValueRef operand = LLVMGetOperand(instruction, i);
      if (is_pointer_in(operand, SPACE_SHARED) ||
          (LLVMIsAConstantExpr(operand) && is_shared(solve(origins, variant, operand))) ||
          is_shared(solved_origin(origins, variant, operand)))
        return true;
    }
  return false;
}

// Why a callee gets a shared argument as a generic pointer; null where that costs nothing.
static const Reason *argument_reason(Origins *origins, LLVMValueRef call, unsigned argument,
                                     Origin origin) {
  if (calls_intrinsic(call, "llvm.") || LLVMIsAInlineAsm(LLVMGetCalledValue(call)) ||
      (known_callee(call) && !wants_space(origins, call, argument)))
    return NULL;
  if (!can_specialise(origins, call))
    return &fixed_callee;
  return origin.nullable ? &nullable_argument : &clone_limit;
}

static void remark_operand(Origins *origins, Variant *variant, LLVMValueRef user, unsigned index) {
  Origin origin = solved_origin(origins, variant, LLVMGetOperand(user, index));
  const Reason *reason = NULL;
  const char *lead = "a shared pointer is passed on as a generic one";
  if (origin.kind == ORIGIN_UNKNOWN && is_address_operand(user, index)) {
    reason = origin.reason;
    lead = format_text(origins->pass->arena, "this %s stays generic", describe_instruction(user));
  } else if (is_shared(origin) && is_address_operand(user, index)) {
    if (origin.disguised)
      remark_changed(origins->pass, variant->function, LLVMInstructionGetDebugLoc(user),
                     "shared-access",
                     format_text(origins->pass->arena, "this %s is proven to be in shared memory",
                                 describe_instruction(user)));
  } else if (is_shared(origin) && LLVMIsACallInst(user)) {
    reason = argument_reason(origins, user, index, origin);
  }
  if (reason)
    remark_reason(REMARK_MISSED, "GenericAccess", variant->function,
                  LLVMInstructionGetDebugLoc(user), lead, reason);
}

void remark_accesses(Origins *origins, LLVMValueRef function) {
  Variant *variant = plain_variant(origins, function);
  if (!uses_shared_memory(origins, variant))
    return;
  FOR_EACH_INSTRUCTION (instruction, function)
    for (unsigned i = 0; i < operand_count(instruction); i++)
      if (is_pointer_in(LLVMGetOperand(instruction, i), SPACE_GENERIC))
        remark_operand(origins, variant, instruction, i);
}
