// Pointers that pass through memory. A holder is a local object or a shared static of which every
// write is in sight. A pointer loaded from one has the origins of all the writes that may overlap
// it, in whatever order they run.
#include "shared/origin.h"
#include "shared/pointer.h"

// Past this many, a load is compared with all of a holder's writes at once.
enum { MAX_SEPARATE_WRITES = 128 };

typedef struct {
  LLVMValueRef instruction;
  LLVMValueRef value; // Null where the bytes are unknown.
  Displacement place;
  uint64_t bytes; // 0: anywhere.
} Write;

typedef struct {
  bool escapes;
  VECTOR(Write) writes;
} Holder;

static uint64_t stored_bytes(Pass *pass, LLVMValueRef value) {
  return LLVMStoreSizeOfType(pass->layout, LLVMTypeOf(value));
}

static void add_write(Pass *pass, Holder *holder, LLVMValueRef object, LLVMValueRef pointer,
                      Write write) {
  if (base_of(pass, pointer, &write.place) != object)
    write.bytes = 0;
  PUSH(pass->arena, &holder->writes, write);
}

static bool only_reads(LLVMValueRef call, unsigned operand) {
  LLVMValueRef callee = direct_callee(call);
  if (!callee || operand >= LLVMCountParams(callee))
    return false;
  return find_attribute(callee, operand + 1, "byval") ||
         ((find_attribute(callee, operand + 1, "readonly") ||
           find_attribute(callee, operand + 1, "readnone")) &&
          bridge_is_never_captured(call, operand));
}

static void add_call(Pass *pass, Holder *holder, LLVMValueRef object, LLVMUseRef use) {
  LLVMValueRef call = LLVMGetUser(use);
  unsigned operand = bridge_operand_number(use);
  if (is_bulk_access(call) && operand == 0) {
    LLVMValueRef source = LLVMGetOperand(call, 1);
    int64_t bytes = 0;
    constant_integer(LLVMGetOperand(call, 2), &bytes);
    Write write = {.instruction = call, .bytes = (uint64_t)MAX(bytes, 0)};
    if (LLVMIsAMemSetInst(call) && LLVMIsNull(source))
      write.value = source;
    add_write(pass, holder, object, LLVMGetUsedValue(use), write);
  } else if (!calls_intrinsic(call, "llvm.lifetime.") && !only_reads(call, operand)) {
    holder->escapes = true;
  }
}

// Returns whether the user is another pointer into the object.
static bool add_use(Pass *pass, Holder *holder, LLVMValueRef object, LLVMUseRef use) {
  LLVMValueRef user = LLVMGetUser(use);
  switch (opcode_of(user)) {
  case LLVMGetElementPtr:
  case LLVMAddrSpaceCast:
  case LLVMPHI:
  case LLVMSelect:
    return true;
  case LLVMLoad:
  case LLVMICmp:
    break;
  case LLVMStore: {
    LLVMValueRef stored = LLVMGetOperand(user, 0);
    holder->escapes |= bridge_operand_number(use) == 0;
    add_write(pass, holder, object, LLVMGetOperand(user, 1),
              (Write){user, stored, {0}, stored_bytes(pass, stored)});
    break;
  }
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
    holder->escapes |= bridge_operand_number(use) != 0;
    add_write(pass, holder, object, LLVMGetOperand(user, 0),
              (Write){.instruction = user, .bytes = stored_bytes(pass, LLVMGetOperand(user, 1))});
    break;
  case LLVMCall:
    add_call(pass, holder, object, use);
    break;
  default:
    holder->escapes = true;
  }
  return false;
}

