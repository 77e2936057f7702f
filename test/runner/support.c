#include "support.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

Failure failure;

void fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(failure.message, sizeof failure.message, format, arguments);
  va_end(arguments);
  longjmp(failure.exit, 1);
}

static const size_t ARENA_BYTES = (size_t)4 << 30;
static char *arena;
static size_t arena_used;

void *arena_raw(size_t bytes) {
  if (!arena)
    arena = mmap(NULL, ARENA_BYTES, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (arena == MAP_FAILED || bytes > ARENA_BYTES - arena_used)
    fail("the runner is out of memory");
  void *block = arena + arena_used;
  arena_used += (bytes + 31) & ~(size_t)31;
  return block;
}

void *arena_zeroed(size_t bytes) {
  return memset(arena_raw(bytes), 0, bytes);
}
size_t arena_mark(void) {
  return arena_used;
}
void arena_release(size_t mark) {
  arena_used = mark;
}

void *grown(void *items, size_t count, size_t item_bytes) {
  enum { FIRST_CAPACITY = 8 };
  if (!items)
    return arena_raw(FIRST_CAPACITY * item_bytes);
  bool full = count >= FIRST_CAPACITY && !(count & (count - 1));
  return full ? memcpy(arena_raw(2 * count * item_bytes), items, count * item_bytes) : items;
}

struct MapEntry {
  const void *key;
  size_t value;
};

static struct MapEntry *probe(const Map *map, const void *key) {
  size_t at = (uintptr_t)key * 0x9e3779b97f4a7c15U >> 32;
  for (;; at++) {
    struct MapEntry *entry = &map->entries[at & (map->capacity - 1)];
    if (!entry->key || entry->key == key)
      return entry;
  }
}

size_t *map_at(Map *map, const void *key) {
  if (2 * map->count >= map->capacity) {
    Map old = *map;
    map->capacity = old.capacity ? 4 * old.capacity : 256;
    map->entries = arena_zeroed(map->capacity * sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
      if (old.entries[i].key)
        *probe(map, old.entries[i].key) = old.entries[i];
  }
  struct MapEntry *entry = probe(map, key);
  map->count += !entry->key;
  entry->key = key;
  return &entry->value;
}

// SplitMix64.
uint64_t next_random(uint64_t *state) {
  uint64_t z = *state += 0x9e3779b97f4a7c15U;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
  z = (z ^ z >> 27) * 0x94d049bb133111ebU;
  return z ^ z >> 31;
}

void fill_random(uint64_t *state, void *bytes, size_t size) {
  uint64_t word;
  char *at = bytes;
  for (; size >= sizeof word; size -= sizeof word, at += sizeof word) {
    word = next_random(state);
    memcpy(at, &word, sizeof word);
  }
  word = next_random(state);
  memcpy(at, &word, size);
}

const char *name_of(LLVMValueRef value) {
  size_t length;
  const char *name = LLVMGetValueName2(value, &length);
  return length ? name : "(unnamed)";
}
