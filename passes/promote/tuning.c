#include "promote/tuning.h"

#include "kernel/callees.h"
#include "plan/survey.h"
#include "support/ir.h"
#include "support/manifest.h"

#include <string.h>

static const Plan as_stock = {.is_stock = true};

static bool is_named(Pass *pass, const char *name) {
  OptionText list = pass->build_options->tune_kernels;
  char *rest = (char *)format_text(pass->arena, "%.*s", (int)list.length, list.start);
  for (const char *word = NULL; (word = strtok_r(rest, ", ", &rest));)
    if (strstr(name, word))
      return true;
  return !list.length;
}

// The passes may run again, as at a link.
static bool is_from_tuning(Pass *pass, const char *name) {
  return strstr(name, CANDIDATE_INFIX) ||
         LLVMGetNamedGlobal(pass->module, format_text(pass->arena, MANIFEST_PREFIX "%s", name));
}

void select_for_tuning(Pass *pass, Book *book) {
  CallGroups groups = find_call_groups(pass);
  FOR_EACH (each, book->records) {
    KernelRecord *record = *each;
    record->asked = record->given = NULL;
    record->rejected = NULL;
    record->is_tuned = record->is_kernel && is_named(pass, record->made.name) &&
                       !is_from_tuning(pass, record->made.name) &&
                       !is_left_alone(kernel_of(pass, record));
    record->hazard = record->is_tuned ? tuning_hazard(pass, &groups, record) : NULL;
    record->may_change = record->is_tuned && !record->hazard;
  }
}

// Null where the recipe has nothing to offer this kernel.
static const Plan *cap_alone(Pass *pass, const Book *book, const KernelRecord *record,
                             const Recipe *recipe) {
  Plan *plan = NEW(book->arena, Plan, 1);
  Footprint stock = record->baseline;
  *plan = (Plan){.is_stock = true, .cap.spills_to_shared = recipe->spills_to_shared};
  plan->cap.registers =
      cap_by_recipe(recipe, find_target(record->made.arch), stock.registers, record->limit.most);
  bool has_effect = recipe->steps ? plan->cap.registers : stock.spills;
  return has_effect && !launch_fault(pass, book, record, plan) ? plan : NULL;
}

static KernelRecord *add_candidate(Pass *pass, Book *book, const CallGroups *groups,
                                   KernelRecord *original, const Recipe *recipe) {
  const char *suffix =
      format_text(pass->arena, CANDIDATE_INFIX "%td", recipe ? recipe - recipes + 2 : 1);
  LLVMValueRef kernel = kernel_of(pass, original);
  LLVMValueRef copy = bridge_clone_kernel(kernel, suffix);
  KernelRecord *record = add_record(pass, book, copy);
  record->original = original;
  record->made.code = original->made.code;
  record->made.options = original->made.options;
  record->recipe = recipe;
  record->hot_bytes = recipe ? recipe->hot_bytes : 0;
  isolate_kernel(pass, group_of(groups, kernel), copy, options_for(pass->arena, record));
  PUSH(book->arena, &original->candidates, record);
  return record;
}

static void add_parking_candidate(Pass *pass, Book *book, const CallGroups *groups,
                                  KernelRecord *original, const Recipe *recipe) {
  Footprint stock = original->baseline;
  int cap = recipe->steps ? cap_by_recipe(recipe, find_target(original->made.arch), stock.registers,
                                          original->limit.most)
                          : stock.registers;
  int bytes = bytes_to_park(recipe, stock, cap);
  if (!cap || !bytes || !original->can_be_capped)
    return;
  KernelRecord *record = add_candidate(pass, book, groups, original, recipe);
  record->recipe_parks = bytes;
  record->directions.registers = cap;
}

static void add_candidates_of(Pass *pass, Book *book, const CallGroups *groups,
                              KernelRecord *original) {
  use_options_of(pass, kernel_of(pass, original));
  bool has_objects = !original->keeps_code && original->traits & TRAIT_MEMORY;
  bool has_shared = original->shared_bytes || original->traits & TRAIT_DYNAMIC_SHARED;
  if (has_objects || original->is_freed || (has_shared && !original->keeps_code))
    add_candidate(pass, book, groups, original, NULL);
  // Without a frame, only a copy or a table can move, and the model's candidate does that.
  bool has_arrays = has_objects && (original->traits & TRAIT_ALLOCA || original->baseline.frame);
  for (size_t i = 0; i < recipe_count && original->candidates.count < pass->options.max_candidates;
       i++) {
    const Recipe *recipe = &recipes[i];
    if (recipe->parks) {
      add_parking_candidate(pass, book, groups, original, recipe);
      continue;
    }
    const Plan *plan = recipe->keeps_code ? cap_alone(pass, book, original, recipe) : NULL;
    bool needs_arrays =
        recipe->threads || (!original->is_freed && (!recipe->unroll || recipe->rest));
    bool is_open = recipe->keeps_code
                       ? plan != NULL
                       : (has_arrays || !needs_arrays) &&
                             (original->can_be_capped || !recipe->steps) &&
                             !(recipe->spills_to_shared && spilling_fault(pass, book, original));
    if (is_open && original->baseline.frame >= 2 * recipe->hot_bytes)
      add_candidate(pass, book, groups, original, recipe)->given = plan;
  }
}

