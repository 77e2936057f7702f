#ifndef ONCHIP_PROMOTE_APPLY_H
#define ONCHIP_PROMOTE_APPLY_H

#include "promote/plan.h"

// Carries out a plan in which nothing is left to unroll, and tells the user of every object.
bool apply_plan(Pass *pass, const Survey *survey, Slab slab);

#endif
