#include "promote/unit.h"

#include "promote/object.h"
#include "promote/requests.h"
#include "promote/tags.h"
#include "support/ir.h"

static const Reason slices_off = {"slices-off",
                                  "it needs a slice of shared memory, and slices are off",
                                  "drop the option slices=off"};
static const Reason not_one_kernel = {
    "not-one-kernel",
    "its function is recursive, or its callers can't all be seen, so it can't have a slice",
    "call the function directly and without recursion, or mark it __forceinline__"};
static const Reason placed_before = {"placed-before",
                                     "an earlier run has laid out its kernel's slices",
                                     "see the remarks of that run"};

static const Reason single_body = {
    "single-body",
    "a slice needs a second body for large blocks, and its kernel has code that can't be copied",
    "put braces around inline PTX that defines names, or state __launch_bounds__"};

static bool has_movable_array(Pass *pass, LLVMValueRef function) {
  if (has_attribute(function, "optnone"))
    return false;
  Objects objects = analyse_allocas(pass, function);
  FOR_EACH (object, objects)
    if (!(*object)->obstacle && !get_tag(pass, (*object)->root, TAG_LIBRARY) &&
        want_of(pass, (*object)->root) != WANT_LOCAL)
      return true;
  return false;
}

// `answers` serves all the kernels that call the function.
static bool recall_movable_array(Pass *pass, Map *answers, LLVMValueRef function) {
  bool *answer = map_get(answers, function);
  if (!answer) {
    answer = NEW(pass->arena, bool, 1);
    Pass scratch = begin_scratch(pass);
    *answer = has_movable_array(&scratch, function);
    end_scratch(&scratch);
    map_put(pass->arena, answers, function, answer);
  }
  return *answer;
}

static bool is_called(LLVMValueRef function) {
  FOR_EACH_USE (use, function)
    if (direct_callee(LLVMGetUser(use)) == function)
      return true;
  return false;
}

typedef struct {
  size_t unseen_calls;
  bool is_needed;
  Values calls; // From the unit's functions.
} Callee;

static Callee *callee_of(const Map *callees, LLVMValueRef call) {
  LLVMValueRef callee = direct_callee(call);
  return callee ? map_get(callees, callee) : NULL;
}

// Callers first. A function that is recursive, or reached through one, never gets its turn.
static Values order_callees(Arena *arena, Digests *digests, const KernelReach *reach,
                            Map *callees) {
  FOR_EACH (function, reach->functions)
    map_put(arena, callees, *function, NEW(arena, Callee, 1));
  FOR_EACH (function, reach->functions)
    FOR_EACH (call, digest_of(digests, *function)->calls)
      if (callee_of(callees, *call))
        callee_of(callees, *call)->unseen_calls++;
  Values order = {0};
  PUSH(arena, &order, reach->functions.at[0]);
  for (size_t next = 0; next < order.count; next++)
    FOR_EACH (call, digest_of(digests, order.at[next])->calls) {
      Callee *callee = callee_of(callees, *call);
      if (callee && --callee->unseen_calls == 0)
        PUSH(arena, &order, direct_callee(*call));
    }
  return order;
}

static void mark_needed(Pass *pass, Digests *digests, const Values *order, const Map *callees,
                        Map *movable) {
  for (size_t i = order->count; i-- > 1;) {
    Callee *own = map_get(callees, order->at[i]);
    own->is_needed = recall_movable_array(pass, movable, order->at[i]);
    FOR_EACH (call, digest_of(digests, order->at[i])->calls) {
      const Callee *callee = callee_of(callees, *call);
      own->is_needed |= callee && callee->is_needed;
    }
  }
}

static bool serves_only(LLVMValueRef function, const Values *calls) {
  size_t uses = 0;
  FOR_EACH_USE (use, function)
    if (++uses > calls->count)
      return false;
  return uses == calls->count && has_internal_linkage(function);
}

static void redirect(LLVMValueRef call, LLVMValueRef callee) {
  LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1, callee);
}

static bool adopt_callees(Pass *pass, Digests *digests, Unit *unit, const KernelReach *reach,
                          Values *originals, Map *movable) {
  Pass scratch = begin_scratch(pass);
  Map callees = {0};
  Values order = order_callees(scratch.arena, digests, reach, &callees);
  mark_needed(pass, digests, &order, &callees, movable);
  bool changed = false;
  FOR_EACH (original, order) {
    LLVMValueRef function = *original;
    const Callee *own = map_get(&callees, function);
    if (function != unit->kernel) {
      if (!own->is_needed || !own->calls.count || has_attribute(function, "optnone"))
        continue;
      if (!serves_only(function, &own->calls)) {
        if (pass->clones >= pass->options.max_clones)
          continue;
        pass->clones++;
        changed = true;
        PUSH(pass->arena, originals, function);
        function = bridge_clone_function(function, "_onchip");
        FOR_EACH (call, own->calls)
          redirect(*call, function);
      }
      PUSH(pass->arena, &unit->functions, function);
    }
    FOR_EACH (call, digest_of(digests, function)->calls) {
      Callee *callee = callee_of(&callees, *call);
      if (callee)
        PUSH(scratch.arena, &callee->calls, *call);
    }
  }
  end_scratch(&scratch);
  return changed;
}

static Unit start_unit(Pass *pass, LLVMValueRef function, const RegisterLimits *limits) {
  Unit unit = {.target = find_target(string_attribute(function, "target-cpu")),
               .registers = register_limit_of(pass, limits, function),
               .no_slab = pass->options.slices ? &not_one_kernel : &slices_off};
  PUSH(pass->arena, &unit.functions, function);
  return unit;
}

