#include "object/requests.h"
#include "obstacles/obstacles.h"
#include "promote/placing.h"
#include "promote/promote.h"
#include "support/ir.h"
#include "support/tags.h"

#include <inttypes.h>

static const Reason variable_size = {
    "variable-size", "its size is known only at run time, or it is allocated more than once",
    "declare it with a constant size"};
static const Reason large_copy = {"large-copy",
                                  "it is copied whole, and is too large for registers",
                                  "copy it in smaller pieces"};
static const Reason planned = {"planned", "its kernel's plan leaves it there", "change the plan"};
static const Reason not_optimized = {"optnone", "its function is not to be optimised",
                                     "compile with -O1 or above, and without optnone"};

static bool is_requested(Pass *pass, LLVMValueRef alloca) {
  Want request = requested_place(pass, alloca);
  return request != WANT_AUTO && request != WANT_LOCAL;
}

static void stayed(Pass *pass, LLVMValueRef alloca, int64_t bytes, const Reason *reason,
                   LLVMValueRef access) {
  Subject subject = describe_object(pass, alloca, (uint64_t)bytes);
  remark_stayed(pass, function_of(alloca), &subject, reason, access, is_requested(pass, alloca));
}

static void explain_skipped(Pass *pass, LLVMValueRef function, const Objects *objects) {
  FOR_EACH (each, *objects) {
    const Object *object = *each;
    const Reason *reason = reason_to_skip(pass, object);
    if (reason && !get_tag(pass, object->root, TAG_FALLBACK))
      stayed(pass, object->root, object->bytes, reason,
             reason == object->obstacle ? object->obstacle_at : NULL);
  }
  FOR_EACH_INSTRUCTION (alloca, function) {
    uint64_t bytes = 0;
    if (LLVMIsAAllocaInst(alloca) && !bridge_static_alloca_bytes(alloca, &bytes))
      stayed(pass, alloca, 0, &variable_size, alloca);
  }
}

static LLVMValueRef hottest_access(const Part *part, const Profile *profile) {
  LLVMValueRef hottest = NULL;
  FOR_EACH (access, part->accesses)
    if ((is_indexed(*access) || !part->indexed) &&
        (!hottest || weight_of(profile, (*access)->instruction) > weight_of(profile, hottest)))
      hottest = (*access)->instruction;
  return hottest;
}

// Parts that share one remark, and need not lie together.
typedef struct {
  int64_t first, bytes;
} Gathered;

static void gather(Gathered *gathered, const Part *part) {
  if (!gathered->bytes)
    gathered->first = part->begin;
  gathered->bytes += part_bytes(part);
}

static void parts_stayed(Pass *pass, const Object *object, Gathered parts, const Reason *reason,
                         LLVMValueRef access) {
  Subject subject = describe_part(pass, object->root, (uint64_t)parts.first, (uint64_t)parts.bytes);
  remark_stayed(pass, object->function, &subject, reason, access, is_requested(pass, object->root));
}

static void parts_placed(Pass *pass, const Object *object, Gathered parts, const char *place,
                         const char *how) {
  Subject subject = describe_part(pass, object->root, (uint64_t)parts.first, (uint64_t)parts.bytes);
  remark_placed(pass, object->function, &subject, place, how);
}

static void explain_layout(Pass *pass, const CheckedPlan *plan, const Layout *layout,
                           const Profile *profile) {
  static const char *const places[CHOICE_COUNT] = {NULL, NULL, "selects", "packed", "shared"};
  const Object *object = layout->object;
  Gathered in_registers = {0};
  Gathered left_behind = {0};
  const Reason *last_reason = &large_copy;
  FOR_EACH (part, layout->parts) {
    const Placement *placement = map_get(&plan->placements, part);
    Choice choice = choice_for(plan, part);
    if (!part->indexed) {
      gather(choice == CHOICE_LOCAL ? &left_behind : &in_registers, part);
      if (choice == CHOICE_LOCAL && last_reason == &large_copy && layout->parts.count > 1)
        last_reason = placement && placement->reason ? placement->reason : &planned;
    } else if (choice == CHOICE_LOCAL) {
      last_reason = placement && placement->reason ? placement->reason : &planned;
      gather(&left_behind, part);
      parts_stayed(pass, object, left_behind, last_reason, hottest_access(part, profile));
      left_behind = (Gathered){0};
    } else {
      parts_placed(pass, object, (Gathered){part->begin, part_bytes(part)}, places[choice], NULL);
    }
  }
  if (left_behind.bytes)
    parts_stayed(pass, object, left_behind, last_reason,
                 hottest_access(&layout->parts.at[0], profile));
  if (in_registers.bytes)
    parts_placed(pass, object, in_registers, "registers", "split");
}

// With any other place, its values are in registers as before.
static void explain_lot(Pass *pass, const CheckedPlan *plan, const Part *lot) {
  if (choice_for(plan, lot) == CHOICE_SLICE)
    remark_changed(pass, lot->object->function, NULL, "parked",
                   format_text(pass->arena,
                               "%" PRId64
                               " bytes of long-lived values wait in a slice of shared memory",
                               part_bytes(lot)));
}

