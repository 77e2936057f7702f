#include "model/forecast.h"

#include "model/constants.h"
#include "model/price.h"

static Prospect prospect_of(const Unit *unit, Workload load) {
  Prospect prospect = {*unit, load};
  prospect.unit.functions = (Values){0};
  prospect.load.registers = unit->registers.stock.registers;
  return prospect;
}

Prospect forecast_whole(Pass *pass, const CallGroups *groups, LLVMValueRef kernel,
                        RegisterLimit limit) {
  Unit unit = whole_kernel(pass, groups, kernel, limit);
  Survey survey = survey_unit(pass, &unit, &(Map){0}, &(Map){0});
  Appraisal appraisal = appraise(pass, &survey, &(Map){0}, &(Bars){0});
  forget_identities(pass, &unit);
  Workload load = local_load(&appraisal);
  for (size_t i = 0; i < survey.functions.count; i++)
    FOR_EACH (array, survey.functions.at[i].arrays)
      FOR_EACH (part, (*array)->layout->parts)
        if (!part->indexed && part_bytes(part) <= limit.stock.frame)
          load.cost = add_cost(load.cost, price_in_local(pass, appraisal.profiles[i], part), 1);
  return prospect_of(&unit, load);
}

double time_of(Prospect prospect) {
  return usual_time(&prospect.unit, prospect.load);
}

void forecast_round(Forecast *forecast, const Appraisal *appraisal, const CheckedPlan *plan) {
  Workload local = local_load(appraisal);
  Workload load = local;
  FOR_EACH (candidate, appraisal->candidates) {
    Choice choice = choice_for(plan, candidate->part);
    load = move_load(load, candidate, CHOICE_LOCAL, choice);
    forecast->choices |= (unsigned)(choice != CHOICE_LOCAL) << choice;
  }
  load.slab_bytes = (int)plan->slab_bytes;
  load.slab_threads = plan->slab.threads;
  forecast->last = prospect_of(appraisal->unit, load);
  forecast->gain *= time_of(prospect_of(appraisal->unit, local)) / time_of(forecast->last);
}

bool pays_for_registers(const Forecast *forecast, int registers) {
  if (!forecast->last.unit.target)
    return false;
  Prospect then = forecast->last;
  then.load.registers = registers;
  double gain = forecast->gain * time_of(forecast->last) / time_of(then);
  // Fewer warps may seem to gain from the cache, which is less sure than unrolling itself.
  return gain >= gain_to_make_up(&then.unit, forecast->last.load, then.load, false) ||
         (forecast->choices == 1U << CHOICE_UNROLLED &&
          MIN(gain, forecast->gain) >=
              gain_to_make_up(&then.unit, forecast->last.load, then.load, true));
}

bool pays_for_lifting(const Forecast *forecast) {
  return !forecast->gain || forecast->gain >= LIFTING_MARGIN;
}
