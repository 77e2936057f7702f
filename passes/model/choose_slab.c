// A static slab has one size for every launch. Made for a large block, it leaves a multiprocessor
// few warps when blocks are small; made for a small one, a larger block must take turns on it or
// do without. So each shape is priced at every block size, and must lose at none.
#include "model/bodies.h"
#include "model/choose.h"
#include "model/constants.h"
#include "plan/slab.h"

#include <math.h>
#include <stdlib.h>

enum { COMMON_THREADS = 256 };

static const Reason no_room = {
    "no-room", "a slice for each thread would not fit the shared memory that is left",
    "make it smaller, use narrower elements, or state smaller __launch_bounds__"};
static const Reason no_budget = {"no-room",
                                 "a slice for each thread would not fit the option shared-budget",
                                 "raise the option, if the kernel's launches have the room"};
static const Reason occupancy_at_bound = {
    "occupancy", "a slice of shared memory would cost more in occupancy than it saves",
    "ask for the slice with ONCHIP_SHARED"};
static const Reason occupancy = {
    "occupancy",
    "at some block size, a slice of shared memory would cost more in occupancy than it saves",
    "state __launch_bounds__, or ask for the slice with ONCHIP_SHARED"};

typedef struct {
  Pass *pass;
  const Unit *unit;
  VECTOR(Candidate *) ranked;
  Slices slices;          // By rank.
  Bodies usual, long_run; // Before any slice.
} Search;

typedef struct {
  Slab slab;
  uint64_t taken; // A bit for each rank.
  int requests_met;
  double gain;
  Choice fallbacks[MAX_SLICES];
} Attempt;

static double saving_per_byte(const Candidate *candidate) {
  Cost saved = add_cost(candidate->costs[candidate->choice], candidate->costs[CHOICE_SLICE], -1);
  return (saved.issue + saved.memory) / (double)part_bytes(candidate->part);
}

static int compare_ranks(const void *left, const void *right) {
  const Candidate *a = *(Candidate *const *)left;
  const Candidate *b = *(Candidate *const *)right;
  if ((a->want == WANT_SHARED) != (b->want == WANT_SHARED))
    return a->want == WANT_SHARED ? -1 : 1;
  if (saving_per_byte(a) != saving_per_byte(b))
    return saving_per_byte(a) > saving_per_byte(b) ? -1 : 1;
  return (a > b) - (a < b);
}

static void rank_candidates(Search *search) {
  FOR_EACH (candidate, search->usual.appraisal->candidates)
    if (candidate->is_open[CHOICE_SLICE] &&
        (candidate->want == WANT_SHARED ||
         (candidate->want == WANT_AUTO && saving_per_byte(candidate) > 0)))
      PUSH(search->pass->arena, &search->ranked, candidate);
  if (search->ranked.count)
    qsort((void *)search->ranked.at, search->ranked.count, sizeof *search->ranked.at,
          compare_ranks);
  search->ranked.count = MIN(search->ranked.count, MAX_SLICES);
}

// With a handful of warps, a kernel takes as long as its chains of loads, which the model hardly
// knows. A saving covers that only if few of its cycles are `unsure`.
static bool starves(const Bodies *bodies, int threads, double unsure) {
  const Unit *unit = bodies->appraisal->unit;
  int warps = running_warps(unit, bodies->on_slab, threads);
  return warps < LEAST_HIDING_WARPS && 2 * warps < running_warps(unit, bodies->local, threads) &&
         unsure > GUESSED_SHARE * bodies->local.local_cycles;
}

static bool loses_nowhere(const Slab *slab, const Bodies *bodies) {
  const Unit *unit = bodies->appraisal->unit;
  int largest = largest_threads(unit);
  int smallest = unit->stated_threads ? COMMON_THREADS / 2 : WARP_THREADS;
  for (int size = smallest; size == smallest || size < 2 * largest; size *= 2) {
    int threads = unit->is_exact ? largest : MIN(size, largest);
    bool is_rare = threads > slab->served && threads > COMMON_THREADS;
    double likely = gain_at(slab, bodies, threads, GUESSES_LIKELY);
    bool is_clear = threads <= slab->threads && likely >= CLEAR_GAIN;
    double floor = threads < unit->stated_threads ? UNDER_BOUND_FLOOR
                   : is_rare || is_clear          ? FALLBACK_FLOOR
                                                  : BLOCK_FLOOR;
    double gain = gain_at(slab, bodies, threads, GUESSES_PESSIMISTIC);

    if (gain < floor || (threads <= slab->served && threads >= unit->stated_threads &&
                         starves(bodies, threads, bodies->local.cost.guessed)))
      return false;
  }
  return true;
}

