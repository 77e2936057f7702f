// What is known and decided of each kernel in a module. It outlasts the copies of the module on
// which changes are tried.
#pragma once

#include "model/forecast.h"
#include "plan/file.h"
#include "promote/recipe.h"

// How the next run is to treat a kernel.
typedef struct {
  const Reason *stock; // Leave it as it is, for this reason.
  Bars bars;
  int registers; // A cap in the place of the model's; 0 for none.
} Directions;

typedef VECTOR(struct KernelRecord *) Records;

// In relocatable code, a function that other modules can call counts as a kernel.
typedef struct KernelRecord {
  bool is_kernel;
  // Of the stock code.
  unsigned traits;
  uint64_t shared_bytes, fingerprint;
  bool may_change, is_requested, has_own_limit, can_be_capped;
  bool is_lifted;  // From PTX.
  bool is_freed;   // It was lifted from PTX, and LLVM alone has removed the original's arrays.
  bool keeps_code; // It was lifted only for a plan or for tuning.
  int may_grow_to; // The option max-registers.
  int shared_budget, dynamic_shared; // The options, or 0.
  RegisterLimit limit;

  int hot_bytes;          // By a file or a recipe.
  const Plan *asked;      // By a file.
  const Plan *given;      // That, until it is found wanting; null where the model chooses.
  const Reason *rejected; // Why a file's plan is not used.
  bool starts_again;      // The trials so far were of that plan.
  Directions directions;

  // Of the last run.
  PlanEntry made;
  uint64_t result; // The fingerprint.
  bool keeps_arrays;
  VECTOR(const Reason *) unrollings; // Why each of the model's attempts failed; null for success.
  Forecast forecast;

  bool is_blind; // ptxas can't be asked.
  int attempts, caps_tried;
  int wanted_registers;          // What ptxas took for this plan, before it was capped.
  VECTOR(const char *) refusals; // What became of each attempt that was not kept.
  uint64_t judged;               // The result that ptxas has confirmed,
  Footprint footprint;           // with these figures.

  // In a tuning build, of a kernel:
  bool is_tuned;
  const char *hazard; // Why it can't be.
  Footprint baseline;
  Records candidates;
  // and of a candidate.
  struct KernelRecord *original;
  const Recipe *recipe; // Null for the model's own choice.
  int recipe_parks;     // So many bytes.
  bool is_dropped;
} KernelRecord;

static inline int unroll_factor(const KernelRecord *record) {
  return record->given ? record->given->unroll : record->recipe ? record->recipe->unroll : 0;
}

static inline int parked_bytes(const KernelRecord *record) {
  return record->given ? record->given->parked_bytes : record->recipe_parks;
}

// Whether its plan or recipe may change it although it has no array.
static inline bool goes_beyond_arrays(const KernelRecord *record) {
  return unroll_factor(record) || parked_bytes(record);
}

// Whether its plan is stock code under a cap.
static inline bool is_only_capped(const KernelRecord *record) {
  return record->given && record->given->is_stock && says_anything(record->given->cap);
}

typedef struct {
  Pass *host;
  Arena *arena;
  Records records;
  Map by_name;           // A name holds in every copy, and when a pass changes a signature.
  Map left_alone;        // By function: why.
  bool is_final;         // The run is on the module itself.
  bool is_whole_program; // No link can follow.
  bool has_hidden_bound; // ptxas has the flag -maxntid.
} Book;

// book.c

Book start_book(Pass *pass);
void drop_deleted_records(Pass *pass, Book *book);
KernelRecord *add_record(Pass *pass, Book *book, LLVMValueRef function);
// Each gives null where there is none.
KernelRecord *record_of(const Book *book, LLVMValueRef function);
LLVMValueRef kernel_of(Pass *pass, const KernelRecord *record);
// Returns whether any kernel may change: one that reaches any of `functions` and has had no
// verdict, or with null, one that has an object.
bool summarise_records(Pass *pass, Book *book, const Map *functions);
void take_limits(Pass *pass, Book *book, bool is_relocatable, int max_registers);
// After the stock kernel's footprint has become known, or ptxas has proved out of reach.
void update_limit(Pass *pass, KernelRecord *record);
// Prices the stock code of these kernels.
void forecast_stock(Pass *pass, const Records *records);

// plan_files.c

// Reads the file of the option `plan`, and hands each kernel its options. False after an error.
bool read_plan_file(Pass *pass, Book *book);
// Those of its entry, with its hot bytes; null for none.
const char *options_for(Arena *arena, const KernelRecord *record);
// Warns of the plans that were not used, and writes the file of the option `write-plan`.
void close_book(Pass *pass, const Book *book);

// given.c

#define REWRITE_THE_PLAN "correct it, or write it again with 'onchip plan'"

// Each says why the kernel, under its options, can't have that; null if it can.
const char *spilling_fault(Pass *pass, const Book *book, const KernelRecord *record);
const char *launch_fault(Pass *pass, const Book *book, const KernelRecord *record,
                         const Plan *plan);
// Before each run, with the kernel's options in force: drops a plan that could cost a launch.
void vet_given(Pass *pass, Book *book, KernelRecord *record);
// Leaves the kernel to the model.
void drop_given(Book *book, KernelRecord *record, const char *fault);
// The same after a verdict, unless the plan leaves room to try a cap first.
void reject_given(Book *book, KernelRecord *record, const char *fault);
// Whether its plan moves arrays, and this run has moved none.
bool missed_its_arrays(const KernelRecord *record);
// After the last run. Null where the kernel has no plan, or has followed it.
const Reason *why_not_followed(Arena *arena, const KernelRecord *record);

// directions.c

// Starts a run: marks the functions that it must leave alone.
void follow_directions(Pass *pass, Book *book);
// Ends a run: notes its results, and tells ptxas of the limits. Returns the kernels that changed.
Values cap_changed_kernels(Pass *pass, Book *book);
// Removes the marks that one pass has left for the next.
void forget_verdicts(Pass *pass);
