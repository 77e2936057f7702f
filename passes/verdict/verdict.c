#include "verdict/verdict.h"

#include "promote/promote.h"
#include "promote/tuning.h"
#include "spaces/spaces.h"
#include "support/ir.h"
#include "support/tags.h"
#include "verdict/judge.h"
#include "verdict/trial.h"

// A kernel's result changes again when a callee that it shares is left alone for another's sake.
enum { MAX_ATTEMPTS = 16 };

static const Reason unsettled = {"not-assembled", "no result of a change could be confirmed",
                                 "report this as a fault of onchip"};

static bool is_changed(const KernelRecord *record) {
  return record->result != record->fingerprint;
}

static bool lacks_stock(const KernelRecord *record) {
  return is_changed(record) && !record->is_dropped && !record->is_blind &&
         !record->limit.stock.registers;
}

static bool awaits_verdict(const KernelRecord *record) {
  return is_changed(record) && record->limit.stock.registers && record->result != record->judged;
}

static bool awaits_ptxas(const KernelRecord *record) {
  return awaits_verdict(record) && !foregone_refusal(record);
}

// Returns whether another kernel may change, whose result a callee that now stays can alter.
static bool refuse_foregone(const Book *book) {
  bool has_refused = false, has_others = false;
  FOR_EACH (each, book->records) {
    KernelRecord *record = *each;
    if (awaits_verdict(record) && foregone_refusal(record)) {
      record->directions.stock = foregone_refusal(record);
      has_refused = true;
    }
    has_others |= record->may_change && !record->directions.stock;
  }
  return has_refused && has_others;
}

static void go_blind(Pass *pass, const Toolkit *toolkit, KernelRecord *record) {
  record->is_blind = true;
  update_limit(pass, record);
  if (!record->directions.stock)
    judge_blindly(record, toolkit->is_relocatable);
}

// In a tuning build, a candidate's figures are those of its kernel.
static TrialResult recall_stock(const Book *book) {
  TrialResult result = {0};
  VECTOR(Footprint) footprints = {0};
  FOR_EACH (record, book->records)
    if (lacks_stock(*record) && (*record)->original) {
      PUSH(book->arena, &result.kernels, *record);
      PUSH(book->arena, &footprints, (*record)->original->baseline);
    }
  result.footprints = footprints.at;
  return result;
}

// Returns whether there were any.
static bool ask_about_stock(Trial trial, Toolkit *toolkit) {
  bool is_needed = false;
  FOR_EACH (record, trial.book->records)
    is_needed |= lacks_stock(*record);
  if (!is_needed)
    return false;
  trial.stage = trial.late = NULL;
  trial.is_wanted = lacks_stock;
  trial.most_kernels = SIZE_MAX;
  TrialResult result = recall_stock(trial.book);
  if (!result.footprints)
    result = run_trial(&trial);
  for (size_t i = 0; result.footprints && i < result.kernels.count; i++) {
    result.kernels.at[i]->limit.stock = result.footprints[i];
    update_limit(trial.host, result.kernels.at[i]);
  }
  if (result.footprints)
    forecast_stock(trial.host, &result.kernels);
  FOR_EACH (record, trial.book->records)
    if (lacks_stock(*record)) {
      toolkit->absence =
          format_text(trial.book->arena, "%s can't assemble the stock code", toolkit->ptxas);
      go_blind(trial.host, toolkit, *record);
    }
  return true;
}

// The first trial assumes the best of each kernel, and only shows which ones would change.
static void run_trials(Trial trial, Toolkit *toolkit) {
  trial.snapshot = bridge_take_snapshot(trial.host->arena, trial.host->module);
  trial.is_wanted = awaits_ptxas;
  trial.most_kernels = SIZE_MAX;
  for (bool is_settled = false; !is_settled;) {
    TrialResult result = run_trial(&trial);
    size_t count = result.kernels.count;
    is_settled = count < trial.most_kernels;
    is_settled &= !refuse_foregone(trial.book);
    // One kernel can fail a whole batch.
    if (count > 1 && !result.footprints) {
      trial.most_kernels = count / 2;
      is_settled = false;
      continue;
    }
    if (result.footprints && count == trial.most_kernels)
      trial.most_kernels *= 2;
    for (size_t i = 0; i < count; i++) {
      KernelRecord *record = result.kernels.at[i];
      judge_result(trial.book, record, result.footprints ? &result.footprints[i] : NULL);
      if (record->attempts++ == MAX_ATTEMPTS)
        record->directions.stock = &unsettled;
      is_settled &= record->judged == record->result && !record->directions.stock;
    }
    drop_idle_candidates(trial.book, false);
    is_settled &= !ask_about_stock(trial, toolkit);
  }
  drop_idle_candidates(trial.book, true);
}

static void remark_blindness(Pass *pass, const Book *book, const Toolkit *toolkit) {
  FOR_EACH (record, book->records) {
    LLVMValueRef kernel = kernel_of(pass, *record);
    if (!kernel || !(*record)->is_blind || !(is_changed(*record) || (*record)->directions.stock))
      continue;
    // The earlier pass may have said so.
    FOR_EACH_FUNCTION (function, pass->module)
      if (string_attribute(function, ATTRIBUTE_BLIND))
        return;
    set_string_attribute(kernel, ATTRIBUTE_BLIND, "");
    remark_reason(
        REMARK_MISSED, "NoPtxas", kernel, NULL, "only changes that can't cost a launch are made",
        &(Reason){"no-ptxas", toolkit->absence, "name a ptxas with the option ptxas=PATH"});
    return;
  }
}

