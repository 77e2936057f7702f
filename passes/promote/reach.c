#include "promote/reach.h"

#include "promote/tags.h"
#include "promote/target.h"
#include "support/ir.h"

// Later passes may raise the alignment of a static to this, for the sake of vector accesses.
enum { VECTOR_ALIGNMENT = 16 };

// Of a group and all that it can call.
typedef struct {
  unsigned traits;
  uint64_t fingerprint;
  Values statics; // In shared memory. The list ends once they overfill it.
  uint64_t shared_bytes;
} Summary;

struct Reaches {
  Pass *pass;
  const CallGroups *groups;
  Map summaries;       // By group.
  Map leads_to_shared; // The statics, and the constants and globals that hold their addresses.
  Summary all_statics; // Unknown code may use any of them.
};

// The work on one summary.
typedef struct {
  Reaches *reaches;
  Pass *scratch;
  Summary *summary;
  Map seen;
  Values constants;
} Reading;

static bool is_shared_static(LLVMValueRef value) {
  return LLVMIsAGlobalVariable(value) && space_of(value) == SPACE_SHARED;
}

static void add_static(Pass *pass, Summary *summary, LLVMValueRef global) {
  LLVMTypeRef type = LLVMGlobalGetValueType(global);
  int64_t bytes = LLVMTypeIsSized(type)
                      ? (int64_t)MIN(LLVMABISizeOfType(pass->layout, type), MAX_STATIC_SHARED_BYTES)
                      : 0;
  if (!bytes || LLVMIsDeclaration(global))
    summary->traits |= TRAIT_DYNAMIC_SHARED;
  if (starts_with(name_of(global), SLAB_NAME))
    summary->traits |= TRAIT_SLAB;
  if (summary->shared_bytes >= MAX_STATIC_SHARED_BYTES)
    return;
  PUSH(pass->arena, &summary->statics, global);
  // This covers its padding in whatever order ptxas lays them.
  unsigned alignment = LLVMPreferredAlignmentOfGlobal(pass->layout, global);
  summary->shared_bytes += (uint64_t)round_up(bytes, VECTOR_ALIGNMENT) +
                           MAX(alignment, VECTOR_ALIGNMENT) - VECTOR_ALIGNMENT;
}

Reaches *start_reaches(Pass *pass, const CallGroups *groups) {
  Reaches *reaches = NEW(pass->arena, Reaches, 1);
  *reaches = (Reaches){.pass = pass, .groups = groups};
  Values pending = {0};
  for (LLVMValueRef global = LLVMGetFirstGlobal(pass->module); global;
       global = LLVMGetNextGlobal(global))
    if (is_shared_static(global)) {
      add_static(pass, &reaches->all_statics, global);
      PUSH(pass->arena, &pending, global);
    }
  while (pending.count) {
    LLVMValueRef constant = pending.at[--pending.count];
    if (!set_add(pass->arena, &reaches->leads_to_shared, constant))
      continue;
    FOR_EACH_USE (use, constant)
      if (LLVMIsAConstant(LLVMGetUser(use)) && !LLVMIsAFunction(LLVMGetUser(use)))
        PUSH(pass->arena, &pending, LLVMGetUser(use));
  }
  return reaches;
}

static void note_operands(Reading *reading, LLVMValueRef user) {
  const Map *leads = &reading->reaches->leads_to_shared;
  for (int i = 0, count = leads->count ? LLVMGetNumOperands(user) : 0; i < count; i++)
    if (map_get(leads, LLVMGetOperand(user, i)))
      PUSH(reading->scratch->arena, &reading->constants, LLVMGetOperand(user, i));
}

static void follow_constants(Reading *reading) {
  while (reading->constants.count) {
    LLVMValueRef constant = reading->constants.at[--reading->constants.count];
    if (!set_add(reading->scratch->arena, &reading->seen, constant))
      continue;
    if (is_shared_static(constant))
      add_static(reading->reaches->pass, reading->summary, constant);
    note_operands(reading, constant);
  }
}

static void mix_fingerprint(Summary *summary, uint64_t more) {
  summary->fingerprint = summary->fingerprint * 1000003 + more;
}

// Returns the callee's traits. One of the same group adds nothing to what the group has.
static unsigned note_callee(Reading *reading, LLVMValueRef call) {
  LLVMValueRef function = direct_callee(call);
  const Summary *callee =
      function && bridge_has_final_body(function)
          ? map_get(&reading->reaches->summaries, group_of(reading->reaches->groups, function))
          : NULL;
  if (!callee)
    return 0;
  mix_fingerprint(reading->summary, callee->fingerprint);
  if (set_add(reading->scratch->arena, &reading->seen, callee))
    FOR_EACH (global, callee->statics)
      PUSH(reading->scratch->arena, &reading->constants, *global);
  return callee->traits;
}

static void read_function(Reading *reading, LLVMValueRef function) {
  Summary *summary = reading->summary;
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    if (byval_type(LLVMGetParam(function, i)))
      summary->traits |= TRAIT_MEMORY;
  FOR_EACH_BLOCK (block, function) {
    unsigned traits = 0;
    FOR_EACH_IN_BLOCK (instruction, block) {
      if (calls_intrinsic(instruction, "llvm.dbg."))
        continue;
      mix_fingerprint(summary, opcode_of(instruction));
      note_operands(reading, instruction);
      traits |= traits_of(reading->scratch, instruction, &reading->constants);
      traits |= note_callee(reading, instruction);
    }
    if (when_repeated(traits) != traits && bridge_in_cycle(reading->scratch->analyses, block))
      traits = when_repeated(traits);
    summary->traits |= traits;
  }
}

static void summarise(Reaches *reaches, Pass *scratch, const CallGroup *group) {
  Summary *summary = NEW(reaches->pass->arena, Summary, 1);
  Reading reading = {.reaches = reaches, .scratch = scratch, .summary = summary};
  FOR_EACH (function, group->functions)
    read_function(&reading, *function);
  follow_constants(&reading);
  if (group->recurses)
    summary->traits = when_repeated(summary->traits) | TRAIT_RECURSES;
  map_put(reaches->pass->arena, &reaches->summaries, group, summary);
}

KernelReach find_kernel_reach(Reaches *reaches, LLVMValueRef kernel) {
  Pass scratch = begin_scratch(reaches->pass);
  CallGroup *own = group_of(reaches->groups, kernel);
  Groups unread = reached_groups(scratch.arena, own, &reaches->summaries);
  FOR_EACH (group, unread)
    summarise(reaches, &scratch, *group);
  end_scratch(&scratch);
  const Summary *summary = map_get(&reaches->summaries, own);
  const Summary *statics = summary->traits & TRAIT_UNKNOWN_CODE ? &reaches->all_statics : summary;
  unsigned traits = summary->traits | statics->traits;
  // OpenCL passes dynamic shared memory as a parameter.
  for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
    if (is_pointer(LLVMGetParam(kernel, i)) && space_of(LLVMGetParam(kernel, i)) == SPACE_SHARED)
      traits |= TRAIT_DYNAMIC_SHARED;
  return (KernelReach){kernel, for_whole_kernel(traits), summary->fingerprint,
                       statics->shared_bytes};
}