void add_candidates(Pass *pass, Book *book) {
  CallGroups groups = find_call_groups(pass);
  for (size_t i = 0, count = book->records.count; i < count; i++) {
    KernelRecord *record = book->records.at[i];
    if (record->baseline.registers)
      add_candidates_of(pass, book, &groups, record);
    record->given = &as_stock;
  }
  pass->options = *pass->build_options;
}

bool meets_recipe(Book *book, KernelRecord *record, const Footprint *footprint) {
  const Recipe *recipe = record->recipe;
  // This ptxas or this version of PTX is too old, and each such candidate would fail a batch.
  FOR_EACH (other, book->records)
    if (!footprint && recipe && recipe->spills_to_shared && (*other)->recipe)
      (*other)->is_dropped |= (*other)->recipe->spills_to_shared;
  if (!recipe || !footprint || recipe->keeps_code || !recipe->steps || record->directions.registers)
    return true;
  record->directions.registers = cap_by_recipe(recipe, find_target(record->made.arch),
                                               footprint->registers, record->limit.most);
  record->is_dropped = !record->directions.registers;
  return false;
}

// Hot bytes that divide no array leave the same result, as does a factor that no loop can take.
static bool have_same_places(Arena *arena, const KernelRecord *one, const KernelRecord *other) {
  Plan plan = other->made.plan;
  if (one->result == other->result) {
    plan.hot_bytes = one->made.plan.hot_bytes;
    plan.unroll = one->made.plan.unroll;
    plan.parked_bytes = one->made.plan.parked_bytes;
  }
  return !(compare_seals(seal_of(arena, NULL, &one->made.plan), seal_of(arena, NULL, &plan)) &
           ~(unsigned)SEALED_CAP);
}

// Until ptxas has spoken, the model's own candidate may yet become another.
static bool are_twins(Arena *arena, const KernelRecord *one, const KernelRecord *other,
                      bool is_last) {
  if (one->is_dropped || !have_same_places(arena, one, other))
    return false;
  if (is_last)
    return memcmp(&one->footprint, &other->footprint, sizeof one->footprint) == 0;
  return one->recipe && one->recipe->steps == other->recipe->steps &&
         one->recipe->overflows == other->recipe->overflows &&
         one->recipe->spills_to_shared == other->recipe->spills_to_shared;
}

static bool is_idle(const KernelRecord *record, bool is_last) {
  const KernelRecord *original = record->original;
  if (record->rejected || record->directions.stock ||
      (record->recipe_parks && !record->made.plan.slab.threads))
    return true;
  // The pass for shared pointers may yet change the model's.
  if (record->result == record->fingerprint)
    return record->recipe ||
           (is_last && !original->shared_bytes && !(original->traits & TRAIT_DYNAMIC_SHARED));
  return is_last && record->recipe &&
         ((record->recipe->keeps_code &&
           memcmp(&record->footprint, &original->baseline, sizeof record->footprint) == 0) ||
          (record->recipe->spills_to_shared &&
           record->footprint.shared == original->baseline.shared));
}

void drop_idle_candidates(Book *book, bool is_last) {
  FOR_EACH (original, book->records)
    FOR_EACH (each, (*original)->candidates) {
      KernelRecord *record = *each;
      record->is_dropped |= is_idle(record, is_last);
      for (KernelRecord **earlier = (*original)->candidates.at; earlier < each; earlier++)
        record->is_dropped =
            record->is_dropped || are_twins(book->arena, *earlier, record, is_last);
    }
}

static void list_with_callees(Pass *pass, const CallGroups *groups, LLVMValueRef kernel,
                              Values *doomed) {
  Groups reached = reached_groups(pass->arena, group_of(groups, kernel), &(Map){0});
  FOR_EACH (group, reached)
    FOR_EACH (function, (*group)->functions)
      PUSH(pass->arena, doomed, *function);
}

void finish_tuning(Pass *pass, const Book *book) {
  CallGroups groups = find_call_groups(pass);
  Values doomed = {0};
  FOR_EACH (record, book->records) {
    if ((*record)->is_tuned)
      write_manifest(pass, &groups, *record);
    if ((*record)->is_dropped)
      list_with_callees(pass, &groups, kernel_of(pass, *record), &doomed);
  }
  FOR_EACH (function, doomed)
    bridge_empty_function(pass->analyses, *function);
  FOR_EACH (function, doomed)
    if (!LLVMGetFirstUse(*function))
      bridge_delete_function(pass->analyses, *function);
}
