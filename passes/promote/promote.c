#include "promote/promote.h"

#include "loops/loops.h"
#include "object/requests.h"
#include "obstacles/obstacles.h"
#include "promote/placing.h"
#include "rewrite/steps.h"
#include "support/clone.h"
#include "support/ir.h"

static bool for_each_function(Pass *pass, bool (*step)(Pass *, LLVMValueRef)) {
  bool changed = false;
  Values functions = optimizable_functions(pass);
  FOR_EACH (function, functions) {
    if (is_left_alone(*function))
      continue;
    Pass scratch = begin_scratch(pass);
    use_options_of(&scratch, *function);
    changed |= step(&scratch, *function);
    end_scratch(&scratch);
  }
  return changed;
}

// What any optimiser would do to unoptimised code is no reason to cap a kernel's registers.
static bool catch_up(Pass *pass, LLVMValueRef function) {
  if (!promote_scalars(pass, function))
    return false;
  promote_fixed(pass, function);
  return true;
}

// A run that can only show which kernels change, or one that ptxas has confirmed, needs no
// forecast.
static void start_forecasts(Pass *pass, const Book *book) {
  Pass scratch = begin_scratch(pass);
  CallGroups groups = {0};
  FOR_EACH (record, book->records) {
    Forecast *forecast = &(*record)->forecast;
    LLVMValueRef kernel = kernel_of(pass, *record);
    if (book->is_final || !forecast->stock_time || is_left_alone(kernel))
      continue;
    groups = groups.by_rank.count ? groups : find_call_groups(&scratch);
    use_options_of(&scratch, kernel);
    forecast->choices = 0;
    forecast->last = forecast_whole(&scratch, &groups, kernel, (*record)->limit);
    forecast->gain = forecast->stock_time / time_of(forecast->last);
  }
  end_scratch(&scratch);
}

static bool place_arrays(Pass *pass, Book *book) {
  Map limits = {0};
  FOR_EACH (record, book->records)
    if ((*record)->is_kernel && (*record)->may_change)
      map_put(pass->arena, &limits, kernel_of(pass, *record), &(*record)->limit);
  bool changed = false;
  Units units = form_units(pass, &limits, &changed);
  FOR_EACH (unit, units) {
    Pass scratch = begin_scratch(pass);
    use_options_of(&scratch, unit->functions.at[0]);
    changed |= place_unit(&scratch, unit, book);
    end_scratch(&scratch);
  }
  return changed;
}

static bool free_objects(Pass *pass) {
  bool changed = for_each_function(pass, promote_fixed);
  if (!remove_obstacles(pass))
    return changed;
  for_each_function(pass, promote_fixed);
  return true;
}

bool prepare_promotion(Pass *pass) {
  bool changed = tag_allocas(pass, false);
  mark_unique_code(pass);
  // A scalar that a default pipeline has left is no sign of unoptimised code.
  return (!bridge_in_default_pipeline(pass->analyses) && for_each_function(pass, catch_up)) ||
         changed;
}

bool promote_module(Pass *pass, Book *book) {
  follow_directions(pass, book);
  bool changed = for_each_function(pass, select_lanes);
  changed |= free_objects(pass);
  if (for_each_function(pass, promote_pointer_tables)) {
    changed = true;
    free_objects(pass);
  }
  changed |= for_each_function(pass, expand_lengths);
  changed |= for_each_function(pass, fold_windows);
  changed |= for_each_function(pass, divide_hot_ends);
  start_forecasts(pass, book);
  changed |= park_as_planned(pass, book);
  changed |= place_arrays(pass, book);
  FOR_EACH (record, book->records)
    if ((*record)->made.plan.parked_bytes)
      end_parking(pass, kernel_of(pass, *record));
  changed |= unroll_as_planned(pass, book);
  Values kernels = cap_changed_kernels(pass, book);
  FOR_EACH (kernel, kernels)
    if (!has_attribute(*kernel, "optsize"))
      widen_streams(pass, *kernel);
  explain_the_rest(pass, book);
  return changed;
}
