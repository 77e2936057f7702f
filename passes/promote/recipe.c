#include "promote/recipe.h"

#include "model/choose.h"
#include "plan/check.h"
#include "support/ir.h"
#include "support/tags.h"

#include <stdlib.h>
#include <string.h>

const Recipe recipes[] = {
    {.threads = 128},
    {.rest = REST_REGISTERS},
    {.keeps_code = true, .steps = 1},
    {.threads = 256},
    {.threads = 64},
    {.keeps_code = true, .steps = ALL_STEPS},
    {.keeps_code = true, .spills_to_shared = true},
    {.keeps_code = true, .steps = 1, .spills_to_shared = true},
    {.threads = WHOLE_BLOCK},
    {.steps = 1},
    {.threads = 128, .hot_bytes = 64},
    {.threads = 128, .hot_bytes = 128},
    {.rest = REST_PACKED},
    {.rest = REST_SELECTS},
    {.threads = 32},
    {.threads = 128, .has_second_body = true},
    {.unroll = 4},
    {.unroll = 2},
    {.unroll = 1},
    {.overflows = true},
    {.threads = 128, .slices = 1},
    {.threads = 128, .spares = CHOICE_UNROLLED, .rest = REST_REGISTERS},
    {.keeps_code = true, .steps = 2},
    {.keeps_code = true, .steps = 2, .spills_to_shared = true},
    {.steps = ALL_STEPS},
    {.rest = REST_LOCAL},
    {.threads = 256, .has_second_body = true},
    {.threads = 256, .slices = 1},
    {.threads = 256, .spares = CHOICE_UNROLLED, .rest = REST_REGISTERS},
    {.threads = 64, .has_second_body = true},
    {.threads = 64, .slices = 1},
    {.threads = 128, .hot_bytes = 32},
    {.threads = 128, .hot_bytes = 256},
    {.threads = 256, .hot_bytes = 64},
    {.threads = 256, .hot_bytes = 32},
    {.threads = 64, .hot_bytes = 128},
    {.rest = REST_REGISTERS, .hot_bytes = 16},
    {.threads = 512},
    {.threads = 32, .has_second_body = true},
    {.threads = 96, .has_second_body = true},
    {.threads = 128, .steps = 1},
    {.threads = 128, .steps = ALL_STEPS},
    {.rest = REST_REGISTERS, .steps = 1},
    {.rest = REST_REGISTERS, .spills_to_shared = true},
    {.steps = 2},
    {.steps = 1, .spills_to_shared = true},
    {.keeps_code = true, .steps = 3},
    {.keeps_code = true, .steps = 3, .spills_to_shared = true},
    {.threads = 192, .has_second_body = true},
    {.threads = 96, .has_second_body = true, .steps = ALL_STEPS},
    {.threads = 64, .has_second_body = true, .steps = ALL_STEPS},
    {.threads = 256, .steps = ALL_STEPS},
    {.threads = 128, .has_second_body = true, .spares = CHOICE_UNROLLED, .rest = REST_REGISTERS},
    {.rest = REST_REGISTERS, .steps = ALL_STEPS},
    {.rest = REST_REGISTERS, .hot_bytes = 16, .spills_to_shared = true},
    {.rest = REST_REGISTERS, .hot_bytes = 32},
    {.threads = 384, .has_second_body = true},
    {.threads = 256, .has_second_body = true, .slices = 1, .rest = REST_REGISTERS},
    {.threads = 128, .has_second_body = true, .spares = CHOICE_PACKED, .rest = REST_PACKED},
    {.threads = 256, .spares = CHOICE_PACKED, .rest = REST_PACKED},
    {.threads = 64, .has_second_body = true, .slices = 2},
    {.threads = 128, .has_second_body = true, .steps = 2},
    {.threads = 256, .spares = CHOICE_UNROLLED, .rest = REST_REGISTERS, .steps = 1},
    {.keeps_code = true, .steps = -1},
    {.keeps_code = true, .steps = -2},
    {.spills_to_shared = true},
    {.unroll = 8},
    {.unroll = 4, .steps = ALL_STEPS},
    {.unroll = 2, .steps = ALL_STEPS},
    {.unroll = 1, .steps = 1},
    {.unroll = 1, .steps = 1, .spills_to_shared = true},
    {.rest = REST_LOCAL, .unroll = 4},
    {.rest = REST_LOCAL, .unroll = 2},
    {.rest = REST_LOCAL, .unroll = 1},
    {.rest = REST_REGISTERS, .unroll = 4},
    {.rest = REST_REGISTERS, .unroll = 1},
    {.threads = 256, .unroll = 4},
    {.threads = 256, .unroll = 2},
    {.threads = 256, .has_second_body = true, .unroll = 4},
    {.threads = 256, .has_second_body = true, .unroll = 2},
    {.threads = 128, .has_second_body = true, .unroll = 4},
    {.threads = 128, .has_second_body = true, .unroll = 2},
    {.threads = 64, .has_second_body = true, .unroll = 4},
    {.threads = 64, .has_second_body = true, .unroll = 2},
    {.threads = 64, .has_second_body = true, .slices = 2, .unroll = 4},
    {.threads = 64, .slices = 1, .unroll = 4},
    {.threads = 256, .is_narrow = true},
    {.threads = 128, .has_second_body = true, .is_narrow = true},
    {.threads = 96, .has_second_body = true, .is_narrow = true},
    {.rest = REST_REGISTERS, .hot_bytes = 64},
    {.threads = 256, .parks = true, .steps = 1},
    {.threads = 128, .parks = true, .steps = 1},
    {.threads = 256, .parks = true},
    {.threads = 128, .parks = true, .steps = 2},
};

