// What LLVM's C API lacks, as thin wrappers that hold no policy.
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

LLVM_C_EXTERN_C_BEGIN

// The host's cached function analyses. After changing a function, call bridge_invalidate before
// the next query about it.
typedef struct Analyses Analyses;
typedef struct Arena Arena;
typedef struct OpaqueLoop *LoopRef;

// host.cpp

// Zeroed memory that lasts until the running pass returns.
void *bridge_allocate(Arena *arena, size_t bytes);
// An arena for memory that can go sooner.
Arena *bridge_create_arena(void);
void bridge_dispose_arena(Arena *arena);
void bridge_invalidate(Analyses *analyses, LLVMValueRef function);
// Invalidates, then runs a function pipeline written as for `opt -passes`.
void bridge_run_passes(Analyses *analyses, LLVMValueRef function, const char *pipeline);
void bridge_delete_function(Analyses *analyses, LLVMValueRef function);

// analysis.cpp

typedef struct {
  int64_t min, max;   // Signed and inclusive; min > max where the use can't be reached.
  unsigned low_count; // This many of the lowest bits are known,
  uint64_t low_bits;  // and have these values.
} IntegerFacts;

// What is proven of an integer of up to 64 bits, where the instruction `at` runs.
IntegerFacts bridge_integer_facts(Analyses *analyses, LLVMValueRef value, LLVMValueRef at);
bool bridge_dominates(Analyses *analyses, LLVMValueRef first, LLVMValueRef second);
// Null for the entry block and for unreachable ones.
LLVMBasicBlockRef bridge_immediate_dominator(Analyses *analyses, LLVMBasicBlockRef block);
// Writes the reachable blocks, each before those that it dominates, and returns their number.
size_t bridge_reverse_post_order(LLVMValueRef function, LLVMBasicBlockRef *blocks);
// LLVM's estimate of the runs of a block for each call of its function.
double bridge_block_frequency(Analyses *analyses, LLVMBasicBlockRef block);
// Sets overlaps[i * count + j] where lifetime markers let allocas i and j be live together.
void bridge_lifetime_overlaps(const LLVMValueRef *allocas, size_t count, bool *overlaps);
// False where the linker may put another body in the place of this one.
bool bridge_has_final_body(LLVMValueRef function);
unsigned bridge_operand_number(LLVMUseRef use);
unsigned bridge_parameter_number(LLVMValueRef argument);
unsigned bridge_index_bits(LLVMModuleRef module, unsigned address_space);
// The size of an alloca that runs once for each call and has a constant size; otherwise false.
bool bridge_static_alloca_bytes(LLVMValueRef alloca, uint64_t *bytes);

// loop.cpp

// The innermost loop around a block, or null. A LoopRef ends with its function's analyses.
LoopRef bridge_loop_of(Analyses *analyses, LLVMBasicBlockRef block);
LoopRef bridge_loop_parent(LoopRef loop);
LLVMBasicBlockRef bridge_loop_header(LoopRef loop);
// Null where the loop has several.
LLVMBasicBlockRef bridge_loop_latch(LoopRef loop);
bool bridge_loop_contains(LoopRef loop, LLVMBasicBlockRef block);
size_t bridge_loop_instructions(LoopRef loop);
// Unlike bridge_loop_of, this sees irreducible loops too.
bool bridge_in_cycle(Analyses *analyses, LLVMBasicBlockRef block);
double bridge_loop_entry_frequency(Analyses *analyses, LoopRef loop);
// Runs of the header for each entry, exactly or at most; 0 where unknown.
unsigned bridge_loop_trips(Analyses *analyses, LoopRef loop);
unsigned bridge_loop_max_trips(Analyses *analyses, LoopRef loop);
// The constant by which a pointer moves in each iteration; 0 where there is none.
int64_t bridge_loop_pointer_step(Analyses *analyses, LoopRef loop, LLVMValueRef pointer);
// How the trip count can be computed before the loop starts.
typedef enum { COUNT_UNKNOWN, COUNT_CONSTANT, COUNT_PLAIN, COUNT_BY_DIVISION } LoopCount;
LoopCount bridge_loop_count(Analyses *analyses, LoopRef loop);
// Whether the pointer is the same in every iteration.
bool bridge_loop_keeps(Analyses *analyses, LoopRef loop, LLVMValueRef pointer);
// Whether the pointer follows the loop's counters alone.
bool bridge_loop_advances(Analyses *analyses, LoopRef loop, LLVMValueRef pointer);
// Whether the pointer goes the same way through the loops within, in each iteration of this one.
bool bridge_loop_retraces(Analyses *analyses, LoopRef loop, LLVMValueRef pointer);
bool bridge_loop_forbids_unrolling(LoopRef loop);
// False where it holds an instruction that must not be duplicated.
bool bridge_loop_can_be_copied(LoopRef loop);
bool bridge_loop_has_unroll_hint(LoopRef loop);
// As `#pragma unroll count` would.
void bridge_loop_hint_unroll(LoopRef loop, unsigned count);
bool bridge_loop_has(LoopRef loop, bool (*test)(LLVMValueRef instruction));
// Whether it has a call that lanes must make together.
bool bridge_loop_is_convergent(LoopRef loop);
// These three need a loop in simplified and LCSSA form, and keep the loop analyses current.
// Unrolls by `count`, which removes a loop whose header is known to run at most that often.
bool bridge_loop_unroll(Analyses *analyses, LoopRef loop, unsigned count);
// The same with a second loop for the last trips, where their count can be computed. Neither loop
// is unrolled again, by LLVM or ptxas. A `count` of 1 takes a loop in any form.
bool bridge_loop_unroll_for_good(Analyses *analyses, LoopRef loop, unsigned count);
bool bridge_loop_peel(Analyses *analyses, LoopRef loop, unsigned count);

