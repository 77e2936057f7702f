// The program runs once, so its length and each kernel's share are those of the run so far.
#include "inject/budget.h"

#include "inject/context.h"
#include "inject/log.h"

#define RUNS_ALLOWED 20
#define LEAST_SECONDS 60
#define SAFE_SHARE 0.9  // Leaves room for a run that is longer than expected.
#define TRIAL_SHARE 0.7 // Of what is left, since a hotter kernel may follow.
#define WASTE_SHARE 0.1 // For first launches that turn out not to matter.
#define LEAST_RUNS 3    // Stock twice, and one candidate.

static int64_t wasted, last_saving;

static double whole_budget(int64_t launch_time) {
  if (ledger->budget)
    return SAFE_SHARE * (double)ledger->budget;
  double own = (double)(time_now() - ledger->started - ledger->spent + launch_time);
  double least = (double)(LEAST_SECONDS * SECOND) / RUNS_ALLOWED;
  return SAFE_SHARE * (RUNS_ALLOWED - 1) * (own > least ? own : least);
}

int64_t allowance(const Kernel *kernel, int64_t launch_time) {
  double share = (double)(kernel->time + launch_time) / (double)(gpu_time + launch_time + 1);
  double whole = whole_budget(launch_time);
  double own = share * whole - (double)kernel->spent;
  double common = TRIAL_SHARE * (whole - (double)ledger->spent);
  return (int64_t)(own < common ? own : common);
}

bool can_afford_trial(const Shape *shape) {
  if (shape->last_time) {
    // Launches that still wait in the queue have no time yet, but count towards its share.
    int64_t queued = shape->launches * shape->last_time - shape->kernel->time;
    return allowance(shape->kernel, queued > shape->last_time ? queued : shape->last_time) >
           LEAST_RUNS * (shape->last_time + last_saving);
  }
  double whole = whole_budget(0);
  return (double)wasted < WASTE_SHARE * whole && (double)(ledger->spent + last_saving) < whole;
}

void charge(Kernel *kernel, int64_t time, int64_t saving, bool is_wasted) {
  ledger->spent += time;
  kernel->spent += time;
  wasted += is_wasted ? time : 0;
  last_saving = saving;
}
