#include "promote/reach.h"

#include "promote/tags.h"
#include "promote/target.h"
#include "support/ir.h"

#include <ctype.h>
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
static const char *const polling_words[] = {"acquire", "relaxed",  "volatile",     "atom",
                                            ".cv",     "ld.cg",    "ld.global.cg", "membar",
                                            "fence",   "nanosleep"};
// By these, threads that have the same position can still tell each other apart, or count.
static const char *const placing_words[] = {"%tid", "laneid", "lanemask",   "warpid",
                                            "atom", "red.",   "redux",      "vote",
                                            "shfl", "match",  "activemask", "popc"};
static const char *const declaring_words[] = {".reg", ".local", ".param", ".shared"};

// Later passes may raise the alignment of a static to this, for the sake of vector accesses.
enum { VECTOR_ALIGNMENT = 16 };

typedef struct {
  Pass *pass;
  KernelReach reach;
  Map seen;
  Values constants;
  Map is_repeated; // Functions that may be called from a loop.
  Values tickets;  // Atomic additions of a constant, whose result is used.
  bool counts_up, counts_down;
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
  reach->waits_for_blocks |= reason == &may_wait;
  reach->reaches_unknown_code |= reason == &unknown_code;
  reach->threads_cooperate |= reason != &dynamic_shared;
}

static void note_static(Search *search, LLVMValueRef global) {
  LLVMTypeRef type = LLVMGlobalGetValueType(global);
  uint64_t bytes = LLVMTypeIsSized(type) ? LLVMABISizeOfType(search->pass->layout, type) : 0;
  if (!bytes || LLVMIsDeclaration(global))
    note_hazard(&search->reach, &dynamic_shared);
  // This covers its padding in whatever order ptxas lays them.
  unsigned alignment = LLVMPreferredAlignmentOfGlobal(search->pass->layout, global);
  search->reach.shared_bytes +=
      (uint64_t)round_up((int64_t)MIN(bytes, MAX_STATIC_SHARED_BYTES), VECTOR_ALIGNMENT) +
      MAX(alignment, VECTOR_ALIGNMENT) - VECTOR_ALIGNMENT;
  search->reach.has_slab |= starts_with(name_of(global), SLAB_NAME);
}

static void note_constant(Search *search, LLVMValueRef constant) {
  if (may_name_variable(constant) && set_add(search->pass->arena, &search->seen, constant))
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
  reach->may_exit |= strstr(text, "exit") || strstr(text, "ret;");
  static const char *const axes[AXES] = {"tid.x", "tid.y", "tid.z"};
  for (int axis = 0; axis < AXES; axis++)
    reach->reads_axis[axis] |= strstr(text, axes[axis]) || MENTIONS(text, placing_words);
  if (strstr(text, "smem_size"))
    note_hazard(reach, &dynamic_shared);
}

static bool is_in_word(char character) {
  return isalnum((unsigned char)character) || (character && strchr("_.$%", character));
}

// Inline PTX may name a static that no operand does, and outside braces it may define names, which
// a second copy would define again.
static void note_words(Search *search, const char *text) {
  int depth = 0;
  for (const char *at = text; *at;) {
    const char *end = at;
    while (is_in_word(*end))
      end++;
    if (end == at) {
      depth += (*at == '{') - (*at == '}');
      at += starts_with(at, "//") ? strcspn(at, "\n") : 1;
      continue;
    }
    const char *word = format_text(search->pass->arena, "%.*s", (int)(end - at), at);
    LLVMValueRef global = LLVMGetNamedGlobal(search->pass->module, word);
    if (global)
      note_constant(search, global);
    const char *next = end + strspn(end, " \t");
    bool defines = next[0] == ':' && next[1] != ':' && at[-1] != ':';
    for (size_t i = 0; i < COUNT_OF(declaring_words); i++)
      defines |= starts_with(word, declaring_words[i]);
    search->reach.has_unique_code |= defines && depth <= 0;
    // A declaration starts with its state space, where an instruction has it after a name.
    if (word[0] == '.' && strstr(word, ".shared"))
      note_hazard(&search->reach, &unknown_code);
    at = end;
  }
}

