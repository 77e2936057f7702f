// One thread of a block, which can stop after any operation and go on later.
#pragma once

#include "program.h"

typedef struct Frame {
  const Function *function;
  const Op *next;
  Cell *cells;
  size_t capacity, first_object;
  struct Frame *caller, *callee; // the callee's frame is kept for the next call
} Frame;

typedef struct {
  Frame *frame; // null once the thread has exited
  Window locals;
  uint32_t special[SPECIAL_COUNT];

  // The barrier, vote or shuffle that the thread waits at, with its operands and its result.
  const Op *waits_at;
  Cell a, b, c, *result;
} Thread;

void start_thread(Thread *thread, const Program *program, const Cell *arguments);

// Runs until the thread exits, waits or gives way. Each jump takes one from `fuel`.
void run_thread(Thread *thread, Program *program, uint64_t *fuel);

// Runs a block of threads that have been started, until all have exited.
void run_block(Thread *threads, size_t count, Program *program, uint64_t *fuel);
