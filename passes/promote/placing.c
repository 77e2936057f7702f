// Each round surveys the unit, takes a plan, checks it, and carries out its first step. Unrolling
// changes what else is possible, so the plan's other steps wait for the next round.
#include "promote/placing.h"

#include "model/choose.h"
#include "rewrite/apply.h"
#include "support/ir.h"

#include <limits.h>

enum { MAX_ATTEMPTS = 8 };

static const Reason many_attempts = {"unroll-trials",
                                     "too many attempts at unrolling were made in its function",
                                     "mark the loops that index it with '#pragma unroll'"};

typedef struct {
  Pass *pass;
  const Unit *unit;
  Arena *book_arena;
  KernelRecord *record;
  Map identities;
  Map refusals; // The allocas that the model may not unroll for, to their Reason.
  int attempts; // By the model.
  int made_rounds;
  bool is_final;
  size_t drafts; // By the model.
} Placing;

static void note(const Placing *placing, Placement placement) {
  placement.array = format_text(placing->book_arena, "%s", placement.array);
  PUSH(placing->book_arena, &placing->record->made.plan.placements, placement);
}

// The larger half is refused, since the smaller may yet succeed.
static void refuse_some(Placing *placing, const Objects *entrants, const Reason *refusal) {
  for (size_t refused = 0; 2 * refused < entrants->count; refused++) {
    const Object *largest = NULL;
    FOR_EACH (object, *entrants)
      if (!map_get(&placing->refusals, (*object)->root) &&
          (!largest || (*object)->bytes > largest->bytes))
        largest = *object;
    if (largest)
      map_put(placing->pass->arena, &placing->refusals, largest->root, (void *)refusal);
  }
}

// Drafts are most of what it costs to find that nothing changes. The final run repeats the last
// trial, and so need not make those that failed there.
static const Reason *draft_or_recall(Placing *placing, const CheckedPlan *plan,
                                     const FunctionSurvey *own, const Appraisal *judge,
                                     bool *anchored) {
  KernelRecord *record = placing->record;
  size_t number = placing->drafts++;
  if (placing->is_final && number < record->unrollings.count && record->unrollings.at[number])
    return record->unrollings.at[number];
  const Reason *refusal = unroll_function(placing->pass, plan, own, judge, anchored);
  if (!placing->is_final)
    PUSH(placing->book_arena, &record->unrollings, refusal);
  return refusal;
}

static const Reason *unroll_in(Placing *placing, const CheckedPlan *plan, const FunctionSurvey *own,
                               const Appraisal *judge) {
  Pass *pass = placing->pass;
  Objects entrants = {0};
  VECTOR(Placement) chosen = {0};
  bool anchored = false;
  FOR_EACH (array, own->arrays) {
    size_t before = chosen.count;
    FOR_EACH (part, (*array)->layout->parts)
      if (choice_for(plan, part) == CHOICE_UNROLLED) {
        anchored |= ((const Placement *)map_get(&plan->placements, part))->anchored;
        PUSH(pass->arena, &chosen, placement_of(*array, part, CHOICE_UNROLLED));
      }
    if (chosen.count > before)
      PUSH(pass->arena, &entrants, (*array)->layout->object);
  }
  if (!entrants.count)
    return NULL;
  const Reason *refusal = judge ? draft_or_recall(placing, plan, own, judge, &anchored)
                                : unroll_function(pass, plan, own, NULL, &anchored);
  if (refusal) {
    if (judge)
      refuse_some(placing, &entrants, refusal);
    return refusal;
  }
  // The allocas are gone, and others may get their addresses.
  FOR_EACH (object, own->objects)
    map_put(pass->arena, &placing->refusals, (*object)->root, NULL);
  placing->made_rounds++;
  FOR_EACH (placement, chosen) {
    placement->round = placing->made_rounds;
    placement->anchored = anchored;
    note(placing, *placement);
  }
  return NULL;
}

static void try_unrolling(Placing *placing, const CheckedPlan *plan, const Appraisal *judge) {
  bool gives_up = placing->attempts++ >= MAX_ATTEMPTS;
  FOR_EACH (own, plan->survey->functions) {
    if (!gives_up)
      unroll_in(placing, plan, own, judge);
    FOR_EACH (object, own->objects)
      if (gives_up && !map_get(&placing->refusals, (*object)->root))
        map_put(placing->pass->arena, &placing->refusals, (*object)->root, (void *)&many_attempts);
  }
}

static const Survey *survey_again(Placing *placing) {
  Survey *survey = NEW(placing->pass->arena, Survey, 1);
  *survey = survey_unit(placing->pass, placing->unit, &placing->identities, &placing->refusals);
  return survey;
}

static Appraisal appraise_survey(const Placing *placing, const Survey *survey) {
  return appraise(placing->pass, survey, &placing->refusals, &placing->record->directions.bars);
}

