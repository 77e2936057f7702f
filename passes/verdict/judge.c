#include "verdict/judge.h"

#include "kernel/target.h"
#include "promote/tuning.h"

// Each costs a run of the back end and of ptxas.
enum { MAX_CAPS = 2 };

#define MAKE_ROOM                                                                                  \
  "keep fewer values live, or ask for a place with ONCHIP_REGISTERS or ONCHIP_SHARED"

static const Reason not_assembled = {"not-assembled", "the changed kernel does not assemble",
                                     "report this as a fault of onchip"};
static const Reason fixed_registers = {
    "fixed-registers", "the change would alter a count of registers that other code relies on",
    "make the function static and call it directly, or drop setmaxnreg"};
static const Reason over_budget = {
    "no-room", "the spills would not fit the options shared-budget and dynamic-shared",
    "grant more, if the kernel's launches have the room"};
static const Reason would_spill = {"would-spill", "ptxas would spill more after the change",
                                   MAKE_ROOM};
static const Reason larger_frame = {"larger-frame",
                                    "ptxas would make the stack frame larger after the change",
                                    "nothing is needed"};
static const Reason same_frame = {"same-frame", "the change would leave the stack frame no smaller",
                                  "nothing is needed"};
static const Reason small_gain = {"small-gain",
                                  "the estimated gain is less than a second compiler may lose",
                                  "nothing is needed"};
static const Reason fewer_warps = {
    "fewer-warps", "the change would cost more in resident warps than it is estimated to gain",
    MAKE_ROOM};
static const Reason unproven = {
    "no-ptxas", "only ptxas could show that a change here costs no launch and no spills",
    "install ptxas, or name it with the option ptxas=PATH"};

static const Target *target_of(const KernelRecord *record) {
  return find_target(record->made.arch);
}

static bool loses_warps(const KernelRecord *record, int registers) {
  return registers > top_of_step(target_of(record), record->limit.stock.registers);
}

static bool is_requested(const KernelRecord *record) {
  return record->is_requested || record->given;
}

static bool pays(const KernelRecord *record, int registers, int frame) {
  return !loses_warps(record, registers) || is_requested(record) ||
         (frame < record->limit.stock.frame && pays_for_registers(&record->forecast, registers));
}

static bool has_room_for(const KernelRecord *record, const Footprint *now) {
  int taken = now->shared - record->limit.stock.shared;
  return taken <= 0 || (now->shared + record->dynamic_shared <= MAX_STATIC_SHARED_BYTES &&
                        (!record->shared_budget || taken <= record->shared_budget));
}

// What no request may overrule.
static const Reason *danger_of(const KernelRecord *record, const Footprint *now) {
  Footprint stock = record->limit.stock;
  if (!now)
    return &not_assembled;
  if (!record->is_kernel)
    return now->registers > MAX(stock.registers, MAX(record->may_grow_to, HARMLESS_REGISTERS))
               ? &fixed_registers
               : NULL;
  if (record->made.plan.cap.spills_to_shared && !has_room_for(record, now))
    return &over_budget;
  if (record->traits & TRAIT_SETS_REGISTERS && now->registers != stock.registers)
    return &fixed_registers;
  return now->registers > MAX(record->limit.most, stock.registers) ? record->limit.reason : NULL;
}

static bool spills_more(const KernelRecord *record, const Footprint *now) {
  Footprint stock = record->limit.stock;
  return now->spills > stock.spills ||
         now->spills + now->callee_spills > stock.spills + stock.callee_spills ||
         (record->traits & TRAIT_SPILLS_TO_SHARED && now->shared > stock.shared);
}

static const Reason *cost_of(const KernelRecord *record, const Footprint *now) {
  if (spills_more(record, now))
    return &would_spill;
  if (now->frame > record->limit.stock.frame)
    return &larger_frame;
  // To meet a cap, ptxas recomputes values and puts off loads, which the model doesn't see.
  bool is_squeezed = record->wanted_registers > now->registers && record->forecast.stock_time &&
                     record->forecast.gain * now->registers < record->wanted_registers;
  return !record->is_kernel || (pays(record, now->registers, now->frame) && !is_squeezed)
             ? NULL
             : &fewer_warps;
}

// Left to itself, ptxas may take more registers than pay, or spill to fit one more block. Under a
// cap it takes what it may, and spills only where it must.
static bool try_another_cap(KernelRecord *record, const Footprint *now) {
  int frame = spills_more(record, now) ? now->frame - now->spills - now->callee_spills : now->frame;
  int registers = record->limit.most;
  while (!pays(record, registers, MAX(frame, 0)))
    registers--;
  // A change of address spaces alone has no forecast gain to pay for a squeeze.
  bool may_squeeze = record->forecast.gain || !record->forecast.stock_time || is_requested(record);
  // A callee saves the registers that it uses, so more of them spare it nothing.
  bool helps = (registers < now->registers && may_squeeze) ||
               (registers > now->registers && spills_more(record, now) &&
                (now->spills > record->limit.stock.spills || !record->limit.stock.callee_spills));
  if (!helps || !record->can_be_capped || record->given ||
      (record->recipe && (record->recipe->steps || record->recipe->parks)) ||
      registers == record->made.plan.cap.registers || record->caps_tried++ >= MAX_CAPS)
    return false;
  if (!record->directions.registers)
    record->wanted_registers = now->registers;
  record->directions.registers = registers;
  return true;
}

static bool takes_registers(const Placement *placement) {
  return placement->choice != CHOICE_SLICE || placement->fallback != CHOICE_LOCAL;
}

