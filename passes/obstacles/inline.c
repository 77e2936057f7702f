// Inlines the calls that alone hold a hot object, or one that must be in registers, in memory.
#include "kernel/limit.h"
#include "kernel/target.h"
#include "object/requests.h"
#include "obstacles/remedies.h"
#include "obstacles/trace.h"
#include "obstacles/uses.h"
#include "support/call_groups.h"
#include "support/clone.h"
#include "support/ir.h"

// Below this many words for each call of the owner, the accesses cost less than the call itself.
// A function may grow to so many times the unrolling budget.
enum { HOT_WORDS = 16, SIZE_FACTOR = 2, REQUESTED_SIZE_FACTOR = 32 };
// Neither registers nor a slice would hold more.
enum { MAX_BYTES = 1024 };

typedef struct {
  Pass *pass;
  Map views;
  ValueSet calls;
  size_t size; // Of the function, once the chosen calls and their chains are inlined.
} Inliner;

// clang moves the body of an OpenCL kernel into a function that it, not the user, marks `noinline`.
static bool is_kernel_body(LLVMValueRef function) {
  return starts_with(name_of(function), "__clang_ocl_kern_imp_");
}

static bool is_only_call(LLVMValueRef call) {
  FOR_EACH_INSTRUCTION (other, function_of(call))
    if (other != call && LLVMIsACallInst(other) && !calls_intrinsic(other, "llvm."))
      return false;
  return true;
}

static bool may_inline(Pass *pass, LLVMValueRef call) {
  LLVMValueRef callee = direct_callee(call);
  bool forbidden = (has_attribute(callee, "noinline") || has_attribute(call, "noinline")) &&
                   !is_kernel_body(callee);
  // A kernel's body is the only code of the kernel, unless another kernel calls that.
  if (holds_unique_code(callee) && !(is_kernel_body(callee) && is_only_call(call)))
    return false;
  return !forbidden && callee != function_of(call) && bridge_can_inline(pass->analyses, call);
}

// Inlining would peel one level off, whose own objects then call for the next.
static bool enters_recursion(LLVMValueRef function, LLVMValueRef caller) {
  FOR_EACH_INSTRUCTION (call, function) {
    LLVMValueRef callee = visible_callee(call);
    if (callee && (callee == caller || calls_itself(callee)))
      return true;
  }
  return false;
}

// These look like escapes in a callee, which sees each of its parameters as another object.
static bool may_resolve(const Object *view) {
  FOR_EACH (escape, view->escapes)
    if (!LLVMIsAICmpInst(*escape) && !LLVMIsAPtrToIntInst(*escape) && !LLVMIsAReturnInst(*escape))
      return false;
  return true;
}

// An object with constant offsets only goes to registers whatever its size, and the rest of the
// function needs some too.
static bool would_spill(Pass *pass, const Object *object) {
  enum { SHARE_IN_EIGHTHS = 5 };
  int threads = bridge_is_kernel(object->function) ? stated_threads(pass, object->function) : 0;
  int64_t registers = pass->options.max_registers
                          ? (int)pass->options.max_registers
                          : most_registers(function_target(object->function),
                                           threads ? threads : MAX_BLOCK_THREADS, 1);
  return object->bytes / 4 > registers * SHARE_IN_EIGHTHS / 8;
}

static void choose_calls(Inliner *inliner, const Object *object) {
  Pass *pass = inliner->pass;
  bool requested = requested_place(pass, object->root) != WANT_AUTO;
  size_t size = inliner->size;
  double words = 0;
  FOR_EACH (access, object->accesses)
    words += frequency_of(pass, access->instruction);
  bool indexed = has_indexed_access(object);
  Map counted = {0};
  FOR_EACH (call, object->calls) {
    CalleeUses uses = trace_argument(pass, &inliner->views, *call);
    if (!uses.count || (!requested && is_marginal(&uses)))
      return;
    bool is_new =
        !has_value(&inliner->calls, call->user) && set_add(pass->arena, &counted, call->user);
    FOR_EACH (use, uses) {
      if (!may_inline(pass, use->call) ||
          !(requested ||
            (may_resolve(use->view) && !enters_recursion(use->view->function, object->function))))
        return;
      indexed |= has_indexed_access(use->view);
      size += is_new ? count_instructions(use->view->function) : 0;
    }
    words += frequency_of(pass, call->user) * words_accessed(pass, &uses);
  }
  size_t factor = requested ? REQUESTED_SIZE_FACTOR : SIZE_FACTOR;
  if (size > factor * pass->options.unroll_budget ||
      (!requested && (words < HOT_WORDS || (!indexed && would_spill(pass, object)))))
    return;
  inliner->size = size;
  FOR_EACH (call, object->calls)
    add_value(pass->arena, &inliner->calls, call->user);
}

static bool is_candidate(Pass *pass, const Object *object) {
  return object->calls.count && LLVMIsAAllocaInst(object->root) && may_move(pass, object) &&
         (requested_place(pass, object->root) != WANT_AUTO ||
          (escapes_only_to_comparisons(object) && object->bytes <= MAX_BYTES));
}

static bool inline_call(Pass *pass, Clones *clones, LLVMValueRef call) {
  LLVMValueRef caller = function_of(call);
  LLVMValueRef callee = direct_callee(call);
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(call);
  if (!bridge_inline(call))
    return false;
  remark_changed(
      pass, caller, location, "inline",
      format_text(pass->arena, "'%s' is inlined to free an array", source_name(pass, callee)));
  add_value(pass->arena, &clones->superseded, callee);
  return true;
}

bool inline_for_objects(Pass *pass, Clones *clones, const Objects *objects) {
  LLVMValueRef function = objects->at[0]->function;
  Inliner inliner = {.pass = pass, .size = count_instructions(function)};
  FOR_EACH (object, *objects)
    if (is_candidate(pass, *object))
      choose_calls(&inliner, *object);
  bool changed = false;
  FOR_EACH (call, inliner.calls)
    changed |= inline_call(pass, clones, *call);
  return changed;
}

static bool holds_object(LLVMValueRef function) {
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    if (byval_type_at(function, i))
      return true;
  FOR_EACH_IN_BLOCK (instruction, LLVMGetEntryBasicBlock(function))
    if (LLVMIsAAllocaInst(instruction))
      return true;
  return false;
}

bool inline_kernel_body(Pass *pass, Clones *clones, LLVMValueRef function) {
  if (!bridge_is_kernel(function) || pass->options.place == WANT_LOCAL)
    return false;
  FOR_EACH_INSTRUCTION (call, function) {
    LLVMValueRef callee = visible_callee(call);
    if (callee && is_kernel_body(callee) && !is_left_alone(callee) && holds_object(callee) &&
        may_inline(pass, call))
      return inline_call(pass, clones, call);
  }
  return false;
}
