#include "memory.h"

#include <inttypes.h>
#include <string.h>

enum { SLOT_BITS = 20, MAX_OBJECT_BYTES = 1 << (SLOT_BITS - 1), MAX_OBJECTS = 2047 };

uint64_t window_base(Space space) {
  return (uint64_t)space << 40 | 1U << 30;
}

static bool holds_offsets(Space space) {
  return space >= SPACE_SHARED && space <= SPACE_LOCAL;
}

// As on the device, an offset has 32 bits, so another space's pointer doesn't survive a round trip.
uint64_t to_generic(Space space, uint64_t address) {
  return holds_offsets(space) ? window_base(space) + (int32_t)address : address;
}

uint64_t from_generic(Space space, uint64_t address) {
  return holds_offsets(space) ? (uint64_t)(int32_t)(address - window_base(space)) : address;
}

Space space_of(uint64_t generic) {
  return generic >> 40 < SPACE_COUNT ? (Space)(generic >> 40) : SPACE_GENERIC;
}

void fill_with_junk(Memory *memory, Object *object) {
  fill_random(&memory->junk, object->bytes, object->size);
  memset(object->poison, 0, object->size);
}

Object *new_object(Memory *memory, Space space, const char *name, size_t size, size_t alignment) {
  Window *window = &memory->windows[space];
  if (size + alignment >= MAX_OBJECT_BYTES || window->count == MAX_OBJECTS)
    fail("unsupported: %s is too large, or one object too many", name);
  if (window->count == window->reusable)
    APPEND(window->objects, window->reusable, (Object){0});
  size_t slot = window->count++;
  Object *object = &window->objects[slot];
  if (!object->bytes || object->capacity < size) {
    object->bytes = arena_raw(2 * size);
    object->capacity = size;
  }
  object->name = name;
  object->poison = object->bytes + size;
  object->size = size;
  object->read_only = object->dead = false;
  // Shared offset 0 is a real address, which a test for null must not mistake.
  bool at_zero = space == SPACE_SHARED && slot == 0;
  object->address = window_base(space) + (slot << SLOT_BITS) + (at_zero ? 0 : alignment);
  fill_with_junk(memory, object);
  return object;
}

Object *object_near(const Memory *memory, uint64_t generic) {
  Space space = space_of(generic);
  uint64_t slot = (generic - window_base(space) + MAX_OBJECT_BYTES) >> SLOT_BITS;
  return slot < memory->windows[space].count ? &memory->windows[space].objects[slot] : NULL;
}

static Object *checked(const Memory *memory, const Access *access, bool writes, size_t *offset) {
  const char *kind = writes ? "store" : "load";
  if (access->address.poison)
    fail("%s at a poison address", kind);
  uint64_t address = (uint64_t)access->address.bits;
  uint64_t generic = to_generic(access->space, address);
  Object *object = object_near(memory, generic);
  bool any_space = access->space == SPACE_GENERIC || access->space == SPACE_PARAMETER;
  if (!object || (!any_space && space_of(generic) != access->space))
    fail("%s at 0x%" PRIx64 ", which is no object of address space %d", kind, address,
         access->space);
  *offset = generic - object->address;
  if (*offset > object->size || access->size > object->size - *offset)
    fail("%s of %" PRIu64 " bytes out of range, at offset %td of %s (%zu bytes)", kind,
         access->size, (ptrdiff_t)*offset, object->name, object->size);
  if (access->alignment && generic & (access->alignment - 1))
    fail("%s at offset %zu of %s is not aligned to %" PRIu64, kind, *offset, object->name,
         access->alignment);
  if (writes && (object->read_only || object->dead))
    fail("store to %s, which is %s", object->name, object->dead ? "out of scope" : "constant");
  return object;
}

// A fixed size lets the compiler inline the commonest copy.
static void copy_scalar(void *to, const void *from, size_t size) {
  if (size == 4)
    memcpy(to, from, 4);
  else
    memcpy(to, from, size);
}

Cell load_cell(const Memory *memory, const Access *from, unsigned width) {
  size_t offset;
  const Object *object = checked(memory, from, false, &offset);
  if (from->size == 4 && width == 32) {
    uint32_t word, poison;
    memcpy(&word, object->bytes + offset, 4);
    memcpy(&poison, object->poison + offset, 4);
    return (Cell){word, poison || object->dead};
  }
  Bits bits = 0, poison = 0;
  memcpy(&bits, object->bytes + offset, from->size);
  memcpy(&poison, object->poison + offset, from->size);
  return (Cell){truncated(bits, width), poison || object->dead};
}

void store_cell(Memory *memory, const Access *to, Cell value) {
  size_t offset;
  Object *object = checked(memory, to, true, &offset);
  Bits poison = value.poison ? ~(Bits)0 : 0;
  copy_scalar(object->bytes + offset, &value.bits, to->size);
  copy_scalar(object->poison + offset, &poison, to->size);
}

void copy_bytes(Memory *memory, const Access *to, const Access *from, bool may_overlap) {
  if (!to->size)
    return;
  size_t to_offset, from_offset;
  const Object *source = checked(memory, from, false, &from_offset);
  Object *target = checked(memory, to, true, &to_offset);
  if (!may_overlap && source == target && to_offset != from_offset &&
      to_offset < from_offset + to->size && from_offset < to_offset + to->size)
    fail("memcpy between overlapping parts of %s", source->name);
  memmove(target->bytes + to_offset, source->bytes + from_offset, to->size);
  memmove(target->poison + to_offset, source->poison + from_offset, to->size);
  if (source->dead)
    memset(target->poison + to_offset, 1, to->size);
}

void set_bytes(Memory *memory, const Access *to, Cell byte) {
  if (!to->size)
    return;
  size_t offset;
  Object *object = checked(memory, to, true, &offset);
  memset(object->bytes + offset, (uint8_t)byte.bits, to->size);
  memset(object->poison + offset, byte.poison, to->size);
}
