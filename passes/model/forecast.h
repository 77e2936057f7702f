// What a change to a kernel is expected to gain, kept until ptxas has said what it costs.
#pragma once

#include "model/estimate.h"
#include "plan/check.h"

// The code as it stands, with what its time depends on.
typedef struct {
  Unit unit; // Without its functions.
  Workload load;
} Prospect;

typedef struct {
  double stock_time; // 0 where unknown.
  double gain;       // With the stock kernel's registers.
  Prospect last;
  unsigned choices; // A bit for each that has moved an indexed part.
} Forecast;

// Of a kernel with all that it calls.
Prospect forecast_whole(Pass *pass, const CallGroups *groups, LLVMValueRef kernel,
                        RegisterLimit limit);
// With the stock kernel's registers.
double time_of(Prospect prospect);
// Adds a round of a plan.
void forecast_round(Forecast *forecast, const Appraisal *appraisal, const CheckedPlan *plan);

bool pays_for_registers(const Forecast *forecast, int registers);
// Lifting alone moves a kernel's time by a few percent either way.
bool pays_for_lifting(const Forecast *forecast);
