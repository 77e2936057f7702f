// The later stages of onchip-promote, which carry plans from the model or a file to the rewrite.
#pragma once

#include "model/appraisal.h"
#include "plan/check.h"
#include "promote/book.h"

// placing.c

// Returns whether the code changed.
bool place_unit(Pass *pass, const Unit *unit, Book *book);

// loops.c

// Follows the arrays' moves. Returns whether the code changed.
bool unroll_as_planned(Pass *pass, Book *book);

// parking.c

// Precedes the arrays' moves. Returns whether the code changed.
bool park_as_planned(Pass *pass, Book *book);
// Parked values that have no slice go back to registers.
void end_parking(Pass *pass, LLVMValueRef kernel);

// quotes.c

// Gives the entry each candidate's price, in the places that a plan could give it.
void quote_candidates(Pass *pass, const Appraisal *appraisal, Arena *arena, PlanEntry *entry);

// unrolling.c

// Carries out a round in one function, and returns why not where that fails. With `appraisal`, the
// model sets `anchored` and may turn the result down; without, `anchored` is followed.
const Reason *unroll_function(Pass *pass, const CheckedPlan *plan, const FunctionSurvey *own,
                              const Appraisal *appraisal, bool *anchored);

// explain.c

// The remarks for a plan's final round. They must come before the rewrite erases the allocas.
void explain_plan(Pass *pass, const CheckedPlan *plan, const Appraisal *appraisal);
// The arrays that had left memory before this pass, and those in functions that it may not touch.
void explain_the_rest(Pass *pass, const Book *book);
