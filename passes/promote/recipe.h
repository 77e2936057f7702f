// The ways in which a tuning build makes its candidates. A recipe says what to force, and leaves
// the rest to the model. What comes of it is an ordinary plan.
#pragma once

#include "model/appraisal.h"

typedef enum { REST_BY_MODEL, REST_LOCAL, REST_REGISTERS, REST_SELECTS, REST_PACKED } Rest;

enum { ALL_STEPS = -64, WHOLE_BLOCK = MAX_BLOCK_THREADS };

typedef struct {
  bool keeps_code; // Only the cap changes.
  Rest rest;       // For the arrays that get no slice.
  int threads;     // Of a slab; 0 for none, or under REST_BY_MODEL for the model's own.
  bool has_second_body;
  bool is_narrow; // Slices of halfwords or bytes keep them apart, so that no two load as one.
  int slices;     // If not 0, only so many arrays get one: those that gain most for their size.
  Choice spares;  // If not local, no slice for an array that could take this place.
  int steps;      // Of occupancy, that a cap gains over ptxas's own choice; or loses, if negative.
  bool spills_to_shared;
  int hot_bytes; // Large arrays are divided there first.
  int unroll;    // As in a plan.
  bool parks;    // The slab is for parked values alone, and the steps start from stock's registers.
  bool overflows; // Arrays that don't fit the registers are unrolled too, for ptxas to spill.
} Recipe;

// The likeliest to win come first.
extern const Recipe recipes[];
extern const size_t recipe_count;

Plan follow_recipe(Pass *pass, Appraisal *appraisal, const Recipe *recipe);

// The recipe's cap for a kernel that takes `registers` without one; 0 where there is no such step.
int cap_by_recipe(const Recipe *recipe, const Target *target, int registers, int most);
// What the recipe parks to meet that cap, or 0.
int bytes_to_park(const Recipe *recipe, Footprint stock, int cap);