// distance.cpp

typedef struct {
  LLVMValueRef user;
  unsigned operand;
} PointerUse;

bool bridge_is_reducible(Analyses *analyses, LLVMValueRef function);
// A bound on `direction` × (earlier − later), for two pointers that access an alloca of under 16 MB
// in a reducible function, over all runs of the first before a run of the second. With a `scope`,
// which must hold both, only runs in one iteration of it count. INT64_MIN where there are no such
// runs.
int64_t bridge_greatest_lead(Analyses *analyses, LLVMValueRef root, PointerUse earlier,
                             PointerUse later, LoopRef scope, int direction);

// trial.cpp

// A front end that lifted PTX: the stock code is its own, and new code must be put into that.
typedef struct {
  void *state;
  // A module for ptxas with at least those kernels, as `emitted` has them or, if that is null, as
  // they were; null on failure. It is called in a process that is about to end.
  const char *(*whole_module)(void *state, const char *emitted, const char *const *kernels,
                              size_t count);
} PtxSource;

typedef struct {
  const char *bitcode;
  size_t bytes;
} Snapshot;

typedef void TrialStep(void *state, LLVMModuleRef copy, Analyses *analyses, Arena *arena);

typedef struct {
  TrialStep *now;  // In the place of the running pass.
  TrialStep *late; // Where the optimiser ends.
  TrialStep *last; // Just before the back end.
} TrialSteps;

// False for a pass that the host asked for by name.
bool bridge_in_default_pipeline(Analyses *analyses);
// False where the host has no target machine.
bool bridge_can_run_trials(Analyses *analyses);
// Null for any other front end.
const PtxSource *bridge_ptx_source(Analyses *analyses);
Snapshot bridge_take_snapshot(Arena *arena, LLVMModuleRef module);
// Takes a copy, in a context of its own that shows no diagnostics, through the rest of the host's
// pipeline. `now` must empty all functions unless the process is to end with `last`.
void bridge_run_trial(Analyses *analyses, Snapshot snapshot, const TrialSteps *steps, void *state);
void bridge_empty_function(Analyses *analyses, LLVMValueRef function);
// Null on failure, if that doesn't end the process.
const char *bridge_emit_ptx(Analyses *analyses, Arena *arena, LLVMModuleRef module);
// From LLVM 22 on, keeps one optional pass off these functions. A process has one such rule.
void bridge_skip_back_end_pass(LLVMModuleRef module, const char *pass,
                               bool (*skips)(LLVMValueRef function));
// For a child of the host: a crash or a fatal error ends it and does nothing else.
void bridge_fail_quietly(void);
// Visits the words of a file that ends each with a NUL.
void bridge_visit_words(Arena *arena, const char *path, void (*visit)(void *, const char *),
                        void *state);
// The same for a response file, and those that it names. One that can't be read has no words.
void bridge_visit_response(Arena *arena, const char *path, void (*visit)(void *, const char *),
                           void *state);

// transform.cpp

bool bridge_is_promotable(LLVMValueRef alloca);
void bridge_promote(Analyses *analyses, const LLVMValueRef *allocas, size_t count);
// Moves an instruction and all after it into a new block, to which the old one branches.
// Fixed-size allocas stay in the entry block.
LLVMBasicBlockRef bridge_split_before(LLVMValueRef instruction);
void bridge_move_before(LLVMValueRef instruction, LLVMValueRef before);
// Ends the block with `unreachable` at this instruction.
void bridge_make_unreachable(LLVMValueRef instruction);
bool bridge_remove_unreachable_blocks(LLVMValueRef function);
void bridge_drop_poison_flags(LLVMValueRef instruction);
// Drops what makes an undefined operand or result undefined behaviour, such as `noundef`.
void bridge_make_speculative(LLVMValueRef instruction);
// An internal function of its own, with its own debug description.
LLVMValueRef bridge_clone_function(LLVMValueRef function, const char *suffix);
// A scratch copy to try a change on. Either bridge_adopt_draft or bridge_delete_function ends it.
LLVMValueRef bridge_draft_function(LLVMValueRef function);
void bridge_adopt_draft(Analyses *analyses, LLVMValueRef function, LLVMValueRef draft);
// Copies every block but the entry to the function's end, and returns the copy of `block`.
LLVMBasicBlockRef bridge_clone_body(LLVMBasicBlockRef block, const char *suffix);

