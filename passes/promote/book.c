#include "promote/book.h"

#include "support/clone.h"
#include "support/ir.h"
#include "support/tags.h"

static bool is_private(LLVMValueRef function) {
  return has_internal_linkage(function) && !may_be_called_indirectly(function);
}

KernelRecord *add_record(Pass *pass, Book *book, LLVMValueRef function) {
  KernelRecord *record = NEW(book->arena, KernelRecord, 1);
  const char *arch = string_attribute(function, "target-cpu");
  record->is_kernel = bridge_is_kernel(function);
  record->keeps_code = string_attribute(function, ATTRIBUTE_KEEPS_CODE);
  record->made =
      (PlanEntry){.name = intern_text(pass, name_of(function)), .arch = arch ? arch : ""};
  PUSH(book->arena, &book->records, record);
  map_put(book->arena, &book->by_name, record->made.name, record);
  return record;
}

Book start_book(Pass *pass) {
  Book book = {.host = pass, .arena = pass->arena};
  FOR_EACH_FUNCTION (function, pass->module)
    if (!LLVMIsDeclaration(function) && *name_of(function) &&
        (bridge_is_kernel(function) || !is_private(function)))
      add_record(pass, &book, function);
  return book;
}

void drop_deleted_records(Pass *pass, Book *book) {
  size_t kept = 0;
  FOR_EACH (record, book->records)
    if (kernel_of(pass, *record))
      book->records.at[kept++] = *record;
    else
      map_put(book->arena, &book->by_name, (*record)->made.name, NULL);
  book->records.count = kept;
}

KernelRecord *record_of(const Book *book, LLVMValueRef function) {
  return function ? map_get(&book->by_name, intern_text(book->host, name_of(function))) : NULL;
}

// An internal copy may have inherited the name of an exported function.
LLVMValueRef kernel_of(Pass *pass, const KernelRecord *record) {
  LLVMValueRef kernel = LLVMGetNamedFunction(pass->module, record->made.name);
  return kernel && !LLVMIsDeclaration(kernel) && (record->is_kernel || !is_private(kernel)) ? kernel
                                                                                            : NULL;
}

static Map find_callers(Pass *pass, const CallGroups *groups, const Map *functions) {
  Map callers = {0};
  FOR_EACH (group, groups->by_rank) {
    FOR_EACH (function, (*group)->functions)
      if (map_get(functions, *function))
        set_add(pass->arena, &callers, *group);
    FOR_EACH (callee, (*group)->callees)
      if (map_get(&callers, *callee))
        set_add(pass->arena, &callers, *group);
  }
  return callers;
}

bool summarise_records(Pass *pass, Book *book, const Map *functions) {
  Pass scratch = begin_scratch(pass);
  CallGroups groups = find_call_groups(&scratch);
  Summaries *summaries = start_summaries(&scratch, &groups);
  Map callers = functions ? find_callers(&scratch, &groups, functions) : (Map){0};
  bool has_hidden = false;
  FOR_EACH_FUNCTION (function, pass->module)
    has_hidden |= callers.count && !LLVMIsDeclaration(function) &&
                  may_be_called_indirectly(function) &&
                  map_get(&callers, group_of(&groups, function));
  bool any = false;
  FOR_EACH (each, book->records) {
    KernelRecord *record = *each;
    LLVMValueRef kernel = kernel_of(pass, record);
    KernelSummary summary = summarise_kernel(summaries, kernel);
    record->traits = summary.traits;
    record->shared_bytes = summary.shared_bytes;
    record->is_lifted = !functions && bridge_ptx_source(pass->analyses);
    record->is_freed = !functions && string_attribute(kernel, ATTRIBUTE_FRAMED) &&
                       !has_trait(&summary, TRAIT_ALLOCA);
    // Neither that nor a change of address spaces need show in a fingerprint.
    record->result = record->fingerprint = functions || record->is_freed ? 0 : summary.fingerprint;
    bool calls_one = map_get(&callers, group_of(&groups, kernel)) ||
                     (has_hidden && has_trait(&summary, TRAIT_UNKNOWN_CODE));
    record->may_change =
        !is_left_alone(kernel) &&
        (functions ? calls_one && !string_attribute(kernel, ATTRIBUTE_CHANGED)
                   : record->is_freed || is_only_capped(record) || goes_beyond_arrays(record) ||
                         has_trait(&summary, TRAIT_MEMORY));
    any |= record->may_change;
  }
  end_scratch(&scratch);
  return any;
}

void update_limit(Pass *pass, KernelRecord *record) {
  KernelSummary summary = {kernel_of(pass, record), record->traits, record->fingerprint,
                           record->shared_bytes};
  use_options_of(pass, summary.kernel);
  record->limit.is_hopeful = !record->is_blind;
  settle_limit(pass, &summary, &record->limit);
}

void take_limits(Pass *pass, Book *book, bool is_relocatable, int max_registers) {
  Pass scratch = begin_scratch(pass);
  CallGroups groups = find_call_groups(&scratch);
  Pressures pressures = {.groups = &groups};
  FOR_EACH (each, book->records) {
    KernelRecord *record = *each;
    LLVMValueRef kernel = kernel_of(pass, record);
    record->may_change &= record->is_kernel || is_relocatable;
    if (!record->may_change)
      continue;
    record->limit = (RegisterLimit){.build_most = max_registers,
                                    .before = pressure_with_callees(&scratch, &pressures, kernel)};
    update_limit(pass, record);
    uint64_t own = bridge_launch_limit(kernel, LAUNCH_MAX_REGISTERS);
    record->may_grow_to = (int)pass->options.max_registers;
    record->shared_budget = (int)pass->options.shared_budget;
    record->dynamic_shared = pass->options.dynamic_shared == DYNAMIC_SHARED_UNKNOWN
                                 ? 0
                                 : (int)pass->options.dynamic_shared;
    record->is_requested =
        record->recipe || record->traits & TRAIT_REQUESTS || pass->options.place != WANT_AUTO;
    record->has_own_limit =
        stated_threads(pass, kernel) ||
        (own && largest_block(function_target(kernel), record->limit.most) == MAX_BLOCK_THREADS);
    // A cap below what a function of another module takes would fail the link.
    record->can_be_capped = record->is_kernel && !own && bridge_heeds_new_limits(kernel) &&
                            !(record->traits & (TRAIT_UNKNOWN_CODE | TRAIT_SETS_REGISTERS));
  }
  end_scratch(&scratch);
}

void forecast_stock(Pass *pass, const Records *records) {
  Pass scratch = begin_scratch(pass);
  CallGroups groups = find_call_groups(&scratch);
  FOR_EACH (record, *records) {
    use_options_of(&scratch, kernel_of(pass, *record));
    if ((*record)->is_kernel)
      (*record)->forecast.stock_time =
          time_of(forecast_whole(&scratch, &groups, kernel_of(pass, *record), (*record)->limit));
  }
  end_scratch(&scratch);
}
