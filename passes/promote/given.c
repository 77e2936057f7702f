// What becomes of a plan that a file gives, from run to run.
#include "plan/check.h"
#include "promote/book.h"
#include "support/ir.h"

static const Reason *illegal(Arena *arena, const char *fault) {
  Reason *reason = NEW(arena, Reason, 1);
  *reason = (Reason){"illegal-plan", format_text(arena, "%s", fault), REWRITE_THE_PLAN};
  return reason;
}

void drop_given(Book *book, KernelRecord *record, const char *fault) {
  record->rejected = illegal(book->arena, fault);
  record->given = NULL;
  record->starts_again = record->limit.stock.registers;
}

void reject_given(Book *book, KernelRecord *record, const char *fault) {
  if (!record->given->may_recap || record->given->is_stock || !record->can_be_capped) {
    drop_given(book, record, fault);
    return;
  }
  Plan *capped = NEW(book->arena, Plan, 1);
  *capped = *record->given;
  capped->cap = (Cap){.registers = record->limit.most};
  capped->may_recap = false;
  record->given = capped;
}

static bool takes_registers(const Plan *plan) {
  FOR_EACH (placement, plan->placements)
    if ((placement->choice == CHOICE_SLICE ? placement->fallback : placement->choice) !=
        CHOICE_LOCAL)
      return true;
  return needs_no_array(plan);
}

const char *spilling_fault(Pass *pass, const Book *book, const KernelRecord *record) {
  if (record->is_blind || !book->is_whole_program)
    return "spills go to shared memory only where ptxas can be asked and no link follows";
  if (!pass->options.slices)
    return "the option slices=off leaves spills no shared memory";
  // ptxas lays these spills out by whole warps, but makes room for just the bound's threads.
  if (stated_threads(pass, kernel_of(pass, record)) % WARP_THREADS || book->has_hidden_bound)
    return "under a bound that may not be whole warps, ptxas spills past the end of shared memory";
  unsigned hazards = TRAIT_UNKNOWN_CODE | TRAIT_DYNAMIC_SHARED | TRAIT_WAITS | TRAIT_RECURSES |
                     TRAIT_SETS_REGISTERS | TRAIT_SPILLS_TO_SHARED;
  return record->traits & hazards ? "the kernel can't be told to spill to shared memory" : NULL;
}

static bool has_callees(LLVMValueRef kernel) {
  FOR_EACH_INSTRUCTION (call, kernel)
    if (direct_callee(call) && !LLVMIsDeclaration(direct_callee(call)))
      return true;
  return false;
}

const char *launch_fault(Pass *pass, const Book *book, const KernelRecord *record,
                         const Plan *plan) {
  Cap cap = plan->cap;
  LLVMValueRef kernel = kernel_of(pass, record);
  const char *fault = cap_fault(pass, kernel, record->limit, cap);
  if (!fault && cap.spills_to_shared)
    fault = spilling_fault(pass, book, record);
  // The original PTX calls functions that other modules can, which no cap holds.
  if (!fault && plan->is_stock && says_anything(cap) && record->is_lifted &&
      !book->is_whole_program && has_callees(kernel))
    fault = "in relocatable PTX, stock code with calls can take no cap";
  if (fault || record->can_be_capped)
    return fault;
  if (cap.registers || cap.threads)
    return "the kernel can take no cap";
  // Here only the model's wide margin protects a launch.
  return record->is_blind && !record->has_own_limit && takes_registers(plan)
             ? "the kernel can take no cap, so only ptxas could show that it still launches"
             : NULL;
}

void vet_given(Pass *pass, Book *book, KernelRecord *record) {
  const char *fault =
      record->given && record->may_change ? launch_fault(pass, book, record, record->given) : NULL;
  if (fault)
    drop_given(book, record, fault);
  // With no plan, the model's first run knows nothing of the stock kernel either.
  if (record->starts_again && !book->is_final) {
    record->starts_again = false;
    record->attempts = 0;
    record->limit.stock = (Footprint){0};
    record->forecast = (Forecast){0};
    update_limit(pass, record);
  }
}

bool missed_its_arrays(const KernelRecord *record) {
  return record->given && moves_any(record->given) && !moves_any(&record->made.plan);
}

const Reason *why_not_followed(Arena *arena, const KernelRecord *record) {
  const Plan *made = &record->made.plan;
  if (missed_its_arrays(record))
    return illegal(arena, record->directions.stock ? record->directions.stock->cause
                                                   : "the kernel has no such array that can move");
  if ((is_only_capped(record) || goes_beyond_arrays(record)) && record->directions.stock)
    return illegal(arena, record->directions.stock->cause);
  if (record->given && record->given->unroll && !made->unroll && !moves_any(made))
    return illegal(arena, "the kernel has no loop that can be unrolled so");
  if (record->given && record->given->parked_bytes && !made->parked_bytes && !moves_any(made))
    return illegal(arena, "the kernel has no value that can be parked");
  // The model may have chosen just what could not be taken on trust.
  if (record->rejected && record->asked &&
      !compare_seals(seal_of(arena, NULL, record->asked), seal_of(arena, NULL, made)))
    return NULL;
  return record->rejected;
}
