// Memory, failure and randomness for the runner. Everything that a run allocates comes from one
// arena, so a failure can jump straight out of it.
#pragma once

#include <llvm-c/Core.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

void *arena_raw(size_t bytes);
void *arena_zeroed(size_t bytes);
size_t arena_mark(void);
void arena_release(size_t mark);

// Returns `items`, or a larger copy, with room for one more after the first `count`.
void *grown(void *items, size_t count, size_t item_bytes);
#define APPEND(items, count, ...)                                                                  \
  ((items) = grown(items, count, sizeof *(items)), (items)[count] = (__VA_ARGS__), (count)++)

typedef struct {
  struct MapEntry *entries;
  size_t count, capacity;
} Map;

// The value for a key, added as zero if it is new. Adding a key moves the other values.
size_t *map_at(Map *map, const void *key);

typedef struct {
  jmp_buf exit;
  char message[512];
  LLVMValueRef instruction; // being decoded or executed, if any
} Failure;

extern Failure failure;
__attribute__((format(printf, 1, 2))) _Noreturn void fail(const char *format, ...);

uint64_t next_random(uint64_t *state);
void fill_random(uint64_t *state, void *bytes, size_t size);

const char *name_of(LLVMValueRef value);
