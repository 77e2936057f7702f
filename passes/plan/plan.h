// All that is decided about a kernel, as a value. It points into no IR, so it can be kept in a file
// and applied to another compile of the same code.
#pragma once

#include "support/remark.h"

typedef enum {
  CHOICE_LOCAL,
  CHOICE_UNROLLED,
  CHOICE_SELECTS,
  CHOICE_PACKED,
  CHOICE_SLICE,
  CHOICE_REGISTERS, // For a part with no index, at no price.
  CHOICE_COUNT
} Choice;

// Where some bytes of an array go.
typedef struct {
  const char *array; // Its identity.
  int64_t begin, end;
  Choice choice;
  int round;            // Unrolled: from 1. Each round works on the code that the last one left.
  bool anchored;        // Unrolled: stored values are computed where they were.
  int64_t unit;         // Slice: the bytes of a thread that lie together.
  Choice fallback;      // Slice: its place in the second body.
  const Reason *reason; // Local: why; may be null.
} Placement;

// The shared memory that holds a kernel's slices.
typedef struct {
  int threads; // That it has slices for; 0 where there is no slab.
  int served;  // The largest block that runs on it, in turns beyond `threads`; 0 to leave it open.
  int least_blocks;  // For each multiprocessor, in a grid whose blocks take turns; 0 for any grid.
  bool has_fallback; // Other launches run a second body, without slices.
  int fallback_threads; // That body takes turns too, in groups of so many; 0 where it doesn't.
} Slab;

// What ptxas is told about registers; 0 for nothing.
typedef struct {
  int registers; // As .maxnreg.
  int threads;   // As .maxntid.
  bool spills_to_shared;
} Cap;

static inline bool says_anything(Cap cap) {
  return cap.registers || cap.threads || cap.spills_to_shared;
}

typedef struct {
  bool is_stock;                // Nothing but the cap changes in the kernel and its callees.
  VECTOR(Placement) placements; // What they leave out stays local. Slices are laid in this order.
  int hot_bytes;    // As the option, before the arrays get their identities; 0 leaves it as it is.
  int unroll;       // The factor for the innermost loops; 0 leaves them to the compilers.
  int parked_bytes; // The most that long-lived values may take in an array of their own.
  Slab slab;
  Cap cap;
  bool may_reshape; // Where the slab doesn't suit, the largest that does takes its place.
  bool may_recap;   // The cap is left to onchip.
} Plan;

static inline bool moves_any(const Plan *plan) {
  FOR_EACH (placement, plan->placements)
    if (placement->choice != CHOICE_LOCAL)
      return true;
  return false;
}

// Whether it may change a kernel that has no array.
static inline bool needs_no_array(const Plan *plan) {
  return plan->unroll || plan->parked_bytes;
}

// The last placements follow all unrolling.
enum { FINAL_ROUND = 0 };

// The round after `last`, or the first after 0.
static inline int next_round(const Plan *plan, int last) {
  int next = FINAL_ROUND;
  FOR_EACH (placement, plan->placements)
    if (placement->round > last && (!next || placement->round < next))
      next = placement->round;
  return next;
}
