#include "model/choose.h"

#include "model/constants.h"
#include "model/price.h"

#include <math.h>

static const Reason cold = {"cold", "it is used too rarely for another place to matter",
                            "nothing is needed"};
static const Reason no_gain = {
    "no-gain", "it is indexed at run time, and no other place is estimated to be faster",
    "make its indices constant, or ask for a place with ONCHIP_REGISTERS or ONCHIP_SHARED"};
static const Reason promoted = {"ptxas-promotes",
                                "only in the PTX, since ptxas moves it to registers by itself",
                                "nothing is needed"};
static const Reason not_packable = {"not-packable",
                                    "its elements are too wide or too many to share registers",
                                    "drop the option place=packed"};

// The array may take the place of values that are live now, so unrolling is judged hopefully here
// and exactly on its draft.
static Workload hopeful_move(Workload load, const Candidate *candidate, Choice choice) {
  Workload moved = move_load(load, candidate, CHOICE_LOCAL, choice);
  if (choice == CHOICE_UNROLLED) {
    moved.unrolled_words += candidate->words[choice];
    moved.words = MAX(load.words, moved.unrolled_words);
  }
  return moved;
}

static bool is_wanted(Want want, Choice choice) {
  if (want == WANT_PACKED)
    return choice == CHOICE_PACKED;
  return want == WANT_AUTO || want == WANT_REGISTERS;
}

// Selects run whether or not local memory would have been busy, and a kernel with too few warps to
// be limited by anything but latency waits for each of them.
static bool selects_are_safe(const Unit *unit, const Candidate *candidate, Choice choice,
                             Workload before, Workload after) {
  Cost own = candidate->costs[choice];
  Cost local = candidate->costs[CHOICE_LOCAL];
  // Hiding them behind another array's traffic is no gain: that one may move too.
  if (own.issue > local.issue + local.memory)
    return false;
  double needed = after.cost.latency > before.cost.latency * SLAB_MARGIN ? LATENCY_MARGIN : 1;
  if (own.issue >
      (choice == CHOICE_UNROLLED ? HOT_LEFTOVER_SHARE : HOT_SELECT_SHARE) * after.cost.issue)
    needed = MAX(needed, 1 + candidate->words[choice] * SELECT_MARGIN_PER_WORD);
  // A read that leaves its loop runs whatever its condition.
  if (candidate->hoists && choice != CHOICE_UNROLLED)
    needed = MAX(needed, SELECT_MARGIN);
  int threads = usual_threads(unit);
  return time_at(unit, before, threads, GUESSES_PESSIMISTIC) >=
         needed * time_at(unit, after, threads, GUESSES_PESSIMISTIC);
}

// Whoever asks for registers takes on the callers and the waits that we can't see.
static RegisterLimit limit_for(const Unit *unit, Want want) {
  RegisterLimit limit = unit->registers;
  if (want == WANT_REGISTERS)
    limit.planned = MAX(limit.planned, limit.most);
  return limit;
}

// Selects have no draft to show that a heavy kernel has not grown, so they need room to spare.
static bool has_registers_for(const Unit *unit, const Candidate *candidate, Choice choice,
                              int words) {
  if (choice != CHOICE_UNROLLED && has_selects(candidate, choice) && candidate->want == WANT_AUTO)
    return has_spare_registers(unit->registers, words);
  return fits_registers(limit_for(unit, candidate->want), words);
}

// The best place but a slice, given the choices so far.
static Workload choose_registers(const Unit *unit, Candidate *candidate, Workload load) {
  Workload best = load;
  double best_time = candidate->want == WANT_AUTO ? usual_time(unit, load) : INFINITY;
  for (Choice choice = CHOICE_UNROLLED; choice <= CHOICE_PACKED; choice++) {
    if (!candidate->is_open[choice] || !is_wanted(candidate->want, choice))
      continue;
    Workload moved = hopeful_move(load, candidate, choice);
    double time = usual_time(unit, moved) * (choice == CHOICE_UNROLLED ? 1 : SELECT_MARGIN);
    if (time >= best_time || (has_selects(candidate, choice) && candidate->want == WANT_AUTO &&
                              !selects_are_safe(unit, candidate, choice, load, moved)))
      continue;
    if (!has_registers_for(unit, candidate, choice, moved.words)) {
      candidate->reason = unit->registers.reason;
      continue;
    }
    best = moved;
    best_time = time;
    candidate->choice = choice;
  }
  return best;
}

static bool saves_under(const Unit *unit, Workload local, Workload without, double share) {
  return usual_time(unit, without) > (1 - share) * usual_time(unit, local);
}

// CHOICE_REGISTERS costs nothing, which is the most that any place could gain.
static bool is_cold_alone(const Unit *unit, const Candidate *candidate, Workload local) {
  return candidate->want == WANT_AUTO && candidate->choice == CHOICE_LOCAL &&
         saves_under(unit, local, move_load(local, candidate, CHOICE_LOCAL, CHOICE_REGISTERS),
                     COLD_SHARE);
}

