// Schedules the threads of a block at random, and completes their barriers, votes and shuffles.
// As on sm_70 and later, a thread that has exited holds up none of these.
#include "thread.h"

enum { WARP_SIZE = 32, BARRIER_COUNT = 16 };

typedef struct {
  Thread *threads;
  size_t *ready;
  size_t count, ready_count, live;
  size_t arrived[BARRIER_COUNT];
  Memory *memory;
} Block;

static void wake(Block *block, size_t index, Cell result) {
  *block->threads[index].result = result;
  block->threads[index].waits_at = NULL;
  block->ready[block->ready_count++] = index;
}

static bool waits_in(const Thread *thread, Opcode code, Bits first_operand) {
  return thread->waits_at && thread->waits_at->code == code && thread->a.bits == first_operand;
}

static void release_barrier(Block *block, unsigned barrier) {
  Cell votes = {0, false};
  const Op *warp_at = NULL;
  for (size_t i = 0; i < block->count; i++) {
    const Thread *thread = &block->threads[i];
    warp_at = i % WARP_SIZE ? warp_at : NULL;
    if (!waits_in(thread, OP_BARRIER, barrier))
      continue;
    if (warp_at && warp_at != thread->waits_at &&
        (warp_at->flags | thread->waits_at->flags) & FLAG_ALIGNED)
      fail("warp %zu is split between an aligned barrier and another", i / WARP_SIZE);
    warp_at = thread->waits_at;
    votes = (Cell){votes.bits + thread->c.bits, votes.poison || thread->c.poison};
  }
  for (size_t i = 0; i < block->count; i++)
    if (waits_in(&block->threads[i], OP_BARRIER, barrier))
      wake(block, i, votes);
  block->arrived[barrier] = 0;
}

// Completes the vote or shuffle that a thread waits at, if the lanes of its mask are all there.
static void try_warp_operation(Block *block, size_t index) {
  size_t first = index - index % WARP_SIZE;
  const Thread *warp = block->threads + first;
  Opcode code = block->threads[index].waits_at->code;
  uint32_t mask = block->threads[index].a.bits, present = 0;
  Cell votes = {0, false};
  if (!(mask >> (index - first) & 1))
    fail("thread %zu is not in its own mask", index);
  for (size_t lane = 0; lane < WARP_SIZE && first + lane < block->count; lane++) {
    if (!(mask >> lane & 1) || !warp[lane].frame)
      continue;
    if (!waits_in(&warp[lane], code, mask))
      return;
    present |= 1U << lane;
    votes = (Cell){votes.bits | warp[lane].b.bits << lane, votes.poison || warp[lane].b.poison};
  }
  for (size_t lane = 0; lane < WARP_SIZE; lane++) {
    if (!(present >> lane & 1))
      continue;
    unsigned source = warp[lane].c.bits % WARP_SIZE;
    Cell junk = {(uint32_t)next_random(&block->memory->junk), false};
    Cell shuffled = present >> source & 1 ? warp[source].b : junk;
    shuffled.poison |= warp[lane].c.poison;
    wake(block, first + lane, code == OP_VOTE ? votes : shuffled);
  }
}

static void arrive(Block *block, size_t index) {
  const Thread *thread = &block->threads[index];
  if (thread->a.poison)
    fail("the barrier or mask is poison");
  if (thread->waits_at->code != OP_BARRIER) {
    try_warp_operation(block, index);
    return;
  }
  if (thread->a.bits >= BARRIER_COUNT)
    fail("there is no barrier %u", (unsigned)thread->a.bits);
  size_t arrived = ++block->arrived[thread->a.bits];
  if (arrived == block->live || arrived == thread->b.bits)
    release_barrier(block, thread->a.bits);
}

static void retire(Block *block, size_t index) {
  block->live--;
  for (unsigned barrier = 0; barrier < BARRIER_COUNT; barrier++)
    if (block->live && block->arrived[barrier] == block->live)
      release_barrier(block, barrier);
  size_t first = index - index % WARP_SIZE;
  for (size_t i = first; i < first + WARP_SIZE && i < block->count; i++)
    if (block->threads[i].waits_at && block->threads[i].waits_at->code != OP_BARRIER)
      try_warp_operation(block, i);
}

void run_block(Thread *threads, size_t count, Program *program, uint64_t *fuel) {
  Block block = {threads, arena_raw(count * sizeof(size_t)), count, count,
                 count,   .memory = &program->memory};
  for (size_t i = 0; i < count; i++)
    block.ready[i] = i;
  while (block.ready_count) {
    size_t *pick = &block.ready[next_random(&program->memory.junk) % block.ready_count];
    size_t index = *pick;
    run_thread(&threads[index], program, fuel);
    if (threads[index].frame && !threads[index].waits_at)
      continue;
    *pick = block.ready[--block.ready_count];
    if (threads[index].frame)
      arrive(&block, index);
    else
      retire(&block, index);
  }
  for (size_t i = 0; i < count; i++)
    if (threads[i].waits_at) {
      failure.instruction = threads[i].waits_at->source;
      fail("deadlock: thread %zu waits for ever", i);
    }
}
