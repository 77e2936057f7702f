// Every use of a per-thread object: an alloca, a by-value argument, or any pointer that stands
// for `bytes` of memory. The analysis changes nothing.
#pragma once

#include "support/progression.h"
#include "support/remark.h"

// first, first + step, ... last. One offset has a step of 0; none has first > last.
typedef struct {
  int64_t first, last, step;
} Offsets;

typedef struct {
  LLVMValueRef value; // Sign-extended or truncated, as a GEP's index is.
  int64_t stride;
} Term;

// A derived pointer: `base` plus constant + Σ value × stride bytes.
typedef struct Address {
  const struct Address *base; // The address of a pointer phi or select; null for the root.
  LLVMValueRef merge;         // Set where this address is such a phi or select itself.
  int64_t constant;
  VECTOR(Term) terms;
  bool may_wrap;       // A GEP on the way lacks `inbounds`.
  Progression offsets; // For a merge: those that it may have.
} Address;

// A load, a store, a memset, or one side of a memcpy or memmove.
typedef struct {
  LLVMValueRef instruction;
  unsigned operand; // The pointer.
  bool writes;
  bool has_length; // False for a length that is known only at run time.
  int64_t bytes;
  const Address *address;
  Offsets offsets; // Those that keep the access inside the object; any other is undefined.
} Access;

typedef struct {
  LLVMValueRef root, function;
  int64_t bytes;
  unsigned alignment;
  Values pointers; // Derived from the root, which is not among them.
  Map addresses;   // The root and each derived pointer, to its Address.
  VECTOR(Access) accesses;
  Values markers;           // Lifetime markers.
  Values comparisons;       // Of two pointers into the object.
  Values differences;       // ptrtoints from which the object's own address cancels out,
  Values arithmetic;        // and the integer instructions on the way there.
  Values mixed;             // Phis and selects that may also give a pointer to something else.
  VECTOR(PointerUse) calls; // Arguments of calls, by value or not, other than the above.
  Values escapes;           // Any other user, and volatile or atomic accesses.
  // Why the object can't move as it stands, and where; null if it can. With `mixed` pointers,
  // the offsets hold only for the runs in which they point into this object.
  const Reason *obstacle;
  LLVMValueRef obstacle_at;
} Object;

typedef VECTOR(Object *) Objects;

bool is_reachable(Pass *pass, LLVMValueRef instruction);

// Uses in unreachable blocks are left out. The function's analyses must be current.
Object *analyse_object(Pass *pass, LLVMValueRef root, uint64_t bytes, unsigned alignment);

// The function's fixed-size allocas, in program order.
Objects analyse_allocas(Pass *pass, LLVMValueRef function);

// Of one of its lifetime markers.
bool marks_whole_object(const Object *object, LLVMValueRef marker);

static inline const Address *address_of(const Object *object, LLVMValueRef pointer) {
  return (const Address *)map_get(&object->addresses, pointer);
}

static inline bool is_empty(Offsets offsets) {
  return offsets.first > offsets.last;
}

static inline bool is_indexed(const Access *access) {
  return access->offsets.first < access->offsets.last;
}

static inline int64_t count_offsets(Offsets offsets) {
  if (is_empty(offsets))
    return 0;
  return offsets.step ? (offsets.last - offsets.first) / offsets.step + 1 : 1;
}
