// If no access ever lies as much as the window behind a byte that was written before it, then two
// bytes that share a place in the ring are never both needed.
#include "object/window.h"

#include "object/address.h"
#include "support/ir.h"

// Every write is compared with every access.
enum { MAX_ACCESSES = 128, MAX_BYTES = 1 << 24 };

// The loop in each iteration of which the object's life starts anew, or null.
static LoopRef scope_of(Pass *pass, const Part *part) {
  FOR_EACH (marker, part->object->markers) {
    LoopRef loop = bridge_loop_of(pass->analyses, LLVMGetInstructionParent(*marker));
    bool covers = loop && calls_intrinsic(*marker, "llvm.lifetime.start") &&
                  marks_whole_object(part->object, *marker);
    FOR_EACH (access, part->accesses)
      covers = covers && bridge_dominates(pass->analyses, *marker, (*access)->instruction) &&
               bridge_loop_contains(loop, LLVMGetInstructionParent((*access)->instruction));
    if (covers)
      return loop;
  }
  return NULL;
}

static PointerUse pointer_of(const Access *access) {
  return (PointerUse){access->instruction, access->operand};
}

// From the rearmost byte of `later` to the foremost that `write` may have reached by then.
static int64_t span_of(Pass *pass, const Part *part, const Access *write, const Access *later,
                       LoopRef scope, int direction) {
  const Access *upper = direction > 0 ? write : later;
  const Access *lower = direction > 0 ? later : write;
  int64_t lead = bridge_greatest_lead(pass->analyses, part->object->root, pointer_of(write),
                                      pointer_of(later), scope, direction);
  return MAX(MIN(lead, upper->offsets.last - lower->offsets.first), -upper->bytes) + upper->bytes;
}

// It stops early once the answer is beyond `most`.
static int64_t widest_span(Pass *pass, const Part *part, LoopRef scope, int direction,
                           int64_t most) {
  int64_t widest = 0;
  FOR_EACH (write, part->accesses)
    FOR_EACH (later, part->accesses)
      if ((*write)->writes && widest <= most) {
        int64_t span = span_of(pass, part, *write, *later, scope, direction);
        widest = MAX(widest, span);
      }
  return widest;
}

static bool stays_whole(const Part *part, const Access *access, int64_t ring) {
  Offsets within = {access->offsets.first - part->begin, access->offsets.last - part->begin,
                    access->offsets.step};
  return access->bytes <=
         (is_indexed(access) ? alignment_of(within, ring) : ring - within.first % ring);
}

// A copy within the object would read and write at once.
static bool is_simple(const Part *part, const Access *access) {
  LLVMValueRef instruction = access->instruction;
  return access->offsets.first >= part->begin &&
         access->offsets.last + access->bytes <= part->end &&
         !(is_bulk_access(instruction) &&
           address_of(part->object, LLVMGetOperand(instruction, 1 - access->operand)));
}

int64_t window_bytes(Pass *pass, const Part *part, int64_t most) {
  bool is_candidate = part->accesses.count <= MAX_ACCESSES && part->object->bytes < MAX_BYTES;
  bool slides = false;
  FOR_EACH (access, part->accesses) {
    is_candidate &= is_simple(part, *access);
    slides |= (*access)->writes && is_indexed(*access) &&
              bridge_loop_of(pass->analyses, LLVMGetInstructionParent((*access)->instruction));
  }
  if (!is_candidate || !slides || !bridge_is_reducible(pass->analyses, part->object->function))
    return 0;
  LoopRef scope = scope_of(pass, part);
  int64_t rising = widest_span(pass, part, scope, 1, most);
  int64_t falling = widest_span(pass, part, scope, -1, most);
  for (int64_t ring = part->object->alignment; ring <= most; ring *= 2) {
    bool fits = ring >= MIN(rising, falling);
    FOR_EACH (access, part->accesses)
      fits &= stays_whole(part, *access, ring);
    if (fits)
      return ring;
  }
  return 0;
}