static bool run_under_verdict(Pass *pass, Book *book, Toolkit *toolkit, Stage *stage, Stage *late) {
  bool has_trials = false;
  FOR_EACH (record, book->records) {
    use_options_of(pass, kernel_of(pass, *record));
    if ((*record)->may_change && (!toolkit->ptxas || pass->options.asks_no_ptxas))
      go_blind(pass, toolkit, *record);
    has_trials |= (*record)->may_change && !(*record)->is_blind && !(*record)->directions.stock;
  }
  if (has_trials) {
    run_trials(
        (Trial){.host = pass, .book = book, .toolkit = toolkit, .stage = stage, .late = late},
        toolkit);
    // What LLVM remembers of a function can steer the answers that the trials got without it.
    FOR_EACH_FUNCTION (function, pass->module)
      bridge_invalidate(pass->analyses, function);
  }
  book->is_final = true;
  bool changed = stage(pass, book);
  FOR_EACH (record, book->records) {
    LLVMValueRef kernel = kernel_of(pass, *record);
    if (kernel)
      remark_verdict(pass, *record, kernel);
  }
  remark_blindness(pass, book, toolkit);
  return changed;
}

// Most modules have nothing to change, and then need no toolkit.
static Toolkit open_records(Pass *pass, Book *book, const Map *functions) {
  Toolkit toolkit = {0};
  if (summarise_records(pass, book, functions)) {
    toolkit = find_toolkit(pass);
    book->is_whole_program = toolkit.ptxas && !toolkit.is_relocatable;
    book->has_hidden_bound = toolkit.bounds_blocks;
    take_limits(pass, book, toolkit.is_relocatable, toolkit.max_registers);
  }
  return toolkit;
}

static bool run_spaces(Pass *pass, Book *book) {
  if (book)
    follow_directions(pass, book);
  else
    prepare_shared_statics(pass);
  bool changed = resolve_shared_pointers(pass);
  return (book && cap_changed_kernels(pass, book).count) || changed;
}

static bool may_change(const KernelRecord *record) {
  return record->may_change;
}

// False after an error.
static bool open_tuning(Pass *pass, Book *book, Toolkit *toolkit) {
  *toolkit = find_toolkit(pass);
  if (!toolkit->ptxas) {
    bridge_diagnose_module(
        REMARK_ERROR, pass->context,
        format_text(pass->arena, "option 'tune' needs ptxas, but %s", toolkit->absence));
    return false;
  }
  book->is_whole_program = !toolkit->is_relocatable;
  book->has_hidden_bound = toolkit->bounds_blocks;
  summarise_records(pass, book, NULL);
  select_for_tuning(pass, book);
  take_limits(pass, book, toolkit->is_relocatable, toolkit->max_registers);
  TrialResult stock =
      run_trial(&(Trial){.host = pass,
                         .book = book,
                         .toolkit = toolkit,
                         .snapshot = bridge_take_snapshot(pass->arena, pass->module),
                         .is_wanted = may_change,
                         .most_kernels = SIZE_MAX});
  for (size_t i = 0; i < stock.kernels.count; i++) {
    KernelRecord *record = stock.kernels.at[i];
    record->hazard = stock.footprints ? NULL : "not-assembled";
    record->baseline = record->limit.stock =
        stock.footprints ? stock.footprints[i] : (Footprint){0};
    update_limit(pass, record);
  }
  add_candidates(pass, book);
  summarise_records(pass, book, NULL);
  take_limits(pass, book, toolkit->is_relocatable, toolkit->max_registers);
  return true;
}

bool promote_under_verdict(Pass *pass) {
  bool changed = prepare_promotion(pass);
  Book book = start_book(pass);
  if (!read_plan_file(pass, &book))
    return changed;
  bool tunes = pass->build_options->tunes && book.records.count;
  Toolkit toolkit = tunes ? (Toolkit){0} : open_records(pass, &book, NULL);
  if (tunes && !open_tuning(pass, &book, &toolkit))
    return changed;
  changed |= run_under_verdict(pass, &book, &toolkit, promote_module, run_spaces);
  close_book(pass, &book);
  if (tunes)
    finish_tuning(pass, &book);
  // A plan may have had callees copied.
  return changed || tunes || pass->build_options->plan.length;
}

bool resolve_spaces_under_verdict(Pass *pass) {
  // Again, since LLVM makes tables of its own out of switches.
  bool changed = prepare_shared_statics(pass);
  warn_of_shared_initializers(pass);
  Map gaining = find_gaining_functions(pass);
  Book book = gaining.count ? start_book(pass) : (Book){0};
  Toolkit toolkit = gaining.count ? open_records(pass, &book, &gaining) : (Toolkit){0};
  changed |= run_under_verdict(pass, &book, &toolkit, run_spaces, NULL);
  remark_pressures(pass);
  forget_verdicts(pass);
  return changed;
}