// Carries out all of a plan's unrolling, and returns its final round.
static CheckedPlan unroll_as_given(Placing *placing, const Plan *plan) {
  for (int round = next_round(plan, 0);; round = next_round(plan, round)) {
    CheckedPlan checked = check_plan(placing->pass, survey_again(placing), plan, round);
    if (checked.fault || round == FINAL_ROUND)
      return checked;
    FOR_EACH (own, checked.survey->functions)
      if (unroll_in(placing, &checked, own, NULL))
        return (CheckedPlan){.fault = "its loops can't be unrolled within the budget"};
  }
}

// Follows a plan on copies of the unit's functions, and returns why it is illegal, or null.
static const char *rehearse_plan(Pass *pass, const Unit *unit, const Plan *plan) {
  Pass quiet = begin_scratch(pass);
  quiet.is_quiet = true;
  Unit drafts = *unit;
  drafts.functions = (Values){0};
  FOR_EACH (function, unit->functions)
    PUSH(quiet.arena, &drafts.functions, bridge_draft_function(*function));
  forget_identities(&quiet, &drafts);
  Placing placing = {
      .pass = &quiet, .unit = &drafts, .book_arena = quiet.arena, .record = &(KernelRecord){0}};
  const char *fault = unroll_as_given(&placing, plan).fault;
  fault = fault ? format_text(pass->arena, "%s", fault) : NULL;
  FOR_EACH (draft, drafts.functions)
    bridge_delete_function(pass->analyses, *draft);
  end_scratch(&quiet);
  return fault;
}

static bool finish(Placing *placing, const Plan *plan, const CheckedPlan *checked,
                   const Appraisal *appraisal) {
  FOR_EACH (each, plan->placements) {
    Placement placement = *each;
    const int64_t *bytes = map_get(&placing->identities, intern_text(placing->pass, each->array));
    if (placement.round != FINAL_ROUND || !bytes)
      continue;
    placement.end = MIN(placement.end, *bytes);
    note(placing, placement);
  }
  placing->record->made.plan.slab = checked->slab;
  forecast_round(&placing->record->forecast, appraisal, checked);
  explain_plan(placing->pass, checked, appraisal);
  bool changed = apply_plan(placing->pass, checked);
  forget_identities(placing->pass, placing->unit);
  return changed || placing->made_rounds;
}

static bool place_by_model(Placing *placing) {
  Pass *pass = placing->pass;
  for (;;) {
    const Survey *survey = survey_again(placing);
    Appraisal appraisal = appraise_survey(placing, survey);
    const Recipe *recipe = placing->record->recipe;
    Plan plan = recipe ? follow_recipe(pass, &appraisal, recipe) : choose_plan(pass, &appraisal);
    int round = next_round(&plan, 0);
    CheckedPlan checked = check_plan(pass, survey, &plan, round);
    if (checked.fault) {
      invariant_holds(false, placing->unit->functions.at[0],
                      format_text(pass->arena, "the model's plan is illegal: %s", checked.fault));
      return finish(placing, &(Plan){0}, &(CheckedPlan){.survey = survey}, &appraisal);
    }
    if (round == FINAL_ROUND)
      return finish(placing, &plan, &checked, &appraisal);
    int made_rounds = placing->made_rounds;
    try_unrolling(placing, &checked, &appraisal);
    if (placing->made_rounds > made_rounds)
      forecast_round(&placing->record->forecast, &appraisal, &checked);
  }
}

bool place_unit(Pass *pass, const Unit *unit, Book *book) {
  KernelRecord unlisted = {0};
  KernelRecord *record = record_of(book, unit->kernel);
  Placing placing = {.pass = pass,
                     .unit = unit,
                     .book_arena = book->arena,
                     .record = record ? record : &unlisted,
                     .is_final = book->is_final};
  if (!book->is_final)
    placing.record->unrollings.count = 0;
  Unit boundless = *unit;
  boundless.registers.planned = INT_MAX;
  if (record && record->recipe && record->recipe->overflows)
    placing.unit = &boundless;
  // A kernel that ends up as stock keeps the candidates of its first trial.
  if (record && !record->original && pass->options.write_plan.length &&
      (book->is_final || !record->made.quotes.count)) {
    Appraisal appraisal = appraise_survey(&placing, survey_again(&placing));
    quote_candidates(pass, &appraisal, book->arena, &record->made);
  }
  const Plan *given = placing.record->given;
  if (!given)
    return place_by_model(&placing);
  // If a later round is illegal, the model must still get the code as it is now.
  const char *fault = next_round(given, 0) == FINAL_ROUND ? NULL : rehearse_plan(pass, unit, given);
  CheckedPlan checked = fault ? (CheckedPlan){.fault = fault} : unroll_as_given(&placing, given);
  if (checked.fault) {
    drop_given(book, placing.record, checked.fault);
    end_parking(pass, unit->kernel);
    placing.record->made.plan.parked_bytes = 0;
    return place_by_model(&placing);
  }
  Appraisal appraisal = appraise_survey(&placing, checked.survey);
  return finish(&placing, given, &checked, &appraisal);
}
