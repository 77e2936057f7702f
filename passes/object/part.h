// An object split by byte range, so that one run-time index holds only the bytes that it can reach.
#pragma once

#include "object/object.h"

typedef enum { PLACE_LOCAL, PLACE_REGISTERS, PLACE_PACKED, PLACE_SLICE, PLACE_COUNT } Place;

typedef struct {
  Object *object;
  int64_t begin, end;
  bool indexed;
  VECTOR(const Access *) accesses; // All that touch it. An indexed access touches only one part.
  Place place;
  int64_t unit_bytes; // Packed: an element. Slice: the bytes of a thread that lie together.
  unsigned unit_bits; // Packed: the bits that an element keeps.
  int64_t row_stride; // Slice: from one unit of a thread to its next.
  bool may_step;      // Slice: its addresses may become pointers that step through loops.
  int64_t ring_bytes; // Local: if not 0, offsets are taken modulo this power of two.
  LLVMValueRef base;  // Local or slice: where the rewrite keeps the part.
  Values words;       // Packed: the allocas that become its integers.
  struct Runs
      *runs; // Packed: the accesses that share a word, and the alloca that holds it for them.
  LLVMValueRef open_word;
  struct Cell *cells; // Registers: one for each byte.
} Part;

// The parts cover the object in order.
typedef struct {
  Object *object;
  VECTOR(Part) parts;
} Layout;

typedef VECTOR(Layout *) Layouts;

Layout *split_object(Pass *pass, Object *object);
// As a single part.
Layout *whole_object(Pass *pass, Object *object);
Part *part_at(const Layout *layout, int64_t offset);

static inline int64_t part_bytes(const Part *part) {
  return part->end - part->begin;
}

static inline int64_t stored_bytes(const Part *part) {
  return part->ring_bytes ? part->ring_bytes : part_bytes(part);
}

// How many of an access's bytes lie in the part.
static inline int64_t bytes_within(const Part *part, const Access *access) {
  return MIN(access->offsets.first + access->bytes, part->end) -
         MAX(access->offsets.first, part->begin);
}