static const Holder *find_holder(Origins *origins, LLVMValueRef object) {
  Pass *pass = origins->pass;
  Holder *holder = map_get(&origins->holders, object);
  if (holder)
    return holder;
  holder = NEW(pass->arena, Holder, 1);
  map_put(pass->arena, &origins->holders, object, holder);
  Values pointers = {0};
  Map seen = {0};
  PUSH(pass->arena, &pointers, object);
  for (size_t i = 0; i < pointers.count && !holder->escapes; i++)
    FOR_EACH_USE (use, pointers.at[i])
      if (add_use(pass, holder, object, use) && set_add(pass->arena, &seen, LLVMGetUser(use)))
        PUSH(pass->arena, &pointers, LLVMGetUser(use));
  return holder;
}

static bool can_hold(LLVMValueRef object) {
  if (!LLVMIsAGlobalVariable(object))
    return LLVMIsAAllocaInst(object);
  LLVMLinkage linkage = LLVMGetLinkage(object);
  return space_of(object) == SPACE_SHARED &&
         (linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage) &&
         LLVMIsUndef(LLVMGetInitializer(object));
}

static uint64_t common_stride(uint64_t one, uint64_t other) {
  while (other) {
    uint64_t rest = one % other;
    one = other;
    other = rest;
  }
  return one;
}

static bool may_overlap(const Write *write, Displacement place, uint64_t bytes) {
  if (!write->bytes)
    return true;
  int64_t gap = place.constant - write->place.constant;
  int64_t stride = (int64_t)common_stride(place.stride, write->place.stride);
  if (stride <= 0)
    return stride < 0 || (gap < (int64_t)write->bytes && -gap < (int64_t)bytes);
  gap = gap % stride < 0 ? gap % stride + stride : gap % stride;
  return gap < (int64_t)write->bytes || stride - gap < (int64_t)bytes;
}

// Aligned words overlap whole or not at all.
static bool moves_one_word(Pass *pass, LLVMValueRef access, LLVMValueRef value) {
  unsigned bytes = LLVMPointerSize(pass->layout);
  return (is_pointer_in(value, SPACE_GENERIC) || is_integer(value)) &&
         stored_bytes(pass, value) == bytes && LLVMGetAlignment(access) >= bytes;
}

static Origin written_origin(Origins *origins, Variant *variant, LLVMValueRef object,
                             const Write *write) {
  Pass *pass = origins->pass;
  unsigned word = LLVMPointerSize(pass->layout);
  bool whole = LLVMIsAStoreInst(write->instruction)
                   ? moves_one_word(pass, write->instruction, write->value)
                   : write->value && write->bytes && write->bytes % word == 0 &&
                         pointer_alignment(write->instruction, 0) >= word;
  if (!whole)
    return unknown(&pointer_from_memory);
  // Any call of any function may have written a static.
  if (LLVMIsAGlobalVariable(object))
    variant = plain_variant(origins, function_of(write->instruction));
  return ask(origins, variant, write->value);
}

Origin contents_origin(Origins *origins, Variant *variant, LLVMValueRef holder) {
  Origin origin = {.kind = ORIGIN_ANY};
  FOR_EACH (write, find_holder(origins, holder)->writes)
    origin = meet(origin, written_origin(origins, variant, holder, write));
  return origin;
}

Origin loaded_origin(Origins *origins, Variant *variant, LLVMValueRef load) {
  Pass *pass = origins->pass;
  Displacement place;
  LLVMValueRef object = base_of(pass, LLVMGetOperand(load, 0), &place);
  if (!object || !can_hold(object) || !moves_one_word(pass, load, load))
    return unknown(&pointer_from_memory);
  const Holder *holder = find_holder(origins, object);
  if (holder->escapes)
    return unknown(&pointer_from_memory);
  if (holder->writes.count > MAX_SEPARATE_WRITES)
    return through_disguise(ask_contents(origins, variant, object), &pointer_from_memory);
  Origin origin = {.kind = ORIGIN_ANY};
  FOR_EACH (write, holder->writes)
    if (may_overlap(write, place, LLVMPointerSize(pass->layout)))
      origin = meet(origin, written_origin(origins, variant, object, write));
  return through_disguise(origin, &pointer_from_memory);
}