const size_t recipe_count = COUNT_OF(recipes);

static double saving_of(const Candidate *candidate) {
  Cost saved = add_cost(candidate->costs[CHOICE_LOCAL], candidate->costs[CHOICE_SLICE], -1);
  return (saved.issue + saved.memory) / (double)part_bytes(candidate->part);
}

static int by_saving(const void *left, const void *right) {
  const Candidate *a = *(Candidate *const *)left;
  const Candidate *b = *(Candidate *const *)right;
  return saving_of(a) != saving_of(b) ? (saving_of(a) < saving_of(b) ? 1 : -1) : (a > b) - (a < b);
}

static void close_all(Candidate *candidate) {
  for (Choice choice = CHOICE_UNROLLED; choice < CHOICE_COUNT; choice++)
    candidate->is_open[choice] = false;
}

// Taking a word apart costs more than a second load, where a kernel is short of issue slots.
static int64_t narrow_unit(const Candidate *candidate) {
  FOR_EACH (access, candidate->part->accesses)
    if ((*access)->bytes <= 2)
      return MIN(2, candidate->slice_unit);
  return candidate->slice_unit;
}

// Adds slices by their saving, each if the check still passes.
static Plan fill_slab(Pass *pass, Appraisal *appraisal, const Recipe *recipe) {
  int bound = block_bound(appraisal->unit);
  int threads = MIN(recipe->threads, bound);
  Plan plan = {.slab = {threads, .has_fallback = recipe->has_second_body && threads < bound}};
  VECTOR(Candidate *) ranked = {0};
  FOR_EACH (candidate, appraisal->candidates)
    if (candidate->is_open[CHOICE_SLICE] &&
        (!recipe->parks || get_tag(pass, candidate->part->object->root, TAG_LOT)) &&
        (recipe->spares == CHOICE_LOCAL || !candidate->is_open[recipe->spares]))
      PUSH(pass->arena, &ranked, candidate);
  if (ranked.count)
    qsort((void *)ranked.at, ranked.count, sizeof *ranked.at, by_saving);
  for (size_t rank = 0; rank < MIN(ranked.count, MAX_SLICES); rank++) {
    Candidate *candidate = ranked.at[rank];
    Placement placement = placement_of(candidate->array, candidate->part, CHOICE_SLICE);
    placement.unit = recipe->is_narrow ? narrow_unit(candidate) : candidate->slice_unit;
    PUSH(pass->arena, &plan.placements, placement);
    if (check_plan(pass, appraisal->survey, &plan, FINAL_ROUND).fault) {
      plan.placements.count--;
      continue;
    }
    close_all(candidate);
    if (plan.placements.count == (size_t)recipe->slices)
      break;
  }
  return plan;
}

