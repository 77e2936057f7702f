#include "model/estimate.h"

#include "model/constants.h"

#include <math.h>

static Workload count_local(Workload load, const Candidate *candidate, int times) {
  load.local_cycles += times * candidate->costs[CHOICE_LOCAL].memory;
  load.local_bytes += times * part_bytes(candidate->part);
  return load;
}

Workload local_load(const Appraisal *appraisal) {
  Workload load = {.cost = appraisal->base, .words = appraisal->pressure};
  FOR_EACH (candidate, appraisal->candidates) {
    load.cost = add_cost(load.cost, candidate->costs[CHOICE_LOCAL], 1);
    load = count_local(load, candidate, 1);
  }
  return load;
}

Workload move_load(Workload load, const Candidate *candidate, Choice from, Choice to) {
  load.cost = add_cost(add_cost(load.cost, candidate->costs[from], -1), candidate->costs[to], 1);
  load.words += candidate->words[to] - candidate->words[from];
  return count_local(load, candidate, (to == CHOICE_LOCAL) - (from == CHOICE_LOCAL));
}

// Shared memory and the L1 cache are one store, which the driver divides to fit the resident
// blocks.
static double memory_cycles(const Unit *unit, Workload load, int blocks, int threads,
                            Guesses guesses) {
  double store = unit->target->shared_kilobytes * 1024.0 + LEAST_CACHE_BYTES;
  double shared = (double)round_up((int64_t)blocks * (unit->shared_bytes + load.slab_bytes + 1024),
                                   CARVE_STEP_BYTES);
  double cache = MAX(store - shared, LEAST_CACHE_BYTES);
  double footprint = (double)load.local_bytes * blocks * threads;
  double cycles = guesses == GUESSES_LIKELY
                      ? load.local_cycles
                      : PESSIMISTIC_LOCAL_SHARE * (load.local_cycles - load.cost.doubtful);
  double local = cycles * (1 + LOCAL_MISS_FACTOR * (footprint > cache ? 1 - cache / footprint : 0));
  double gather_misses = MAX(0, 1 - cache / (GATHER_CACHE_SHARE * store));
  return load.cost.memory - load.local_cycles + local +
         load.cost.gathers * gather_misses * GATHER_MISS_CYCLES;
}

static int registers_of(const Unit *unit, Workload load) {
  return load.registers ? load.registers
                        : MIN(registers_for(unit->registers, load.words), unit->registers.most);
}

static int blocks_at(const Unit *unit, Workload load, int threads) {
  int blocks = resident_blocks(unit->target, threads, registers_of(unit, load),
                               unit->shared_bytes + load.slab_bytes);
  return load.most_blocks ? MIN(blocks, load.most_blocks) : blocks;
}

int running_warps(const Unit *unit, Workload load, int threads) {
  int running = load.slab_threads ? MIN(threads, load.slab_threads) : threads;
  return blocks_at(unit, load, threads) * (int)round_up(running, WARP_THREADS) / WARP_THREADS;
}

double time_at(const Unit *unit, Workload load, int threads, Guesses guesses) {
  int blocks = blocks_at(unit, load, threads);
  if (!blocks)
    return INFINITY;
  bool takes_turns = load.slab_threads && threads > load.slab_threads;
  double warps = running_warps(unit, load, threads) * (takes_turns ? TURN_SHARE : 1);
  load.cost.issue *= guesses == GUESSES_PESSIMISTIC ? PESSIMISTIC_ISSUE_FACTOR : 1;
  // Issue and memory overlap, but never fully.
  double busy = hypot(load.cost.issue, memory_cycles(unit, load, blocks, threads, guesses));
  // A sum of latencies misses what ptxas overlaps and what lanes wait for, so it only places a
  // kernel within the range of those that were measured.
  double bare = hypot(load.cost.issue, load.cost.memory - load.local_cycles);
  double least = guesses == GUESSES_PESSIMISTIC ? USUAL_HIDING_WARPS : LEAST_HIDING_WARPS;
  double most = guesses == GUESSES_PESSIMISTIC ? MOST_HIDING_WARPS : USUAL_HIDING_WARPS;
  double waiting = MIN(MAX(load.cost.latency, bare * least), bare * most);
  return cbrt(pow(busy, 3) + pow(waiting / warps, 3));
}

int usual_threads(const Unit *unit) {
  return unit->stated_threads ? unit->stated_threads : 128;
}

double usual_time(const Unit *unit, Workload load) {
  if (unit->stated_threads)
    return time_at(unit, load, unit->stated_threads, GUESSES_LIKELY);
  return sqrt(time_at(unit, load, 128, GUESSES_LIKELY) * time_at(unit, load, 256, GUESSES_LIKELY));
}

// A kernel that waits for global memory needs every warp, more than the model shows.
double gain_to_make_up(const Unit *unit, Workload before, Workload after, bool is_lenient) {
  int threads = usual_threads(unit);
  double lost =
      (double)running_warps(unit, before, threads) / MAX(running_warps(unit, after, threads), 1);
  return pow(MAX(lost, 1), is_lenient ? UNROLLED_EXPONENT : OCCUPANCY_EXPONENT);
}