static void explain_slab(Pass *pass, const Unit *unit, Slab slab, int64_t bytes) {
  LLVMValueRef kernel = unit->kernel;
  remark_changed(pass, kernel, NULL, "slab",
                 format_text(pass->arena,
                             "slices for %d threads take %" PRId64 " bytes of shared memory",
                             slab.threads, bytes));
  if (slab.served > slab.threads)
    remark_changed(pass, kernel, NULL, "turns",
                   format_text(pass->arena, "blocks of up to %d threads take turns on the slices",
                               slab.served));
  if (slab.has_fallback && slab.served < MAX_BLOCK_THREADS)
    remark_changed(pass, kernel, NULL, "fallback-body",
                   format_text(pass->arena,
                               "blocks of more than %d threads run a second body, without slices",
                               slab.served));
  if (slab.least_blocks)
    remark_changed(
        pass, kernel, NULL, "fallback-body",
        format_text(
            pass->arena,
            "blocks of more than %d threads run a second body, without slices, in a grid of "
            "fewer than %d for each multiprocessor",
            slab.threads, slab.least_blocks));
  if (first_group_keeps_slab(unit, slab))
    remark_changed(pass, kernel, NULL, "first-group",
                   format_text(pass->arena,
                               "the first %d threads of such a block keep their slices",
                               slab.threads));
}

void explain_plan(Pass *pass, const CheckedPlan *plan, const Appraisal *appraisal) {
  if (plan->slices.count)
    explain_slab(pass, plan->survey->unit, plan->slab, plan->slab_bytes);
  for (size_t i = 0; i < plan->survey->functions.count; i++) {
    const FunctionSurvey *own = &plan->survey->functions.at[i];
    explain_skipped(pass, own->function, &own->objects);
    FOR_EACH (array, own->arrays)
      if (get_tag(pass, (*array)->layout->object->root, TAG_LOT))
        explain_lot(pass, plan, (*array)->layout->parts.at);
      else
        explain_layout(pass, plan, (*array)->layout, appraisal->profiles[i]);
  }
}

typedef struct {
  Pass *pass;
  LLVMValueRef function;
  Map seen;
} VariableSearch;

static void explain_promoted(void *state, SourceVariable variable) {
  VariableSearch *search = state;
  Pass *pass = search->pass;
  if (!set_add(pass->arena, &search->seen, variable.identity))
    return;
  Subject subject = {.name =
                         format_text(pass->arena, "%.*s", (int)variable.name_length, variable.name),
                     .bytes = variable.bytes,
                     .location = variable.location};
  if (!map_get(&pass->reported->variables, variable.identity))
    remark_placed(pass, search->function, &subject, "registers", "llvm");
}

static void explain_unoptimized(Pass *pass, LLVMValueRef function) {
  FOR_EACH_IN_BLOCK (alloca, LLVMGetEntryBasicBlock(function)) {
    uint64_t bytes = 0;
    if (LLVMIsAAllocaInst(alloca) && bridge_static_alloca_bytes(alloca, &bytes) &&
        LLVMGetTypeKind(LLVMGetAllocatedType(alloca)) == LLVMArrayTypeKind)
      stayed(pass, alloca, (int64_t)bytes, &not_optimized, NULL);
  }
}

static void explain_left_alone(Pass *pass, LLVMValueRef function, const Reason *reason) {
  Objects objects = analyse_allocas(pass, function);
  explain_skipped(pass, function, &objects);
  FOR_EACH (object, objects)
    if (!reason_to_skip(pass, *object))
      stayed(pass, (*object)->root, (*object)->bytes, reason, NULL);
}

void explain_the_rest(Pass *pass, const Book *book) {
  FOR_EACH_FUNCTION (function, pass->module) {
    if (LLVMIsDeclaration(function))
      continue;
    use_options_of(pass, function);
    if (has_attribute(function, "optnone")) {
      explain_unoptimized(pass, function);
      continue;
    }
    if (map_get(&book->left_alone, function))
      explain_left_alone(pass, function, map_get(&book->left_alone, function));
    if (!bridge_remarks_wanted(pass->context))
      continue;
    explain_copied_parameters(pass, function);
    bridge_visit_value_arrays(function, explain_promoted,
                              &(VariableSearch){.pass = pass, .function = function});
  }
}

void remark_pressures(Pass *pass) {
  if (pass->is_quiet || !bridge_remarks_wanted(pass->context))
    return;
  CallGroups groups = find_call_groups(pass);
  Pressures pressures = {.groups = &groups};
  FOR_EACH_FUNCTION (kernel, pass->module) {
    if (LLVMIsDeclaration(kernel) || !bridge_is_kernel(kernel))
      continue;
    Pressure pressure = pressure_with_callees(pass, &pressures, kernel);
    RemarkArgument arguments[] = {
        {NULL, "up to ", NULL},
        {"Words", format_text(pass->arena, "%d", pressure.in_order), NULL},
        {NULL, " words are live together", NULL},
        {"Peak", "peak", pressure.peak}};
    bridge_remark(REMARK_ANALYSIS, "Pressure", kernel, pressure.peak, arguments, 3,
                  COUNT_OF(arguments));
  }
}