// The largest that takes registers, or else the largest slice.
static const Placement *costliest_placement(const Plan *plan) {
  const Placement *found = NULL;
  FOR_EACH (placement, plan->placements) {
    if (placement->choice == CHOICE_LOCAL || placement->choice == CHOICE_REGISTERS)
      continue;
    if (!found || (takes_registers(placement) == takes_registers(found)
                       ? placement->end - placement->begin > found->end - found->begin
                       : takes_registers(placement)))
      found = placement;
  }
  return found;
}

static void try_another_plan(Book *book, KernelRecord *record, const Reason *reason) {
  const Plan *plan = &record->made.plan;
  Bars *bars = &record->directions.bars;
  const Placement *costliest = costliest_placement(plan);
  // Spills under a cap are the fault of the limit that called for it.
  if (reason == &would_spill && record->wanted_registers > record->limit.most)
    reason = record->limit.reason;
  record->directions.registers = record->caps_tried = record->wanted_registers = 0;
  if (record->given)
    reject_given(book, record, reason->cause);
  else if (!moves_any(plan) || bars->of_all || record->recipe)
    record->directions.stock = reason;
  else if (costliest && !bars->each.count)
    PUSH(book->arena, &bars->each, {costliest->array, !takes_registers(costliest), reason});
  else if (costliest && takes_registers(costliest) && !bars->of_registers)
    bars->of_registers = reason;
  else
    bars->of_all = reason;
}

static bool gains_too_little(const KernelRecord *record) {
  return record->is_lifted && !record->is_freed && !is_requested(record) &&
         !pays_for_lifting(&record->forecast);
}

const Reason *foregone_refusal(const KernelRecord *record) {
  return record->keeps_arrays && gains_too_little(record) ? &small_gain : NULL;
}

void judge_result(Book *book, KernelRecord *record, const Footprint *footprint) {
  Footprint stock = record->limit.stock;
  record->judged = 0;
  if (!meets_recipe(book, record, footprint))
    return;
  if (record->is_freed && !is_only_capped(record) && !needs_no_array(&record->made.plan) &&
      !(footprint && footprint->frame < record->limit.stock.frame)) {
    record->directions.stock = footprint ? &same_frame : &not_assembled;
    return;
  }
  if (footprint && footprint->frame && gains_too_little(record)) {
    record->directions.stock = &small_gain;
    return;
  }
  const Reason *danger = danger_of(record, footprint);
  const Reason *fault = danger ? danger : cost_of(record, footprint);
  if (fault && footprint)
    PUSH(book->arena, &record->refusals,
         format_text(book->arena,
                     "an attempt took %d registers, a frame of %d bytes and %d of spills, against "
                     "%d, %d and %d [%s]",
                     footprint->registers, footprint->frame,
                     footprint->spills + footprint->callee_spills, stock.registers, stock.frame,
                     stock.spills + stock.callee_spills, fault->name));
  if (fault && footprint && try_another_cap(record, footprint))
    return;
  if (danger || (fault && !is_requested(record))) {
    try_another_plan(book, record, fault);
    return;
  }
  record->judged = record->result;
  record->footprint = *footprint;
}

void judge_blindly(KernelRecord *record, bool is_relocatable) {
  const RegisterLimit *limit = &record->limit;
  bool needs_cap = !record->has_own_limit || record->traits & TRAIT_WAITS;
  // Stock may well take more than the cap, which would then only make the kernel spill.
  bool is_heavy = !has_spare_registers(*limit, limit->before.in_order) &&
                  !(record->is_requested && record->can_be_capped);
  bool has_margin = limit->most <= HARMLESS_REGISTERS && !(record->traits & TRAIT_WAITS);
  bool is_unsafe = record->is_kernel
                       ? needs_cap && (is_heavy || !(record->can_be_capped || has_margin))
                       : is_relocatable;
  if ((is_unsafe && !record->may_grow_to) || record->is_freed ||
      record->traits & TRAIT_SETS_REGISTERS)
    record->directions.stock = &unproven;
}

void remark_verdict(Pass *pass, const KernelRecord *record, LLVMValueRef kernel) {
  if (pass->is_quiet)
    return;
  FOR_EACH (text, record->refusals)
    bridge_remark(REMARK_ANALYSIS, "Attempt", kernel, NULL, &(RemarkArgument){.text = *text}, 1, 1);
  if (!record->judged || record->judged != record->result)
    return;
  Footprint stock = record->limit.stock;
  const Footprint *now = &record->footprint;
  const char *why =
      is_requested(record) ? "for the places that were asked for" : "which the gain pays for";
  if (record->is_freed && !is_only_capped(record))
    remark_changed(pass, kernel, NULL, "frame-removed",
                   format_text(pass->arena,
                               "once its PTX is simplified, the frame goes from %d to %d bytes",
                               stock.frame, now->frame));
  if (record->is_kernel && loses_warps(record, now->registers))
    remark_changed(
        pass, kernel, NULL, "occupancy-step",
        format_text(pass->arena,
                    "registers go from %d to %d, and the warps that they allow from %d to %d, %s",
                    stock.registers, now->registers,
                    resident_warps(target_of(record), stock.registers),
                    resident_warps(target_of(record), now->registers), why));
  if (spills_more(record, now) || now->frame > stock.frame)
    remark_changed(pass, kernel, NULL, "spills",
                   format_text(pass->arena,
                               "spills go from %d to %d bytes, and the frame from %d to %d, %s",
                               stock.spills + stock.callee_spills, now->spills + now->callee_spills,
                               stock.frame, now->frame, why));
}