// Common blocks that run the second body gain little and may lose to the smaller cache, which only
// a large or a sure gain on the slab excuses.
static bool is_worth_second_body(const Slab *slab, const Bodies *bodies) {
  if (slab->served >= MIN(COMMON_THREADS, block_bound(bodies->appraisal->unit)) ||
      gain_at(slab, bodies, slab->served, GUESSES_LIKELY) >= EXCUSING_GAIN)
    return true;
  for (int threads = WARP_THREADS; threads <= slab->served; threads *= 2)
    if (gain_at(slab, bodies, threads, GUESSES_PESSIMISTIC) < SURE_GAIN)
      return false;
  return true;
}

// The geometric mean over the block sizes that the kernel may get, by how common they are.
static double mean_gain(const Slab *slab, const Bodies *bodies) {
  static const double shares[] = {0.02, 0.08, 0.42, 0.44, 0.03, 0.01};
  const Unit *unit = bodies->appraisal->unit;
  if (unit->stated_threads)
    return gain_at(slab, bodies, unit->stated_threads, GUESSES_LIKELY);
  double gain = 1;
  for (size_t i = 0; i < COUNT_OF(shares); i++)
    gain *=
        pow(gain_at(slab, bodies, MIN(WARP_THREADS << i, largest_threads(unit)), GUESSES_LIKELY),
            shares[i]);
  return gain;
}

// In registers, an array leaves the second body no frame. It need only be no slower there than in
// local memory, but both bodies get the registers that the hungrier one needs.
static Choice fallback_choice(const Candidate *candidate, const Bodies *bodies) {
  const Unit *unit = bodies->appraisal->unit;
  Workload local = move_load(bodies->fallback, candidate, candidate->choice, CHOICE_LOCAL);
  double best_time =
      time_at(unit, local, largest_threads(unit), GUESSES_PESSIMISTIC) /
      (candidate->choice == CHOICE_LOCAL && !candidate->is_promoted ? SLAB_MARGIN
                                                                    : 1 / SELECT_MARGIN);
  Choice best = CHOICE_LOCAL;
  for (Choice choice = CHOICE_SELECTS; choice <= CHOICE_PACKED; choice++) {
    Workload moved = move_load(local, candidate, CHOICE_LOCAL, choice);
    double time = time_at(unit, moved, largest_threads(unit), GUESSES_PESSIMISTIC);
    if (candidate->is_open[choice] && has_spare_registers(unit->registers, moved.words) &&
        time <= best_time) {
      best = choice;
      best_time = time;
    }
  }
  return best;
}

// The fewest blocks on each multiprocessor with which taking turns beats local memory in that grid.
static int least_blocks(const Slab *slab, Bodies bodies) {
  const Unit *unit = bodies.appraisal->unit;
  int least = 0;
  for (int threads = 2 * slab->threads; threads < 2 * slab->served; threads *= 2) {
    int size = MIN(threads, slab->served);
    int resident = unit->target->max_warps * WARP_THREADS / size;
    for (int blocks = MAX(least, 1); blocks <= resident; blocks++) {
      bodies.on_slab.most_blocks = bodies.local.most_blocks = blocks;
      if (gain_at(slab, &bodies, size, GUESSES_PESSIMISTIC) >= FALLBACK_FLOOR &&
          !starves(&bodies, size, bodies.local.cost.uncounted))
        break;
      least = MIN(blocks + 1, unit->target->max_blocks);
    }
  }
  return least;
}

// With most indices constant, registers let LLVM remove work that the model has counted. So does
// ptxas where it promotes an array, with predicated moves that cost less than our selects.
static bool folds_in_registers(const Candidate *candidate) {
  size_t indexed = 0;
  FOR_EACH (access, candidate->part->accesses)
    indexed += is_indexed(*access);
  return candidate->choice == CHOICE_UNROLLED || candidate->is_promoted ||
         (candidate->choice == CHOICE_SELECTS && 4 * indexed < candidate->part->accesses.count);
}

static double penalty_of(const Search *search, const Slab *slab, const Bodies *bodies) {
  // What stays in local memory loses some of its cache, which tells where that is the hotter half.
  bool leaves_most = 2 * bodies->on_slab.local_cycles > search->usual.on_slab.local_cycles;
  bool keeps_frame =
      slab->has_fallback && bodies->fallback.local_bytes > bodies->on_slab.local_bytes;
  return (slab->threads < slab->served ? TURN_PENALTY : 1) *
         (slab->has_fallback ? FALLBACK_PENALTY : 1) *
         (keeps_frame && !bodies->on_slab.local_bytes ? FRAME_PENALTY : 1) *
         (leaves_most ? SLAB_MARGIN : 1);
}

// A second body serves small grids too, if it must. With a stated bound there is none.
static bool complete_shape(Slab *slab, Slab tried, const Bodies *bodies) {
  const Unit *unit = bodies->appraisal->unit;
  slab->least_blocks = least_blocks(&tried, *bodies);
  slab->has_fallback = tried.has_fallback || slab->least_blocks;
  // Arrays this large outgrow L2 as well, once the slab has taken some of L1 from them.
  bool thrashes = bodies->fallback.local_bytes >= THRASHING_BYTES &&
                  bodies->fallback.cost.doubtful < bodies->fallback.local_cycles / 2;
  slab->fallback_threads = slab->has_fallback && slab->threads < slab->served && thrashes
                               ? MIN(MAX(slab->served, COMMON_THREADS), MAX_BLOCK_THREADS / 2)
                               : 0;
  return !(slab->has_fallback && unit->stated_threads) && !shape_fault(unit, *slab);
}