// Many arrays that are cold one by one may matter together.
static bool are_cold_together(const Appraisal *appraisal, Workload local) {
  Workload without = local;
  FOR_EACH (candidate, appraisal->candidates)
    if (is_cold_alone(appraisal->unit, candidate, local))
      without = move_load(without, candidate, CHOICE_LOCAL, CHOICE_REGISTERS);
  return saves_under(appraisal->unit, local, without, COLD_TOTAL_SHARE);
}

static const Reason *explain(const Unit *unit, const Candidate *candidate, bool is_cold) {
  if (candidate->want == WANT_PACKED)
    return &not_packable;
  if (candidate->want == WANT_SHARED && unit->no_slab)
    return unit->no_slab;
  if (candidate->is_promoted && candidate->want == WANT_AUTO)
    return &promoted;
  if (is_cold)
    return &cold;
  if (candidate->reason)
    return candidate->reason;
  return unit->no_slab ? unit->no_slab : &no_gain;
}

// The members beside an array go to registers if it moves, or if they are worth it by themselves.
static void choose_members(Pass *pass, const Appraisal *appraisal, const Profile *profile,
                           const Array *array, bool moves, Workload local, int *words, Plan *plan) {
  const Unit *unit = appraisal->unit;
  Workload with_fixed = local;
  FOR_EACH (part, array->layout->parts)
    if (!part->indexed)
      with_fixed.cost = add_cost(with_fixed.cost, price_in_local(pass, profile, part), 1);
  bool is_cold = !moves && saves_under(unit, with_fixed, local, COLD_SHARE);
  FOR_EACH (part, array->layout->parts) {
    if (part->indexed || array->layout->parts.count == 1)
      continue;
    Placement placement = placement_of(array, part, CHOICE_LOCAL);
    if (is_cold || appraisal->bars->of_all) {
      placement.reason = is_cold ? &cold : appraisal->bars->of_all;
    } else if (!fits_registers(unit->registers, *words + touched_words(part))) {
      placement.reason = unit->registers.reason;
    } else {
      placement.choice = CHOICE_REGISTERS;
      *words += touched_words(part);
    }
    PUSH(pass->arena, &plan->placements, placement);
  }
}

Plan choose_plan(Pass *pass, Appraisal *appraisal) {
  Plan plan = {0};
  Workload local = local_load(appraisal);
  Workload load = local;
  FOR_EACH (candidate, appraisal->candidates)
    load = choose_registers(appraisal->unit, candidate, load);
  choose_slab(pass, appraisal, load.words, &plan);
  bool may_be_cold = are_cold_together(appraisal, local);
  int words = appraisal->pressure;
  Map moving = {0};
  FOR_EACH (candidate, appraisal->candidates) {
    Placement placement = placement_of(candidate->array, candidate->part, candidate->choice);
    placement.round = candidate->choice == CHOICE_UNROLLED;
    words += candidate->words[candidate->choice];
    if (candidate->choice == CHOICE_LOCAL)
      placement.reason = explain(appraisal->unit, candidate,
                                 may_be_cold && is_cold_alone(appraisal->unit, candidate, local));
    else
      set_add(pass->arena, &moving, candidate->array);
    if (candidate->choice != CHOICE_SLICE)
      PUSH(pass->arena, &plan.placements, placement);
  }
  for (size_t i = 0; i < appraisal->survey->functions.count; i++) {
    int own_words = words;
    FOR_EACH (array, appraisal->survey->functions.at[i].arrays)
      choose_members(pass, appraisal, appraisal->profiles[i], *array, map_get(&moving, *array),
                     local, &own_words, &plan);
  }
  return plan;
}

const Reason *judge_unrolled(const Appraisal *appraisal, Pressure pressure) {
  Workload local = local_load(appraisal);
  Workload load = local;
  Want want = WANT_AUTO;
  FOR_EACH (candidate, appraisal->candidates)
    if (candidate->choice == CHOICE_UNROLLED) {
      want = MAX(want, candidate->want);
      load = move_load(load, candidate, CHOICE_LOCAL, CHOICE_UNROLLED);
    }
  if (!fits_pressure(limit_for(appraisal->unit, want), pressure))
    return appraisal->unit->registers.reason;
  if (want == WANT_REGISTERS)
    return NULL;
  int rise = pressure.in_order - local.words;
  bool will_ask_ptxas = appraisal->unit->registers.is_hopeful;
  load.words = local.words + (will_ask_ptxas && rise > 0 ? (int)(rise * HOPEFUL_RISE_SHARE) : rise);
  double needed = gain_to_make_up(appraisal->unit, local, load, will_ask_ptxas);
  return usual_time(appraisal->unit, load) * needed <= usual_time(appraisal->unit, local)
             ? NULL
             : &no_gain;
}
