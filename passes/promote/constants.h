// Every constant of the cost model. Costs are for one warp on one multiprocessor. A name in
// brackets is the row of test/bench/calibrate.py that measures the figure; the others are margins
// and guesses, chosen on test/bench.
#ifndef ONCHIP_PROMOTE_CONSTANTS_H
#define ONCHIP_PROMOTE_CONSTANTS_H

// Cycles of the instruction issue.
#define INSTRUCTION_CYCLES 0.3 // [integer]
#define SELECT_CYCLES 0.3      // [select]
#define DIVISION_CYCLES 6.0    // [division]
#define CALL_CYCLES 20.0       // A function whose body isn't weighed.

// Cycles of the memory pipeline, for each word.
#define SHARED_CYCLES 1.0       // [shared]
#define GLOBAL_CYCLES 4.0       // [global]
#define LOCAL_READ_CYCLES 1.0   // [local-read]
#define LOCAL_ROW_CYCLES 0.25   // [local-read-row]: for each word that some lane of the warp reads.
#define LOCAL_SECTOR_CYCLES 2.0 // [local-write-sector]: a store writes through to L2.

// Cycles for which a warp waits.
#define INSTRUCTION_LATENCY 4.0 // [integer-latency]
#define SHARED_LATENCY 25.0     // [shared-latency]
#define LOCAL_LATENCY 35.0      // [local-latency]
#define GLOBAL_LATENCY 280.0    // [global-latency]
#define OVERLAPPED_SHARE 0.1    // Of that, for a load that follows another in its block.

// Guesses at what can't be known.
#define OUTER_TRIPS 32.0
#define INNER_TRIPS 10.0
#define SHARE_OF_MAX_TRIPS 0.6
#define COUNTER_SPREAD 6.0 // Distinct values in a warp of an index that only counts up and down.
#define LOST_CACHE_PENALTY 0.1 // On memory cycles, where slabs fill all of shared memory.

// Margins, as ratios of estimated times.
#define COLD_SHARE 0.02       // An array that costs less of its kernel's time is left alone.
#define SELECT_MARGIN 1.02    // For an indexed array to go to registers.
#define SLAB_MARGIN 1.12      // For a slab to beat the best plan without one.
#define ODD_BLOCK_FLOOR 1.0   // For a slab at any block size, against local memory,
#define UNDER_BOUND_FLOOR 0.8 // or at a size below the kernel's stated bound,
#define FALLBACK_FLOOR 0.9    // or on the fallback body.
#define TURN_PENALTY 1.04
#define FALLBACK_PENALTY 1.05

// Registers.
#define REGISTER_OVERHEAD 10 // What ptxas needs beside the live values, to do without spills.
#define LEAST_OVERHEAD 4     // What it takes beside them in any case.
#define MAX_COPIED_BYTES 256 // Of an object that is only copied.
#define MAX_UNROLL_TRIPS 256
#define MAX_UNROLL_PERIOD 16

#endif