// kernel.cpp

typedef enum {
  LAUNCH_MAX_THREADS,
  LAUNCH_EXACT_THREADS,
  LAUNCH_MIN_BLOCKS,
  LAUNCH_MAX_REGISTERS
} LaunchLimit;

bool bridge_is_kernel(LLVMValueRef function);
// A kernel with the same limits, which the module keeps although nothing uses it.
LLVMValueRef bridge_clone_kernel(LLVMValueRef kernel, const char *suffix);
// The product over the axes that the kernel states; 0 where it states none.
uint64_t bridge_launch_limit(LLVMValueRef kernel, LaunchLimit limit);
// Whether a launch with too large a block fails. The back end drops OpenCL's required size.
bool bridge_block_is_bounded(LLVMValueRef kernel);
// Before LLVM 21, the back end may overlook a new limit on a kernel with no parameter.
bool bridge_heeds_new_limits(LLVMValueRef kernel);
void bridge_set_launch_limit(LLVMValueRef kernel, LaunchLimit limit, unsigned value);
// The intrinsic for `barrier.sync`, which the threads of a warp need not reach together.
const char *bridge_unaligned_barrier_name(void);
// That of __syncthreads, whose only argument, if it has one, is the barrier's number.
const char *bridge_aligned_barrier_name(void);

// debug.cpp

typedef struct {
  const char *name; // Not terminated; null without debug info.
  size_t name_length;
  uint64_t bytes;
  uint64_t offset;          // Where the fragment that was asked about starts.
  LLVMMetadataRef location; // The declaration.
  LLVMMetadataRef identity; // The same for all parts and inlined copies of one variable.
} SourceVariable;

// Where debug info has lines alone, clang still gives names: from the first of these calls, which
// must come before any other pass, to the last.
void bridge_take_source_names(LLVMModuleRef module);
void bridge_copy_source_name(LLVMValueRef object, LLVMValueRef alloca);
void bridge_drop_source_names(LLVMModuleRef module);
// The variable that an alloca or by-value argument holds.
SourceVariable bridge_source_variable(LLVMValueRef object);
// Visits each mention of a variable of array type that is described by values, not by an address.
void bridge_visit_value_arrays(LLVMValueRef function, void (*visit)(void *, SourceVariable),
                               void *state);
// Tells the debugger that the alloca `piece` holds these bytes of what `object` held.
void bridge_describe_piece(LLVMValueRef object, LLVMValueRef piece, uint64_t offset,
                           uint64_t bytes);
void bridge_forget_variable(LLVMValueRef object);

// diagnostic.cpp

typedef enum {
  REMARK_PASSED,
  REMARK_MISSED,
  REMARK_ANALYSIS,
  REMARK_WARNING,
  REMARK_ERROR
} RemarkKind;

typedef struct {
  const char *key; // Null for plain text.
  const char *text;
  LLVMMetadataRef location; // May be null.
} RemarkArgument;

bool bridge_remarks_wanted(LLVMContextRef context);
// The message is the arguments' texts in a row, up to `shown`; the rest reach only the record.
// `name` must outlive the call, and `location` may be null.
void bridge_remark(RemarkKind kind, const char *name, LLVMValueRef function,
                   LLVMMetadataRef location, const RemarkArgument *arguments, size_t shown,
                   size_t count);
// A warning or an error about the whole module.
void bridge_diagnose_module(RemarkKind kind, LLVMContextRef context, const char *message);

// assembly.cpp

// Calls `visit` with the number of each register output of a call that no input is tied to.
void bridge_visit_write_only_outputs(LLVMValueRef call, void (*visit)(void *, unsigned),
                                     void *state);
// The front end's own mark of where the statement stands; 0 where there is none.
uint64_t bridge_assembly_cookie(LLVMValueRef call);
// A warning that the front end places by that mark, with no need of debug info.
void bridge_warn_at_cookie(LLVMValueRef call, const char *message);

// functions.cpp

// Visits the functions that have a body, each after those that it calls. Those that call each other
// come together.
typedef void VisitGroup(void *state, const LLVMValueRef *functions, size_t count, bool recurses);
void bridge_visit_call_groups(LLVMModuleRef module, VisitGroup *visit, void *state);

