#include "kernel/callees.h"
#include "promote/book.h"
#include "support/ir.h"
#include "support/tags.h"

#include <string.h>

static const Reason planned_stock = {"planned", "its kernel's plan leaves the kernel as it is",
                                     "change the plan"};

static void leave_alone(Pass *pass, Book *book, const CallGroups *groups, Map *done,
                        LLVMValueRef root, const Reason *reason) {
  Groups reached = reached_groups(pass->arena, group_of(groups, root), done);
  FOR_EACH (group, reached) {
    set_add(pass->arena, done, *group);
    FOR_EACH (function, (*group)->functions) {
      set_string_attribute(*function, ATTRIBUTE_STOCK, "");
      map_put(pass->arena, &book->left_alone, *function, (void *)reason);
    }
  }
}

// An earlier stage judged these kernels with their callees as this one would make them, so those
// must not stay as they are for another kernel's sake.
static void spare_changed_kernels(Pass *pass, const Book *book) {
  Values refused = {0}, changed = {0};
  FOR_EACH (record, book->records) {
    LLVMValueRef kernel = kernel_of(pass, *record);
    if ((*record)->directions.stock)
      PUSH(pass->arena, &refused, kernel);
    else if ((*record)->is_kernel && string_attribute(kernel, ATTRIBUTE_CHANGED))
      PUSH(pass->arena, &changed, kernel);
  }
  if (!refused.count || !changed.count)
    return;
  CallGroups groups = find_call_groups(pass);
  Map held = {0};
  FOR_EACH (kernel, refused) {
    Groups reached = reached_groups(pass->arena, group_of(&groups, *kernel), &held);
    FOR_EACH (group, reached)
      set_add(pass->arena, &held, *group);
  }
  FOR_EACH (kernel, changed) {
    CallGroup *root = group_of(&groups, *kernel);
    if (reached_groups(pass->arena, root, &held).count <
        reached_groups(pass->arena, root, &(Map){0}).count)
      isolate_kernel(pass, root, *kernel, string_attribute(*kernel, ATTRIBUTE_OPTIONS));
  }
}

void follow_directions(Pass *pass, Book *book) {
  spare_changed_kernels(pass, book);
  CallGroups groups = {0};
  Map done = {0};
  const Reason *for_pointers = NULL;
  book->left_alone = (Map){0};
  FOR_EACH (each, book->records) {
    KernelRecord *record = *each;
    LLVMValueRef kernel = kernel_of(pass, record);
    use_options_of(pass, kernel);
    vet_given(pass, book, record);
    if (goes_beyond_arrays(record))
      set_string_attribute(kernel, ATTRIBUTE_KEEPS_CODE, NULL);
    bool is_planned = (record->keeps_code && !goes_beyond_arrays(record)) || record->is_dropped ||
                      (record->given && record->given->is_stock);
    const Reason *reason = is_planned ? &planned_stock : record->directions.stock;
    record->made.plan = (Plan){.is_stock = reason, .hot_bytes = reason ? 0 : record->hot_bytes};
    if (!reason)
      continue;
    groups = done.count ? groups : find_call_groups(pass);
    leave_alone(pass, book, &groups, &done, kernel, reason);
    for_pointers = record->traits & TRAIT_UNKNOWN_CODE ? reason : for_pointers;
    if (!is_planned && !record->is_blind && !pass->is_quiet)
      remark_reason(REMARK_MISSED, "KeptStock", kernel, NULL, "the kernel is left as it was",
                    reason);
  }
  FOR_EACH_FUNCTION (function, pass->module)
    if (for_pointers && may_be_called_indirectly(function))
      leave_alone(pass, book, &groups, &done, function, for_pointers);
  pass->options = *pass->build_options;
}

// Under .maxnreg, ptxas uses as many as it likes and spills none. Beside a slab it would take them
// all, thinking of small blocks; told of large ones, it leaves room for those that take turns.
static Cap choose_cap(Pass *pass, const Book *book, const KernelRecord *record,
                      const KernelSummary *now) {
  RegisterLimit limit = record->limit;
  int largest_blocks = most_registers(function_target(now->kernel), MAX_BLOCK_THREADS, 1);
  bool is_unconfirmed = book->is_final && record->judged != record->result;
  int most = is_unconfirmed && !record->is_blind && !limit.stock.registers
                 ? MIN(limit.most, largest_blocks)
                 : limit.most;
  bool is_bounded = stated_threads(pass, now->kernel);
  Cap given = record->given ? record->given->cap : (Cap){0};
  if (record->given && !record->given->may_recap &&
      (!is_unconfirmed || given.registers || (given.threads && most == largest_blocks)))
    return given;
  if (record->directions.registers)
    return (Cap){.registers = record->directions.registers};
  if (!is_bounded && has_trait(now, TRAIT_SLAB) && most == largest_blocks &&
      !limit.before.divides && !limit.build_most)
    return (Cap){.threads = MAX_BLOCK_THREADS};
  bool needs_cap =
      record->may_grow_to || (is_unconfirmed && (!is_bounded || record->traits & TRAIT_WAITS));
  return (Cap){.registers = needs_cap ? most : 0};
}