static bool unrolls_without_selects(const Candidate *candidate) {
  FOR_EACH (access, candidate->part->accesses)
    if (choices_left(&candidate->array->resolution, *access) > 1)
      return false;
  return candidate->is_open[CHOICE_UNROLLED];
}

static void steer(Candidate *candidate, const Recipe *recipe) {
  // Selects among values that spill are slow to run, and take ptxas many minutes.
  bool overflows = recipe->overflows && unrolls_without_selects(candidate);
  if (recipe->rest == REST_LOCAL || recipe->overflows)
    close_all(candidate);
  candidate->is_open[CHOICE_UNROLLED] |= overflows;
  if (recipe->threads || recipe->rest != REST_BY_MODEL)
    candidate->is_open[CHOICE_SLICE] = false;
  if (recipe->rest == REST_SELECTS)
    candidate->is_open[CHOICE_UNROLLED] = candidate->is_open[CHOICE_PACKED] = false;
  if (recipe->rest == REST_SELECTS || recipe->rest == REST_REGISTERS || overflows)
    candidate->want = WANT_REGISTERS;
  if (recipe->rest == REST_PACKED && candidate->is_open[CHOICE_PACKED])
    candidate->want = WANT_PACKED;
}

static bool is_indexed_part(const Appraisal *appraisal, const Placement *placement) {
  FOR_EACH (candidate, appraisal->candidates)
    if (candidate->part->begin == placement->begin &&
        strcmp(candidate->array->identity, placement->array) == 0)
      return true;
  return false;
}

Plan follow_recipe(Pass *pass, Appraisal *appraisal, const Recipe *recipe) {
  Plan plan = recipe->threads ? fill_slab(pass, appraisal, recipe) : (Plan){0};
  FOR_EACH (candidate, appraisal->candidates)
    steer(candidate, recipe);
  Plan rest = choose_plan(pass, appraisal);
  size_t slices = plan.placements.count;
  // To the model, those that have slices stay local, and so may the members beside them.
  FOR_EACH (placement, rest.placements) {
    bool is_sliced = false;
    for (size_t i = 0; i < slices; i++) {
      const Placement *slice = &plan.placements.at[i];
      if (strcmp(slice->array, placement->array) != 0)
        continue;
      is_sliced |= slice->begin == placement->begin;
      if (!is_indexed_part(appraisal, placement))
        placement->choice = CHOICE_REGISTERS;
    }
    if (!is_sliced)
      PUSH(pass->arena, &plan.placements, *placement);
  }
  return slices ? plan : rest;
}

int cap_by_recipe(const Recipe *recipe, const Target *target, int registers, int most) {
  if (recipe->steps == ALL_STEPS)
    return most > registers ? most : 0;
  for (int step = 0; step > recipe->steps && registers < most; step--)
    registers = top_of_step(target, registers + 1);
  if (recipe->steps < 0)
    return registers < most ? registers : 0;
  for (int step = 0; step < recipe->steps && registers >= LEAST_REGISTERS; step++) {
    int warps = resident_warps(target, registers);
    while (registers >= LEAST_REGISTERS && resident_warps(target, registers) == warps)
      registers--;
  }
  return recipe->steps && registers >= LEAST_REGISTERS ? MIN(registers, most) : 0;
}

// Half as much again as the registers to be saved, since ptxas does not schedule as we count.
int bytes_to_park(const Recipe *recipe, Footprint stock, int cap) {
  enum { SPARE_BYTES = 32, LEAST_CROWDED_REGISTERS = 56 };
  if (!stock.spills && (!recipe->steps || stock.registers < LEAST_CROWDED_REGISTERS))
    return 0;
  int wanted = (4 * (stock.registers - cap) + stock.spills) * 3 / 2 + SPARE_BYTES;
  int room = MAX(MAX_STATIC_SHARED_BYTES - stock.shared, 0) / recipe->threads;
  return MIN(wanted, room) / 8 * 8;
}
