// The device's memory. Each space is a window of the generic address space, so a shared pointer and
// its generic form differ in value, and objects lie far apart, so a stray access hits none.
#pragma once

#include "support.h"

__extension__ typedef unsigned __int128 Bits;
__extension__ typedef __int128 SignedBits;

// One scalar. Undefined values are junk that differs from run to run; only poison is tracked.
typedef struct {
  Bits bits;
  bool poison;
} Cell;

static inline Bits truncated(Bits bits, unsigned width) {
  return bits << (128 - width) >> (128 - width);
}

static inline SignedBits sign_extended(Bits bits, unsigned width) {
  return (SignedBits)(bits << (128 - width)) >> (128 - width);
}

// NVPTX's address spaces. Code is the runner's own window for the addresses of functions.
typedef enum {
  SPACE_GENERIC = 0,
  SPACE_GLOBAL = 1,
  SPACE_CODE = 2,
  SPACE_SHARED = 3,
  SPACE_CONSTANT = 4,
  SPACE_LOCAL = 5,
  SPACE_COUNT,
  SPACE_PARAMETER = 101,
} Space;

typedef struct {
  const char *name;
  uint8_t *bytes, *poison;
  size_t size, capacity;
  uint64_t address; // generic
  bool read_only, dead;
} Object;

typedef struct {
  Object *objects;
  size_t count, reusable;
} Window;

typedef struct {
  Window windows[SPACE_COUNT]; // the local one is the running thread's
  uint64_t junk;
} Memory;

// Adds an object full of junk, at an address no more aligned than it asks for.
Object *new_object(Memory *memory, Space space, const char *name, size_t size, size_t alignment);
void fill_with_junk(Memory *memory, Object *object);

uint64_t window_base(Space space);
uint64_t to_generic(Space space, uint64_t address);
uint64_t from_generic(Space space, uint64_t address);
Space space_of(uint64_t generic);

// The object that a generic address is in or near, or null.
Object *object_near(const Memory *memory, uint64_t generic);

typedef struct {
  Cell address;
  Space space;
  uint64_t size, alignment;
} Access;

// Each of these fails on an access that LLVM or the device leaves undefined.
Cell load_cell(const Memory *memory, const Access *from, unsigned width);
void store_cell(Memory *memory, const Access *to, Cell value);
void copy_bytes(Memory *memory, const Access *to, const Access *from, bool may_overlap);
void set_bytes(Memory *memory, const Access *to, Cell byte);