static void add_pragma(Pass *pass, LLVMValueRef kernel, const char *pragma) {
  const char *text = format_text(pass->arena, "%s;", pragma);
  LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(pass->context), NULL, 0, false);
  build_before(pass, skip_allocas(first_instruction(kernel)));
  LLVMBuildCall2(pass->builder, type,
                 LLVMGetInlineAsm(type, text, strlen(text), "", 0, true, false,
                                  LLVMInlineAsmDialectATT, false),
                 NULL, 0, "");
  bridge_invalidate(pass->analyses, kernel);
}

static void cap_kernel(Pass *pass, const Book *book, KernelRecord *record, const KernelSummary *now,
                       HiddenCallees *hidden) {
  LLVMValueRef kernel = now->kernel;
  Cap cap = record->can_be_capped ? choose_cap(pass, book, record, now) : (Cap){0};
  int threads = bridge_block_is_bounded(kernel) ? 0 : stated_threads(pass, kernel);
  // Slices rely on the option's bound or OpenCL's, so a larger block must fail to launch. OpenCL's
  // is left unsaid where nothing needs it, as it changes how ptxas schedules.
  if (bridge_launch_limit(kernel, LAUNCH_EXACT_THREADS) && !has_trait(now, TRAIT_SLAB) &&
      (!record->is_blind || record->limit.most == MAX_THREAD_REGISTERS))
    threads = 0;
  // Under part of a warp, ptxas would make too little room for the spills that the user asks for.
  if (record->traits & TRAIT_SPILLS_TO_SHARED && !has_trait(now, TRAIT_SLAB))
    threads = (int)round_up(threads, WARP_THREADS);
  // A bound would overrule -maxrregcount.
  if (threads && record->limit.build_most && record->can_be_capped && !cap.registers)
    cap.registers = record->limit.most;
  if ((threads || cap.registers || cap.threads || record->is_blind) && !book->is_whole_program &&
      !hide_callees(pass, hidden, kernel))
    cap = (Cap){0};
  cap.spills_to_shared = record->given ? record->given->cap.spills_to_shared
                                       : record->recipe && record->recipe->spills_to_shared;
  record->made.plan.cap = cap;
  // A second compiler may lose more than the cap gains.
  if (record->is_lifted && is_only_capped(record)) {
    bridge_empty_function(pass->analyses, kernel);
    add_pragma(pass, kernel, ORIGINAL_PRAGMA);
  }
  if (cap.spills_to_shared) {
    add_pragma(pass, kernel, SPILLING_PRAGMA);
    remark_changed(pass, kernel, NULL, "shared-spills", "ptxas may spill to shared memory");
  }
  if (threads || cap.threads)
    bridge_set_launch_limit(kernel, LAUNCH_MAX_THREADS,
                            (unsigned)(threads ? threads : cap.threads));
  if (cap.registers)
    bridge_set_launch_limit(kernel, LAUNCH_MAX_REGISTERS, (unsigned)cap.registers);
  int registers = cap.registers || !cap.threads
                      ? cap.registers
                      : most_registers(function_target(kernel), cap.threads, 1);
  if (registers)
    remark_changed(pass, kernel, NULL, "register-cap",
                   format_text(pass->arena,
                               "the kernel is held to %d registers, for blocks of up to %d threads",
                               registers, largest_block(function_target(kernel), registers)));
}

Values cap_changed_kernels(Pass *pass, Book *book) {
  Values changed = {0};
  CallGroups groups = {0};
  Summaries *summaries = NULL;
  HiddenCallees hidden = {.groups = &groups};
  FOR_EACH (each, book->records) {
    KernelRecord *record = *each;
    LLVMValueRef kernel = record->may_change ? kernel_of(pass, record) : NULL;
    record->result = record->fingerprint;
    bool is_capped = is_only_capped(record) && !record->directions.stock && !record->is_dropped;
    if (!kernel || (is_left_alone(kernel) && !is_capped))
      continue;
    if (!summaries) {
      groups = find_call_groups(pass);
      summaries = start_summaries(pass, &groups);
    }
    KernelSummary now = summarise_kernel(summaries, kernel);
    record->keeps_arrays = has_trait(&now, TRAIT_ALLOCA);
    // To keep a loop from being unrolled changes no instruction.
    record->result =
        is_capped ? ~record->fingerprint : now.fingerprint + (record->made.plan.unroll == 1);
    if (record->result == record->fingerprint)
      continue;
    invariant_holds(!book->is_final || record->is_blind || record->judged == record->result, kernel,
                    "the last run gave another result than the one that ptxas confirmed");
    set_string_attribute(kernel, ATTRIBUTE_CHANGED, "");
    use_options_of(pass, kernel);
    if (record->is_kernel) {
      cap_kernel(pass, book, record, &now, &hidden);
      if (!is_capped)
        PUSH(pass->arena, &changed, kernel);
    }
  }
  return changed;
}

void forget_verdicts(Pass *pass) {
  FOR_EACH_FUNCTION (function, pass->module) {
    set_string_attribute(function, ATTRIBUTE_OPTIONS, NULL);
    set_string_attribute(function, ATTRIBUTE_STOCK, NULL);
    set_string_attribute(function, ATTRIBUTE_BLIND, NULL);
    set_string_attribute(function, ATTRIBUTE_KEEPS_CODE, NULL);
    // A front end that lifted PTX replaces only these kernels.
    if (!bridge_ptx_source(pass->analyses))
      set_string_attribute(function, ATTRIBUTE_CHANGED, NULL);
  }
}
