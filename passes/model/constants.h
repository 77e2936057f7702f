// Every constant of the cost model. Costs are for one warp on one multiprocessor. A name in
// brackets is the row of test/bench/calibrate.cu that measures the figure. The others are guesses
// and margins, set against the kernels of test/bench.
#pragma once

// Cycles of the instruction issue.
#define INSTRUCTION_CYCLES 0.27 // [integer]
#define SELECT_CYCLES 0.55      // [select]
#define DIVISION_CYCLES 6.0     // [division]
#define CALL_CYCLES 20.0        // A function whose body isn't weighed.

// Cycles of the memory pipeline, for each word.
#define SHARED_CYCLES 1.0       // [shared]
#define GLOBAL_CYCLES 4.0       // Halfway between [shared], as for a hit in L1, and [global].
#define LOCAL_READ_CYCLES 1.0   // [local-read]
#define LOCAL_ROW_CYCLES 0.3    // [local-read-row]: for each word that some lane of the warp reads.
#define LOCAL_SECTOR_CYCLES 3.0 // [local-write-sector]: a store writes through to L2.

// Cycles for which a warp waits.
#define INSTRUCTION_LATENCY 5.0 // [integer-latency]
#define SHARED_LATENCY 29.0     // [shared-latency]
#define LOCAL_LATENCY 34.0      // [local-latency]
#define GLOBAL_LATENCY 320.0    // [global-latency]
#define OVERLAPPED_SHARE 0.1    // Of that, for a load that follows another in its block.

// The warps that it takes to hide the waiting, across the benchmark's kernels.
#define LEAST_HIDING_WARPS 10.0
#define USUAL_HIDING_WARPS 20.0
#define MOST_HIDING_WARPS 30.0
#define TURN_SHARE 0.7 // Of the warps in their turn; the rest await the slowest.

// The L1 cache.
#define LEAST_CACHE_BYTES (28 * 1024) // What is left when shared memory takes all it can.
#define CARVE_STEP_BYTES (32 * 1024)  // Shared memory takes its share in such steps.
#define LOCAL_MISS_FACTOR 0.8         // What misses add to the cycles of local memory.
#define THRASHING_BYTES 256      // For each thread: with all warps resident, more than L2 holds.
#define THRASHING_FACTOR 2.0     // On accesses that spread over such an array.
#define GATHER_CACHE_SHARE 0.35  // Of the whole store; below it, gathers start to miss,
#define GATHER_MISS_CYCLES 100.0 // at this price.
#define GATHER_SPAN_BYTES (64 * 1024) // Beyond what is always left: a table that needs all that.

// Guesses at what can't be known.
#define UNKNOWN_TRIPS 32.0
#define LONG_TRIPS 256.0  // A slab must not lose if those loops run so long, and dwarf all else.
#define RAGGED_TRIPS 10.0 // Of an inner loop that ends on data.
#define SHARE_OF_MAX_TRIPS 0.6
#define RAGGED_SHARE 0.6       // Of the lanes, in a loop that they leave at different times.
#define LEAST_LANE_SHARE 0.125 // However many branches have divided them.
#define COUNTER_SPREAD 6.0     // Distinct values in a warp of an index that counts up and down.
#define MERGE_SHARE (1.0 / 16) // Moves at each step of a shift, by the square of the words.
#define HOPEFUL_RISE_SHARE 0.5 // Of a rise in the live words, in registers, if ptxas will be asked.
#define PESSIMISTIC_LOCAL_SHARE                                                                    \
  0.8 // Of the cost of local memory, where lanes agree more than we think.
#define PESSIMISTIC_ISSUE_FACTOR 1.25 // Where the mix of instructions leaves pipelines idle.
#define PESSIMISTIC_SPREAD_SHARE 0.4  // Of what a read costs for its spread, as in a search.
#define PESSIMISTIC_MIXED_SHARE 0.5 // Of what the first group saves, as its block awaits the rest.
#define STREAMED_GATHER_SHARE 0.1   // An array in local memory whose index is the same in a warp.
#define SURE_ODDS 0.55              // An access that is reached less often in its loop may be rare,
#define PESSIMISTIC_CONDITIONAL_SHARE 0.4 // and then cost only this share.

// Margins, as ratios of estimated times.
#define COLD_SHARE 0.02        // An array that costs less of its kernel's time is left alone.
#define COLD_TOTAL_SHARE 0.05  // Beyond this, such arrays together are not called cold.
#define GUESSED_SHARE 0.5      // Of the cycles of local memory; beyond it, a slab must leave warps.
#define SELECT_MARGIN 1.02     // For an indexed array to go to registers.
#define LIFTING_MARGIN 1.05    // For a kernel from PTX to be replaced, if it keeps a frame.
#define SLAB_MARGIN 1.12       // For a slab to beat local memory.
#define UNROLLED_MARGIN 1.25   // For a slab to beat unrolling, which also folds the code around it.
#define CLEAR_GAIN 1.4         // For a block that takes no turns to have the lower floor.
#define EXCUSING_GAIN 2.5      // For a plan that loses a little in some launches.
#define OCCUPANCY_EXPONENT 0.5 // The gain that makes up for lost warps, by their ratio.
#define UNROLLED_EXPONENT 0.2  // The same for unrolling alone, whose gain is surer.
#define LATENCY_MARGIN 1.5     // For selects that make a warp wait longer.
#define HOT_SELECT_SHARE 0.1   // Of the issue; beyond it, a larger array must gain more:
#define SELECT_MARGIN_PER_WORD 0.03
#define HOT_LEFTOVER_SHARE 0.25 // The same share, for the selects that unrolling leaves.
#define TURN_PENALTY 1.02       // For the barriers.
#define FALLBACK_PENALTY 1.02   // For the code of a second body,
#define FRAME_PENALTY 1.15      // and for a stack frame that only that body needs.

// The least gain that a slab must promise, on pessimistic guesses.
#define BLOCK_FLOOR 0.97      // At any size of block.
#define SURE_GAIN 1.25        // On a slab that serves no block of 256, without an excusing gain.
#define FALLBACK_FLOOR 0.9    // For a second body above that, and for turns in a small grid.
#define UNDER_BOUND_FLOOR 0.6 // From 128 threads up to the kernel's stated bound.