static void note_asm(Search *search, LLVMValueRef call) {
  size_t length = 0;
  const char *start = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(call), &length);
  const char *text = format_text(search->pass->arena, " %.*s", (int)length, start);
  note_operation(search, call, text);
  note_words(search, text);
  // What the module's own assembly declares, only inline PTX can use.
  const char *declared = LLVMGetModuleInlineAsm(search->pass->module, &length);
  if (strstr(text, "call") || (length && strstr(declared, ".shared")))
    note_hazard(&search->reach, &unknown_code);
}

static void note_call(Search *search, LLVMValueRef call, Values *pending) {
  Arena *arena = search->pass->arena;
  LLVMValueRef callee = direct_callee(call);
  search->reach.has_unique_code |=
      has_attribute(call, "noduplicate") || (callee && has_attribute(callee, "noduplicate"));
  if (LLVMIsAInlineAsm(LLVMGetCalledValue(call))) {
    note_asm(search, call);
  } else if (is_bulk_access(call)) {
    if (!LLVMIsNull(LLVMGetOperand(call, 3)) && is_pointer(LLVMGetOperand(call, 1)))
      note_poll(search, call, LLVMGetOperand(call, 1));
  } else if (callee && LLVMIsDeclaration(callee) && is_harmless(callee)) {
    note_operation(search, call, name_of(callee));
    search->reach.threads_cooperate |=
        LLVMGetIntrinsicID(callee) && has_attribute(callee, "convergent");
  } else if (!callee || !bridge_has_final_body(callee)) {
    note_hazard(&search->reach, &unknown_code);
  } else {
    search->reach.recurses |= callee == function_of(call);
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

// 1 or -1 for an atomic that moves a counter up or down by a constant; otherwise 0.
static int direction_of(LLVMValueRef atomic) {
  int64_t amount = 0;
  if (!LLVMIsAAtomicRMWInst(atomic) || !constant_integer(LLVMGetOperand(atomic, 1), &amount))
    return 0;
  int sign = (amount > 0) - (amount < 0);
  LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(atomic);
  if (operation == LLVMAtomicRMWBinOpSub)
    return -sign;
  return operation == LLVMAtomicRMWBinOpAdd ? sign : 0;
}

static void note_atomic(Search *search, LLVMValueRef atomic) {
  int direction = direction_of(atomic);
  search->counts_up |= direction > 0;
  search->counts_down |= direction < 0;
  if (!LLVMGetFirstUse(atomic))
    return;
  if (direction)
    PUSH(search->pass->arena, &search->tickets, atomic);
  else
    note_poll(search, atomic, LLVMGetOperand(atomic, 0));
}

// Taking a ticket changes the counter, so it is no way to wait for one, unless the ticket may be
// given back, as to a semaphore.
static void note_tickets(Search *search) {
  if (search->counts_up && search->counts_down)
    FOR_EACH (ticket, search->tickets)
      note_poll(search, *ticket, LLVMGetOperand(*ticket, 0));
}

static void note_function(Search *search, const Digest *digest, Values *pending) {
  FOR_EACH (constant, digest->constants)
    note_constant(search, *constant);
  FOR_EACH (call, digest->calls)
    note_call(search, *call, pending);
  for (int axis = 0; axis < AXES; axis++)
    search->reach.reads_axis[axis] |= digest->signals.count > 0;
  FOR_EACH (signal, digest->signals)
    if (LLVMIsAAtomicRMWInst(*signal) || LLVMIsAAtomicCmpXchgInst(*signal))
      note_atomic(search, *signal);
    else
      note_poll(search, *signal, LLVMIsALoadInst(*signal) ? LLVMGetOperand(*signal, 0) : NULL);
}

KernelReach find_kernel_reach(Pass *pass, Digests *digests, LLVMValueRef kernel) {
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
    note_function(&search, digest_of(digests, pending.at[next]), &pending);
  FOR_EACH (function, search.reach.functions) {
    const Digest *digest = digest_of(digests, *function);
    search.reach.fingerprint = mix_fingerprint(search.reach.fingerprint, digest->fingerprint);
    search.reach.has_alloca |= digest->has_alloca;
    search.reach.uses_memory |= digest->uses_memory;
  }
  note_tickets(&search);
  for (LLVMValueRef global = LLVMGetFirstGlobal(pass->module);
       global && search.reach.reaches_unknown_code; global = LLVMGetNextGlobal(global))
    note_constant(&search, global);
  follow_constants(&search);
  return search.reach;
}
