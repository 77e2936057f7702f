#include "promote/reach.h"

#include "promote/tags.h"
#include "support/ir.h"

#include <string.h>

static const Reason dynamic_shared = {
    "dynamic-shared", "its kernel uses dynamic shared memory, so the room for a slice is unknown",
    "grant room with the option shared-budget=BYTES"};
static const Reason unknown_code = {
    "unknown-code",
    "its kernel calls code that can't be seen here, so the room for a slice is unknown",
    "grant room with the option shared-budget=BYTES"};
static const Reason may_wait = {
    "may-wait", "its kernel may wait for other blocks, which a slice could keep from running",
    "grant room with the option shared-budget=BYTES if all blocks still fit"};

// Functions of the CUDA runtime that use no shared memory and wait for no block.
static const char *const harmless_prefixes[] = {"llvm.", "__nv_", "__nvvm_"};
static const char *const harmless_names[] = {"vprintf", "__assertfail", "malloc", "free"};

// Fragments of inline PTX and of intrinsics' names.
static const char *const cooperative_words[] = {"bar",   "sync",    "shfl",       "vote",
                                                "wgmma", "tcgen05", "setmaxnreg", "activemask"};
static const char *const grid_words[] = {"envreg", "cluster"};
static const char *const polling_words[] = {"acquire", "relaxed", "volatile", "atom",
                                            ".cv",     "membar",  "fence",    "nanosleep"};

typedef struct {
  Pass *pass;
  KernelReach reach;
  Map seen;
  Values constants;
  Map is_repeated; // Functions that may be called from a loop.
} Search;

static bool mentions(const char *text, const char *const *words, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (strstr(text, words[i]))
      return true;
  return false;
}

#define MENTIONS(text, words) mentions(text, words, COUNT_OF(words))

static void note_hazard(KernelReach *reach, const Reason *reason) {
  if (!reach->launch_hazard)
    reach->launch_hazard = reason;
  reach->reaches_unknown_code |= reason == &unknown_code;
  reach->threads_cooperate |= reason != &dynamic_shared;
}

static void note_static(Search *search, LLVMValueRef global) {
  LLVMTypeRef type = LLVMGlobalGetValueType(global);
  uint64_t bytes = LLVMTypeIsSized(type) ? LLVMABISizeOfType(search->pass->layout, type) : 0;
  if (!bytes || LLVMIsDeclaration(global))
    note_hazard(&search->reach, &dynamic_shared);
  // Whatever order ptxas lays them in, each is padded by less than its alignment.
  search->reach.shared_bytes +=
      bytes + LLVMPreferredAlignmentOfGlobal(search->pass->layout, global) - 1;
  search->reach.has_slab |= starts_with(name_of(global), SLAB_NAME);
}

static void note_constant(Search *search, LLVMValueRef constant) {
  if (LLVMIsAConstant(constant) && !LLVMIsAFunction(constant) &&
      LLVMGetNumOperands(constant) + (LLVMIsAGlobalVariable(constant) != NULL) > 0 &&
      set_add(search->pass->arena, &search->seen, constant))
    PUSH(search->pass->arena, &search->constants, constant);
}

static void follow_constants(Search *search) {
  while (search->constants.count) {
    LLVMValueRef constant = search->constants.at[--search->constants.count];
    if (LLVMIsAGlobalVariable(constant) && space_of(constant) == SPACE_SHARED)
      note_static(search, constant);
    for (int i = 0; i < LLVMGetNumOperands(constant); i++)
      note_constant(search, LLVMGetOperand(constant, i));
  }
}

static bool is_repeated(Search *search, LLVMValueRef instruction) {
  return map_get(&search->is_repeated, function_of(instruction)) ||
         bridge_in_cycle(search->pass->analyses, LLVMGetInstructionParent(instruction));
}

// A read that can see another thread's write, again and again, may be a wait for it.
static void note_poll(Search *search, LLVMValueRef instruction, LLVMValueRef pointer) {
  if (!is_repeated(search, instruction))
    return;
  LLVMValueRef base = pointer ? base_pointer(pointer) : NULL;
  if (base && space_of(base) == SPACE_SHARED)
    search->reach.threads_cooperate = true;
  else if (!base || !LLVMIsAAllocaInst(base))
    note_hazard(&search->reach, &may_wait);
}

static bool is_harmless(LLVMValueRef callee) {
  for (size_t i = 0; i < COUNT_OF(harmless_prefixes); i++)
    if (starts_with(name_of(callee), harmless_prefixes[i]))
      return true;
  for (size_t i = 0; i < COUNT_OF(harmless_names); i++)
    if (strcmp(name_of(callee), harmless_names[i]) == 0)
      return true;
  return false;
}