static const Reason *reason_for_no_slab(Pass *pass, const Unit *unit, const KernelReach *reach) {
  if (reach->has_slab)
    return &placed_before;
  if (reach->launch_hazard && !pass->options.shared_budget)
    return reach->launch_hazard;
  return reach->has_unique_code && !unit->stated_threads ? &single_body : NULL;
}

static void describe_launch(Pass *pass, Unit *unit, const KernelReach *reach) {
  LLVMValueRef kernel = unit->kernel;
  // Slices rely only on a bound that a larger launch fails on.
  if (bridge_block_is_bounded(kernel) || bridge_heeds_new_limits(kernel)) {
    unit->stated_threads = stated_threads(pass, kernel);
    unit->is_exact = bridge_launch_limit(kernel, LAUNCH_EXACT_THREADS) != 0;
  }
  unit->min_blocks = (int)MIN(bridge_launch_limit(kernel, LAUNCH_MIN_BLOCKS), 32);
  unit->shared_bytes = (int)MIN(reach->shared_bytes, MAX_STATIC_SHARED_BYTES);
  unit->slab_room = MAX_STATIC_SHARED_BYTES - unit->shared_bytes;
  // Barriers that the threads of a warp reach apart came with sm_70.
  const char *cpu = string_attribute(kernel, "target-cpu");
  unit->can_take_turns = !reach->threads_cooperate && (!cpu || architecture_number(cpu) >= 70);
  if (pass->options.shared_budget)
    unit->slab_room = MIN(unit->slab_room, (int)pass->options.shared_budget);
  if (pass->options.slices && !is_called(kernel))
    unit->no_slab = reason_for_no_slab(pass, unit, reach);
}

static void delete_unused(Pass *pass, const Values *originals) {
  Map deleted = {0};
  FOR_EACH (function, *originals) {
    if (map_get(&deleted, *function) || LLVMGetFirstUse(*function))
      continue;
    if (has_internal_linkage(*function) || LLVMGetLinkage(*function) == LLVMLinkOnceODRLinkage) {
      set_add(pass->arena, &deleted, *function);
      bridge_delete_function(pass->analyses, *function);
    }
  }
}

Units form_units(Pass *pass, const RegisterLimits *limits, bool *changed) {
  Units units = {0};
  Values originals = {0};
  Map taken = {0};
  Map hazards = {0};
  Map movable = {0};
  Digests digests = {.arena = pass->arena};
  Values functions = optimizable_functions(pass);
  FOR_EACH (kernel, functions) {
    if (!bridge_is_kernel(*kernel))
      continue;
    Pass scratch = begin_scratch(pass);
    KernelReach reach = find_kernel_reach(&scratch, &digests, *kernel);
    if (!reach.has_alloca) {
      end_scratch(&scratch);
      continue;
    }
    Unit unit = start_unit(pass, *kernel, limits);
    unit.kernel = *kernel;
    describe_launch(pass, &unit, &reach);
    if (!unit.no_slab)
      *changed |= adopt_callees(pass, &digests, &unit, &reach, &originals, &movable);
    FOR_EACH (function, unit.functions)
      set_add(pass->arena, &taken, *function);
    PUSH(pass->arena, &units, unit);
    // A callee that stays common takes its reason from a kernel that may have no slab.
    FOR_EACH (function, reach.functions)
      if (unit.no_slab)
        map_put(pass->arena, &hazards, *function, (void *)unit.no_slab);
    end_scratch(&scratch);
  }
  delete_unused(pass, &originals);
  functions = optimizable_functions(pass);
  FOR_EACH (function, functions)
    if (!map_get(&taken, *function) && digest_of(&digests, *function)->has_alloca) {
      Unit unit = start_unit(pass, *function, limits);
      if (map_get(&hazards, *function))
        unit.no_slab = map_get(&hazards, *function);
      PUSH(pass->arena, &units, unit);
    }
  return units;
}

static bool is_exposed(LLVMValueRef function) {
  FOR_EACH_USE (use, function)
    if (direct_callee(LLVMGetUser(use)) != function ||
        (int)bridge_operand_number(use) != LLVMGetNumOperands(LLVMGetUser(use)) - 1)
      return true;
  return !has_internal_linkage(function);
}

bool hide_callees(Pass *pass, const KernelReach *reach, HiddenCallees *hidden) {
  Map *copies = &hidden->copies;
  Values exposed = {0};
  for (size_t i = 1; i < reach->functions.count; i++) {
    LLVMValueRef function = reach->functions.at[i];
    if (map_get(copies, function) || map_get(&hidden->already, function))
      continue;
    if (is_exposed(function))
      PUSH(pass->arena, &exposed, function);
    else
      set_add(pass->arena, &hidden->already, function);
  }
  if (pass->clones + exposed.count > pass->options.max_clones)
    return false;
  FOR_EACH (function, exposed) {
    pass->clones++;
    map_put(pass->arena, copies, *function, bridge_clone_function(*function, "_onchip"));
  }
  FOR_EACH (function, reach->functions) {
    LLVMValueRef copy = map_get(copies, *function);
    FOR_EACH (call, digest_of(hidden->digests, copy ? copy : *function)->calls)
      if (direct_callee(*call) && map_get(copies, direct_callee(*call)))
        redirect(*call, map_get(copies, direct_callee(*call)));
  }
  return true;
}
