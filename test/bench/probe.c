// Answers fit.py with what the model expects of one kernel's candidates, under any constants. It
// takes the place of the model's choice, and the compile goes no further.
//
// Its input opens with the path of a plan that has the candidates, stock's registers and frame, and
// the count of launches. Each launch follows, in the order of its members. After that, NAME VALUE
// sets a constant, and "estimate 0" gets a line with each launch's gain.
#define _GNU_SOURCE
#include "model/bodies.h"
#include "plan/file.h"
#include "support/ir.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  int candidate, registers, slab_bytes, threads;
  int blocks; // Of the grid, for each multiprocessor.
} Launch;

static void require(bool holds, const char *problem) {
  if (!holds) {
    fprintf(stderr, "probe: %s\n", problem);
    _Exit(1);
  }
}

static Placement placement_in(const Plan *plan, const Candidate *candidate) {
  FOR_EACH (placement, plan->placements)
    if (strcmp(placement->array, candidate->array->identity) == 0 &&
        placement->begin < candidate->part->end && candidate->part->begin < placement->end)
      return *placement;
  return (Placement){0};
}

static double estimate_gain(const Appraisal *appraisal, const Plan *plan, Launch launch) {
  Bodies bodies = start_bodies(appraisal, appraisal, appraisal->pressure);
  bodies.local.most_blocks = launch.blocks;
  bodies.on_slab = bodies.fallback = bodies.local;
  FOR_EACH (candidate, appraisal->candidates) {
    Placement placement = placement_in(plan, candidate);
    Choice fallback = placement.choice == CHOICE_SLICE ? placement.fallback : placement.choice;
    bodies.on_slab = move_load(bodies.on_slab, candidate, CHOICE_LOCAL, placement.choice);
    bodies.fallback = move_load(bodies.fallback, candidate, CHOICE_LOCAL, fallback);
  }
  bodies.local.registers = appraisal->unit->registers.stock.registers;
  bodies.on_slab.registers = bodies.fallback.registers = launch.registers;
  bodies.on_slab.slab_bytes = bodies.fallback.slab_bytes = launch.slab_bytes;
  bodies.on_slab.slab_threads = plan->slab.threads;
  return gain_at(&plan->slab, &bodies, launch.threads, GUESSES_LIKELY);
}

static void answer(Pass *pass, const Survey *survey, const PlanEntries *entries,
                   const Launch *launches, size_t count) {
  Pass scratch = begin_scratch(pass);
  Bars bars = {0};
  Appraisal appraisal = appraise(&scratch, survey, &(Map){0}, &bars);
  for (const Launch *launch = launches; launch < launches + count; launch++)
    printf("%.9g ", estimate_gain(&appraisal, &entries->at[launch->candidate].plan, *launch));
  putchar('\n');
  fflush(stdout);
  end_scratch(&scratch);
}

static void set_constant(const char *name, double value) {
  Dl_info own = {0};
  dladdr((void *)set_constant, &own);
  double *constant = dlsym(dlopen(own.dli_fname, RTLD_LAZY), name);
  require(constant, "no such constant");
  *constant = value;
}

Plan __wrap_choose_plan(Pass *pass, Appraisal *appraisal) {
  if (!appraisal->unit->kernel || !appraisal->candidates.count)
    return (Plan){0};
  char word[4096];
  Unit unit = *appraisal->unit;
  Survey survey = *appraisal->survey;
  survey.unit = &unit;
  size_t count = 0;
  require(scanf("%4095[^\n] %d %d %zu", word, &unit.registers.stock.registers,
                &unit.registers.stock.frame, &count) == 4,
          "the opening is incomplete");
  PlanEntries entries = {0};
  const char *error = read_plans(pass->arena, word, false, &entries);
  require(!error, error);
  Launch *launches = NEW(pass->arena, Launch, count);
  for (Launch *each = launches; each < launches + count; each++)
    require(scanf("%d %d %d %d %d", &each->candidate, &each->registers, &each->slab_bytes,
                  &each->threads, &each->blocks) == 5 &&
                (size_t)each->candidate < entries.count,
            "a launch is incomplete, or names no candidate");
  for (double value = 0; scanf("%4095s %lf", word, &value) == 2;)
    if (strcmp(word, "estimate") == 0)
      answer(pass, &survey, &entries, launches, count);
    else
      set_constant(word, value);
  _Exit(0);
}
