#include "kernel/liveness.h"
#include "parking/parking.h"
#include "support/ir.h"

// ptxas reorders each block, so points a few words under the goal may be its peaks.
enum { SLACK_WORDS = 4 };

// Of points, which are the function's instructions, numbered from the end of each block.
typedef struct {
  int begin, end;
} Stretch;

typedef struct {
  LLVMValueRef value;
  int words;
  VECTOR(Stretch) stretches;
  LLVMBasicBlockRef open_in; // The block of its last stretch.
  bool crosses_blocks;
  double accesses; // To the lot, by their blocks' frequencies; 0 if it can't be parked.
} Range;

typedef struct {
  Pass *pass;
  const Liveness *liveness;
  VECTOR(Range *) ranges;
  Map by_value;
  int points;
  int *live_words; // At each point.
} Chart;

// It is live from here back to the block's start, unless its definition comes first.
static void open_stretch(Chart *chart, LLVMValueRef value, LLVMBasicBlockRef block, int end) {
  Arena *arena = chart->pass->arena;
  if (!held_words(chart->liveness, value))
    return;
  Range *range = map_get(&chart->by_value, value);
  if (!range) {
    range = NEW(arena, Range, 1);
    *range = (Range){.value = value, .words = held_words(chart->liveness, value)};
    map_put(arena, &chart->by_value, value, range);
    PUSH(arena, &chart->ranges, range);
  }
  if (range->open_in == block)
    return;
  range->crosses_blocks = range->open_in;
  range->open_in = block;
  Stretch *last = range->stretches.count ? &range->stretches.at[range->stretches.count - 1] : NULL;
  if (last && last->end == chart->points)
    last->end = end;
  else
    PUSH(arena, &range->stretches, {chart->points, end});
}

static void chart_block(Chart *chart, LLVMBasicBlockRef block) {
  int end = chart->points;
  FOR_EACH_IN_BLOCK (instruction, block)
    end += !LLVMIsAPHINode(instruction);
  FOR_EACH (value, *live_out(chart->liveness, block))
    open_stretch(chart, *value, block, end);
  for (LLVMValueRef user = LLVMGetLastInstruction(block); chart->points < end;
       user = LLVMGetPreviousInstruction(user)) {
    chart->points++;
    Range *own = map_get(&chart->by_value, user);
    if (own && own->open_in == block)
      own->stretches.at[own->stretches.count - 1].end = chart->points;
    for (int i = 0; i < LLVMGetNumOperands(user); i++)
      open_stretch(chart, holder_of(LLVMGetOperand(user, i)), block, end);
  }
}

static void count_live(const Chart *chart, const Range *range, int times) {
  FOR_EACH (stretch, range->stretches)
    for (int point = stretch->begin; point < stretch->end; point++)
      chart->live_words[point] += times * range->words;
}

static bool lives_long(const Range *range) {
  return range->crosses_blocks ||
         range->stretches.at->end - range->stretches.at->begin > CLUSTER_INSTRUCTIONS;
}

static double count_accesses(Pass *pass, LLVMValueRef value) {
  double count = bridge_block_frequency(pass->analyses, LLVMGetInstructionParent(value));
  FOR_EACH_USE (use, value)
    count += bridge_block_frequency(pass->analyses, LLVMGetInstructionParent(LLVMGetUser(use)));
  return count;
}

static Chart chart_function(Pass *pass, LLVMValueRef function) {
  Chart chart = {.pass = pass, .liveness = find_liveness(pass, function)};
  Blocks order = blocks_in_order(pass, function);
  FOR_EACH (block, order)
    chart_block(&chart, *block);
  chart.live_words = NEW(pass->arena, int, chart.points);
  Map parkable = find_parkable(pass, function);
  FOR_EACH (range, chart.ranges) {
    count_live(&chart, *range, 1);
    if (lives_long(*range) && map_get(&parkable, (*range)->value))
      (*range)->accesses = count_accesses(pass, (*range)->value);
  }
  return chart;
}

// `sums` has room for a running sum of each point's excess over what `room` more words can reach.
static Range *find_best(const Chart *chart, int room, double *sums) {
  int peak = 0;
  for (int point = 0; point < chart->points; point++)
    peak = MAX(peak, chart->live_words[point]);
  for (int point = 0; point < chart->points; point++) {
    double excess = MAX(0, chart->live_words[point] - (peak - room - SLACK_WORDS));
    sums[point + 1] = sums[point] + excess * excess;
  }
  Range *best = NULL;
  double best_worth = 0;
  FOR_EACH (range, chart->ranges) {
    if (!(*range)->accesses || (*range)->words > room)
      continue;
    double worth = 0;
    FOR_EACH (stretch, (*range)->stretches)
      worth += (sums[stretch->end] - sums[stretch->begin]) / (*range)->accesses;
    if (worth > best_worth) {
      best = *range;
      best_worth = worth;
    }
  }
  return best;
}

Values choose_parked(Pass *pass, LLVMValueRef function, int bytes) {
  bridge_invalidate(pass->analyses, function);
  Chart chart = chart_function(pass, function);
  double *sums = NEW(pass->arena, double, chart.points + 1);
  Values chosen = {0};
  Range *best = NULL;
  for (int room = bytes / 4; (best = find_best(&chart, room, sums)); room -= best->words) {
    best->accesses = 0;
    count_live(&chart, best, -1);
    PUSH(pass->arena, &chosen, best->value);
  }
  return chosen;
}