// Adds candidates by rank and keeps the best set on the way, since a first array may gain too
// little until the second has left local memory as well.
static void try_shape(Search *search, Slab slab, Attempt *best) {
  const Unit *unit = search->unit;
  if (shape_fault(unit, slab))
    return;
  Attempt attempt = {.slab = slab};
  Bodies bodies = search->usual;
  Bodies long_run = search->long_run;
  bodies.on_slab.slab_threads = long_run.on_slab.slab_threads = slab.threads;
  bool forgoes_folding = false;
  for (size_t rank = 0; rank < search->ranked.count; rank++) {
    Candidate *candidate = search->ranked.at[rank];
    int64_t end = lay_slice(&search->slices, rank, slab.threads);
    int64_t bytes = MAX(bodies.on_slab.slab_bytes, end);
    if (!has_room(unit, bytes)) {
      search->slices.at[rank].offset = -1;
      continue;
    }
    if (candidate->reason == &no_room || candidate->reason == &no_budget)
      candidate->reason = unit->stated_threads ? &occupancy_at_bound : &occupancy;
    bool is_requested = candidate->want == WANT_SHARED;
    attempt.taken |= UINT64_C(1) << rank;
    attempt.requests_met += is_requested;
    forgoes_folding |= folds_in_registers(candidate);
    Choice fallback = attempt.fallbacks[rank] =
        is_requested ? CHOICE_LOCAL : fallback_choice(candidate, &bodies);
    add_slice(&bodies, candidate, candidate->choice, fallback, (int)bytes);
    add_slice(&long_run,
              &long_run.appraisal->candidates.at[candidate - bodies.appraisal->candidates.at],
              candidate->choice, fallback, (int)bytes);
    if (!is_requested && !complete_shape(&attempt.slab, slab, &bodies))
      continue;
    attempt.gain = mean_gain(&slab, &bodies) / penalty_of(search, &attempt.slab, &bodies) /
                   (forgoes_folding ? UNROLLED_MARGIN : 1);
    bool is_better = attempt.requests_met > best->requests_met ||
                     (attempt.requests_met == best->requests_met && attempt.gain > best->gain);
    if (is_better &&
        (is_requested || (is_worth_second_body(&slab, &bodies) && loses_nowhere(&slab, &bodies) &&
                          loses_nowhere(&slab, &long_run))))
      *best = attempt;
  }
}

static void try_shapes(Search *search, Attempt *best) {
  const Unit *unit = search->unit;
  int most = block_bound(unit);
  try_shape(search, (Slab){.threads = most, .served = most}, best);
  for (int threads = MAX_BLOCK_THREADS / 2; threads >= WARP_THREADS; threads /= 2) {
    if (threads >= most)
      continue;
    try_shape(search, (Slab){.threads = threads, .served = most}, best);
    for (int served = threads; served < most && !unit->stated_threads; served *= 2)
      try_shape(search, (Slab){.threads = threads, .served = served, .has_fallback = true}, best);
  }
}

void choose_slab(Pass *pass, Appraisal *appraisal, int words, Plan *plan) {
  Search search = {
      .pass = pass, .unit = appraisal->unit, .usual = start_bodies(appraisal, appraisal, words)};
  rank_candidates(&search);
  if (!search.ranked.count)
    return;
  FOR_EACH (candidate, search.ranked) {
    PUSH(pass->arena, &search.slices,
         {.part = (*candidate)->part, .unit = (*candidate)->slice_unit});
    if (!(*candidate)->reason || (*candidate)->want == WANT_SHARED)
      (*candidate)->reason = pass->options.shared_budget &&
                                     (int)pass->options.shared_budget == appraisal->unit->slab_room
                                 ? &no_budget
                                 : &no_room;
  }
  compare_lifetimes(pass, appraisal->survey, &search.slices);
  Appraisal long_run = appraise_long_run(pass, appraisal);
  search.long_run = start_bodies(&long_run, appraisal, words);
  Attempt best = {.gain = MAX(SLAB_MARGIN, mean_gain(&(Slab){0}, &search.usual))};
  try_shapes(&search, &best);
  for (size_t rank = 0; rank < search.ranked.count; rank++)
    if (best.taken >> rank & 1) {
      Candidate *candidate = search.ranked.at[rank];
      Placement placement = placement_of(candidate->array, candidate->part, CHOICE_SLICE);
      placement.unit = candidate->slice_unit;
      placement.fallback = best.slab.has_fallback ? best.fallbacks[rank] : CHOICE_LOCAL;
      PUSH(pass->arena, &plan->placements, placement);
      candidate->choice = CHOICE_SLICE;
    }
  plan->slab = best.slab;
}