// Whether a call neither writes memory nor waits for a thread that might.
bool bridge_only_reads(LLVMValueRef call);

// Whether LLVM is able to inline a direct call, whatever its cost and any `noinline`.
bool bridge_can_inline(Analyses *analyses, LLVMValueRef call);
bool bridge_inline(LLVMValueRef call);

// Moves the body, name and function attributes to a new function of another type. The body still
// uses the old parameters, which the caller replaces before it deletes the old function.
LLVMValueRef bridge_change_signature(LLVMValueRef function, LLVMTypeRef type);
// Both are functions, or both are calls. The indices are those of the C API.
void bridge_copy_attributes(LLVMValueRef from, unsigned from_index, LLVMValueRef to,
                            unsigned to_index);

// Null for a symbol that is not mangled.
const char *bridge_demangle(Arena *arena, const char *symbol);

// memory.cpp

// Both look through address-space casts. The first stops at an offset that is not constant.
LLVMValueRef bridge_strip_offsets(LLVMModuleRef module, LLVMValueRef pointer, int64_t *offset);
LLVMValueRef bridge_underlying_object(LLVMValueRef pointer);
// Whether the offsets of two pointers from their underlying objects always differ by one amount,
// `from` less `to`. `to` is an instruction.
bool bridge_offsets_run_parallel(Analyses *analyses, LLVMValueRef to, LLVMValueRef from,
                                 int64_t *distance);
unsigned bridge_known_alignment(LLVMModuleRef module, LLVMValueRef pointer);
// The bytes that a GEP adds to its pointer.
LLVMValueRef bridge_build_gep_offset(LLVMModuleRef module, LLVMBuilderRef builder,
                                     LLVMValueRef gep);

void bridge_drop_alias_metadata(LLVMValueRef instruction);

// The initializer of a global that nothing can change or replace; null for any other value.
LLVMValueRef bridge_fixed_contents(LLVMValueRef global);
// What a load would give from memory that holds `constant`; null where that is unknown.
LLVMValueRef bridge_fold_load(LLVMModuleRef module, LLVMValueRef constant, LLVMTypeRef type,
                              int64_t offset);

// What an instruction gives for these constant operands; null where that is unknown.
LLVMValueRef bridge_fold(LLVMValueRef instruction, LLVMValueRef *operands);
// Whether a call gives a constant when its arguments are constants.
bool bridge_can_fold_call(LLVMValueRef call);

// A grid constant is a kernel parameter whose own address the back end hands out, with no copy.
bool bridge_is_grid_constant(LLVMValueRef parameter);
void bridge_set_grid_constant(LLVMValueRef parameter);
// Whether the back end copies a parameter that is only read, if by a memcpy, a phi or a select.
bool bridge_copies_unless_plainly_loaded(void);

// pointer.cpp

// Gives the constant bytes that a GEP adds, and visits each other index with its scale. False where
// any of those is beyond 32 bits.
bool bridge_decompose_gep(LLVMModuleRef module, LLVMValueRef gep, int64_t *constant,
                          void (*visit)(void *, LLVMValueRef, int64_t), void *state);
// The first instruction before which an instruction's or argument's value can be used.
LLVMValueRef bridge_first_after(LLVMValueRef value);
// A copy with another type, just before the original, whose name it takes. The caller must give it
// operands that suit the type.
LLVMValueRef bridge_copy_as(LLVMValueRef instruction, LLVMTypeRef type);
// Points a call at a function of another type. The caller must adapt arguments and uses.
void bridge_set_callee(LLVMValueRef call, LLVMValueRef callee);
// Calls the overload of the same intrinsic that suits the call's present arguments.
void bridge_match_overload(LLVMValueRef call);
// Replaces a variable by one in another address space, which its uses reach through a cast.
LLVMValueRef bridge_move_variable(LLVMValueRef variable, unsigned address_space);
bool bridge_is_never_captured(LLVMValueRef call, unsigned argument);
// Whether the module may drop a global that it doesn't use.
bool bridge_is_discardable(LLVMValueRef global);
void bridge_drop_unused_constants(LLVMValueRef global);
// Whether a value is the list of `llvm.used` or `llvm.compiler.used`.
bool bridge_only_keeps_alive(LLVMValueRef user);
// Takes a variable off those lists and deletes it; any other use becomes poison.
void bridge_delete_variable(LLVMValueRef variable);
// All but the location.
void bridge_drop_metadata(LLVMValueRef instruction);
// Erases those of the values that are unused instructions, and then what only they used.
void bridge_erase_unused(const LLVMValueRef *values, size_t count);

LLVM_C_EXTERN_C_END