static void note_operation(Search *search, LLVMValueRef call, const char *text) {
  KernelReach *reach = &search->reach;
  reach->threads_cooperate |= MENTIONS(text, cooperative_words);
  if (MENTIONS(text, grid_words) || (MENTIONS(text, polling_words) && strstr(text, "bra")))
    note_hazard(reach, &may_wait);
  else if (MENTIONS(text, polling_words) &&
           (LLVMGetFirstUse(call) || LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind))
    note_poll(search, call, NULL);
  if (strstr(text, "smem_size"))
    note_hazard(reach, &dynamic_shared);
}

static void note_asm(Search *search, LLVMValueRef call) {
  size_t length = 0;
  const char *start = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
  const char *text = format_text(search->pass->arena, " %.*s", (int)length, start);
  note_operation(search, call, text);
  // A declaration starts with its state space, where an instruction has it after a name.
  for (const char *at = strstr(text, ".shared"); at; at = strstr(at + 1, ".shared"))
    if (strchr(" \t\n{;", at[-1]))
      note_hazard(&search->reach, &unknown_code);
  if (strstr(text, "call"))
    note_hazard(&search->reach, &unknown_code);
}

static void note_call(Search *search, LLVMValueRef call, Values *pending) {
  Arena *arena = search->pass->arena;
  LLVMValueRef callee = direct_callee(call);
  if (LLVMIsAInlineAsm(LLVMGetCalledValue(call))) {
    note_asm(search, call);
  } else if (callee && LLVMIsDeclaration(callee) && is_harmless(callee)) {
    note_operation(search, call, name_of(callee));
    search->reach.threads_cooperate |=
        LLVMGetIntrinsicID(callee) && has_attribute(callee, "convergent");
  } else if (!callee || !bridge_has_final_body(callee)) {
    note_hazard(&search->reach, &unknown_code);
  } else {
    bool is_new = set_add(arena, &search->seen, callee);
    if (is_new)
      PUSH(arena, &search->reach.functions, callee);
    // A second call may be a recursive one, which is a loop too.
    bool repeats =
        (!is_new || is_repeated(search, call)) && set_add(arena, &search->is_repeated, callee);
    if (is_new || repeats)
      PUSH(arena, pending, callee);
  }
}

// Taking a ticket changes the counter, so it is no way to wait for one.
static bool takes_ticket(LLVMValueRef atomic) {
  int64_t amount = 0;
  LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(atomic);
  return (operation == LLVMAtomicRMWBinOpAdd || operation == LLVMAtomicRMWBinOpSub) &&
         constant_integer(LLVMGetOperand(atomic, 1), &amount) && amount != 0;
}

static void note_instruction(Search *search, LLVMValueRef instruction, Values *pending) {
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
    note_constant(search, LLVMGetOperand(instruction, i));
  switch (opcode_of(instruction)) {
  case LLVMCall:
  case LLVMInvoke:
  case LLVMCallBr:
    note_call(search, instruction, pending);
    break;
  case LLVMLoad:
    if (LLVMGetVolatile(instruction) || LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic)
      note_poll(search, instruction, LLVMGetOperand(instruction, 0));
    break;
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
    if (LLVMGetFirstUse(instruction) &&
        (LLVMIsAAtomicCmpXchgInst(instruction) || !takes_ticket(instruction)))
      note_poll(search, instruction, LLVMGetOperand(instruction, 0));
    break;
  case LLVMFence:
    note_poll(search, instruction, NULL);
    break;
  default:
    break;
  }
}

KernelReach find_kernel_reach(Pass *pass, LLVMValueRef kernel) {
  Search search = {.pass = pass};
  Values pending = {0};
  set_add(pass->arena, &search.seen, kernel);
  PUSH(pass->arena, &search.reach.functions, kernel);
  PUSH(pass->arena, &pending, kernel);
  // OpenCL passes dynamic shared memory as a parameter.
  for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
    if (is_pointer(LLVMGetParam(kernel, i)) && space_of(LLVMGetParam(kernel, i)) == SPACE_SHARED)
      note_hazard(&search.reach, &dynamic_shared);
  for (size_t next = 0; next < pending.count; next++)
    FOR_EACH_INSTRUCTION (instruction, pending.at[next])
      note_instruction(&search, instruction, &pending);
  for (LLVMValueRef global = LLVMGetFirstGlobal(pass->module);
       global && search.reach.reaches_unknown_code; global = LLVMGetNextGlobal(global))
    note_constant(&search, global);
  follow_constants(&search);
  return search.reach;
}
