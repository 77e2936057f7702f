// How many registers a function needs, judged from the values that are live together.
#ifndef ONCHIP_PROMOTE_PRESSURE_H
#define ONCHIP_PROMOTE_PRESSURE_H

#include "pass.h"

// In 32-bit words.
typedef struct {
  int least;    // Those that differ by lane and live from block to block: no schedule needs fewer.
  int carried;  // All that live from block to block.
  int in_loops; // The same, within loops.
  int in_order; // With each block's instructions in their present order.
  bool calls;   // A function, or one of the routines that ptxas has for doubles.
  bool divides; // In a way that ptxas fits in 32 registers only by spilling.
} Pressure;

Pressure measure_pressure(Pass *pass, LLVMValueRef function);

#endif
