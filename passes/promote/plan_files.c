#include "promote/book.h"

#include "kernel/callees.h"
#include "kernel/digest.h"
#include "plan/survey.h"
#include "support/ir.h"
#include "support/tags.h"

#include <inttypes.h>
#include <string.h>

typedef VECTOR(const PlanEntry *) Namesakes;

static const Reason stale = {"stale-plan", "the kernel's code has changed", REWRITE_THE_PLAN};
static const Reason ambiguous = {"illegal-plan", "the file has two entries for the kernel",
                                 "join them"};

static bool report_error(Pass *pass, const char *error) {
  if (error)
    bridge_diagnose_module(REMARK_ERROR, pass->context, error);
  return error;
}

static const char *path_in(Pass *pass, OptionText option) {
  return format_text(pass->arena, "%.*s", (int)option.length, option.start);
}

static Map index_by_name(Pass *pass, const PlanEntries *entries) {
  Map index = {0};
  FOR_EACH (entry, *entries) {
    const char *name = intern_text(pass, entry->name);
    if (!map_get(&index, name))
      map_put(pass->arena, &index, name, NEW(pass->arena, Namesakes, 1));
    Namesakes *namesakes = map_get(&index, name);
    PUSH(pass->arena, namesakes, entry);
  }
  return index;
}

// Static kernels of different files may share a name, and then only their code tells them apart.
static void take_entry(const Namesakes *entries, KernelRecord *record) {
  PlanEntry *made = &record->made;
  const PlanEntry *found = NULL;
  const PlanEntry *outdated = NULL;
  FOR_EACH (each, *entries) {
    const PlanEntry *entry = *each;
    if (entry->arch && strcmp(entry->arch, made->arch) != 0)
      continue;
    if (entry->code && strcmp(entry->code, made->code) != 0) {
      outdated = outdated ? outdated : entry;
    } else if (found) {
      record->rejected = &ambiguous;
      return;
    } else {
      found = entry;
    }
  }
  if (found || outdated)
    made->options = (found ? found : outdated)->options;
  made->is_measured = found && found->has_plan && found->is_measured &&
                      (!found->plan.is_stock || says_anything(found->plan.cap));
  if (found && found->has_plan) {
    record->asked = record->given = &found->plan;
    record->hot_bytes = found->plan.hot_bytes;
  } else if (!found && outdated && outdated->has_plan) {
    record->rejected = &stale;
  }
}

const char *options_for(Arena *arena, const KernelRecord *record) {
  const char *own = record->made.options;
  return record->hot_bytes
             ? format_text(arena, "%s;hot-bytes=%d", own ? own : "", record->hot_bytes)
             : own;
}

// A callee that kernels share follows the build's options.
static void hand_out_options(Pass *pass, const Book *book, const CallGroups *groups) {
  Adoptions adoptions = start_adoptions(pass, groups);
  FOR_EACH (group, groups->by_rank) {
    LLVMValueRef function = (*group)->functions.at[0];
    const KernelRecord *record =
        record_of(book, bridge_is_kernel(function) ? function : map_get(&adoptions.owners, *group));
    if (record && options_for(pass->arena, record))
      set_string_attribute(function, ATTRIBUTE_OPTIONS, options_for(pass->arena, record));
  }
}

// A candidate shared no callee, and its plan must give the code that was timed. Nor may one
// kernel's `unroll` reach another's loops.
static void isolate_planned(Pass *pass, Book *book, const CallGroups *groups) {
  ValueSet originals = {0};
  FOR_EACH (record, book->records) {
    LLVMValueRef kernel = kernel_of(pass, *record);
    if (!((*record)->made.is_measured || unroll_factor(*record)) || is_called(kernel))
      continue;
    FOR_EACH (callee, group_of(groups, kernel)->callees)
      FOR_EACH (function, (*callee)->functions)
        add_value(pass->arena, &originals, *function);
    isolate_kernel(pass, group_of(groups, kernel), kernel, options_for(pass->arena, *record));
    // A copy lists each value's uses in another order, which steers some of LLVM's passes.
    if (!(*record)->given->is_stock)
      bridge_adopt_draft(pass->analyses, kernel, bridge_draft_function(kernel));
  }
  delete_superseded(pass, &originals);
  // An inline function had a record, since other files could have called it.
  drop_deleted_records(pass, book);
}

bool read_plan_file(Pass *pass, Book *book) {
  const Options *options = pass->build_options;
  if (!options->plan.length && !options->write_plan.length && !options->tunes)
    return true;
  PlanEntries entries = {0};
  if (options->plan.length &&
      report_error(pass, read_plans(pass->arena, path_in(pass, options->plan), false, &entries)))
    return false;
  Map index = index_by_name(pass, &entries);
  CallGroups groups = find_call_groups(pass);
  Map digests = {0};
  FOR_EACH (record, book->records) {
    PlanEntry *made = &(*record)->made;
    if (!(*record)->is_kernel)
      continue;
    made->code = format_text(pass->arena, "%016" PRIx64,
                             digest_kernel(pass, &groups, &digests, kernel_of(pass, *record)));
    if (map_get(&index, made->name))
      take_entry(map_get(&index, made->name), *record);
  }
  hand_out_options(pass, book, &groups);
  if (!options->tunes)
    isolate_planned(pass, book, &groups);
  return true;
}

void close_book(Pass *pass, const Book *book) {
  pass->options = *pass->build_options;
  PlanEntries entries = {0};
  FOR_EACH (record, book->records) {
    PlanEntry *made = &(*record)->made;
    FOR_EACH (placement, made->plan.placements)
      *placement = in_whole_array(pass, *placement);
    if ((*record)->original)
      continue;
    if ((*record)->is_kernel)
      PUSH(pass->arena, &entries, *made);
    const Reason *reason = why_not_followed(pass->arena, *record);
    if (reason)
      remark_reason(REMARK_WARNING, "PlanNotUsed", kernel_of(pass, *record), NULL,
                    format_text(pass->arena, "the plan for '%s' is not used", made->name), reason);
  }
  if (pass->options.write_plan.length)
    report_error(pass, write_plans(pass->arena, path_in(pass, pass->options.write_plan), &entries));
}
