// Gives each slot of the depot an alloca of its own. Slots stay together, with all between them,
// where the code shows that one may be reached from another.
#include "bridge/embed.h"
#include "lift/lifter.h"
#include "ptx/prospects.h"
#include "support/tags.h"

#include <inttypes.h>

typedef struct {
  Function *function;
  Map owners;       // A pointer, to the first slot that was found to lead to it.
  uint64_t *reach;  // For each slot, the end of the bytes that must stay with it.
  bool *holds_trig; // For each slot, whether libdevice's argument reduction fills it.
  uint64_t *needs;  // For each slot, the alignment that its uses may rely on.
  const Slot *observed;
} Survey;

static void keep_together(Survey *survey, uint64_t begin, uint64_t end) {
  uint64_t *reach = &survey->reach[slot_at(survey->function, begin) - survey->function->slots.at];
  *reach = MAX(*reach, end);
}

static void join(Survey *survey, const Slot *a, const Slot *b) {
  keep_together(survey, MIN(a->offset, b->offset), MAX(a->offset, b->offset) + 1);
}

// A range that passes an end of the depot is only a loose bound, and says nothing.
static void note_access(Survey *survey, const Slot *slot, LLVMValueRef pointer, LLVMTypeRef type) {
  Pass *pass = survey->function->pass;
  int64_t bytes = (int64_t)survey->function->depot->variable.bytes;
  int64_t first = 0;
  int64_t last = 0;
  if (!embed_offset_range(pass->analyses, pointer, survey->function->depot->pointer, &first,
                          &last) ||
      first < 0 || last >= bytes)
    return;
  uint64_t end = (uint64_t)last + LLVMStoreSizeOfType(pass->layout, type);
  keep_together(survey, MIN((uint64_t)first, slot->offset), MAX(end, slot->offset + 1));
}

static bool reads_trig_digits(LLVMBasicBlockRef block) {
  enum { MAX_STEPS = 8, MAX_INSTRUCTIONS = 64 };
  int seen = 0;
  for (LLVMValueRef load = LLVMGetFirstInstruction(block); load && seen++ < MAX_INSTRUCTIONS;
       load = LLVMGetNextInstruction(load)) {
    LLVMValueRef base = LLVMIsALoadInst(load) ? load : NULL;
    // A loop's phi takes its start from the block that comes first or last.
    for (int step = 0; base && step < MAX_STEPS && LLVMIsAInstruction(base); step++) {
      bool is_circular =
          LLVMIsAPHINode(base) && LLVMGetIncomingBlock(base, 0) == LLVMGetInstructionParent(base);
      int operand = is_circular ? LLVMGetNumOperands(base) - 1 : 0;
      base = LLVMGetOperand(base, (unsigned)operand);
    }
    if (base && LLVMIsAGlobalVariable(base) && starts_with(name_of(base), TRIG_DIGITS))
      return true;
  }
  return false;
}

// The difference of two addresses in one slot says nothing of where the slot lies.
static bool is_observed(const Survey *survey, const Slot *slot, LLVMValueRef integer) {
  FOR_EACH_USE (use, integer) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsACallInst(user) && !LLVMIsAInlineAsm(LLVMGetCalledValue(user)))
      continue;
    LLVMValueRef other =
        opcode_of(user) == LLVMSub ? LLVMGetOperand(user, 1 - bridge_operand_number(use)) : NULL;
    if (!other || !LLVMIsAPtrToIntInst(other) ||
        map_get(&survey->owners, LLVMGetOperand(other, 0)) != slot)
      return true;
  }
  return false;
}

static bool is_passed(LLVMValueRef integer) {
  FOR_EACH_USE (use, integer)
    if (LLVMIsACallInst(LLVMGetUser(use)))
      return true;
  return false;
}

static uint64_t alignment_in_depot(const Function *function, uint64_t offset) {
  uint64_t bits = offset | function->depot->variable.alignment;
  return bits & -bits;
}

// Other code may then access any part of the slots that stay together, at any alignment.
static bool hands_on(const Survey *survey, const Slot *slot, LLVMValueRef user) {
  return LLVMIsAPtrToIntInst(user) ? is_observed(survey, slot, user) || is_passed(user)
                                   : !map_get(&survey->owners, user) && !LLVMIsAICmpInst(user);
}

static void note_use(Survey *survey, const Slot *slot, LLVMUseRef use) {
  LLVMValueRef user = LLVMGetUser(use);
  unsigned operand = bridge_operand_number(use);
  bool is_access = LLVMIsALoadInst(user) || (LLVMIsAStoreInst(user) && operand == 1);
  uint64_t *need = &survey->needs[slot - survey->function->slots.at];
  if (is_access)
    *need = MAX(*need, alignment_in_depot(survey->function, LLVMGetAlignment(user)));
  else if (hands_on(survey, slot, user))
    *need = survey->function->depot->variable.alignment;
  if (is_access) {
    note_access(survey, slot, LLVMGetUsedValue(use), accessed_type(user));
    if (operand == 1)
      survey->holds_trig[slot - survey->function->slots.at] |=
          reads_trig_digits(LLVMGetInstructionParent(user));
  } else if (LLVMIsAICmpInst(user)) {
    const Slot *other = map_get(&survey->owners, LLVMGetOperand(user, 1 - operand));
    join(survey, slot, other ? other : slot);
  } else if (LLVMIsAPtrToIntInst(user) && is_observed(survey, slot, user)) {
    join(survey, slot, survey->observed ? survey->observed : slot);
    survey->observed = slot;
  }
}

static void survey_slots(Survey *survey) {
  Arena *arena = survey->function->pass->arena;
  Values pointers = {0};
  FOR_EACH (slot, survey->function->slots) {
    PUSH(arena, &pointers, slot->pointer);
    map_put(arena, &survey->owners, slot->pointer, slot);
  }
  for (size_t next = 0; next < pointers.count; next++) {
    Slot *slot = map_get(&survey->owners, pointers.at[next]);
    FOR_EACH_USE (use, pointers.at[next]) {
      LLVMValueRef user = LLVMGetUser(use);
      if (!is_pointer(user) || LLVMIsACallInst(user) || LLVMIsALoadInst(user))
        continue;
      if (map_get(&survey->owners, user)) {
        join(survey, slot, map_get(&survey->owners, user));
      } else {
        map_put(arena, &survey->owners, user, slot);
        PUSH(arena, &pointers, user);
      }
    }
  }
  FOR_EACH (pointer, pointers)
    FOR_EACH_USE (use, *pointer)
      note_use(survey, map_get(&survey->owners, *pointer), use);
}

static void annotate(Pass *pass, LLVMValueRef alloca, const char *word) {
  LLVMValueRef text = LLVMBuildGlobalString(
      pass->builder, format_text(pass->arena, "onchip.%s", word), "onchip.request");
  LLVMSetSection(text, "llvm.metadata");
  LLVMTypeRef types[] = {LLVMTypeOf(alloca), LLVMTypeOf(text)};
  LLVMValueRef callee =
      LLVMGetIntrinsicDeclaration(pass->module, intrinsic_id("llvm.var.annotation"), types, 2);
  LLVMValueRef arguments[] = {alloca, text, text, constant_i32(pass, 0), LLVMConstNull(types[1])};
  LLVMBuildCall2(pass->builder, LLVMGlobalGetValueType(callee), callee, arguments,
                 COUNT_OF(arguments), "");
}

static void build_group(const Survey *survey, size_t first, size_t end) {
  Function *function = survey->function;
  Pass *pass = function->pass;
  const Slot *slots = function->slots.at;
  const Variable *depot = &function->depot->variable;
  // A later slot may be more aligned than the first, and must stay so.
  uint64_t alignment = alignment_in_depot(function, slots[first].offset);
  for (size_t i = first; i < end; i++)
    alignment = MAX(alignment, survey->needs[i]);
  uint64_t begin = slots[first].offset & -alignment;
  uint64_t bytes = (end < function->slots.count ? slots[end].offset : depot->bytes) - begin;
  build_before(pass, function->depot->pointer);
  LLVMValueRef alloca =
      LLVMBuildAlloca(pass->builder, byte_array_type(pass, bytes),
                      format_text(pass->arena, "depot+%" PRIu64, slots[first].offset));
  LLVMSetAlignment(alloca, (unsigned)alignment);
  if (end == first + 1 && survey->holds_trig[first] && bytes < TRIG_TABLE_BYTES + depot->alignment)
    set_tag(pass, alloca, TAG_LIBRARY, "libdevice");
  for (const Slot *slot = slots + first; slot < slots + end; slot++) {
    build_before(pass, slot->pointer);
    if (slot->request)
      annotate(pass, alloca, slot->request);
    if (slot->offset == begin) {
      LLVMReplaceAllUsesWith(slot->pointer, alloca);
      LLVMInstructionEraseFromParent(slot->pointer);
    } else {
      LLVMSetOperand(slot->pointer, 0, alloca);
      LLVMSetOperand(slot->pointer, 1,
                     constant_of(integer_type(pass, 64), (int64_t)(slot->offset - begin)));
    }
  }
}

// An access that was carried through as text names the frame's register, and so the whole depot.
static bool is_used_whole(const Survey *survey) {
  size_t uses = 0;
  FOR_EACH_USE (use, survey->function->depot->pointer)
    uses++;
  return uses > survey->function->slots.count;
}

void split_depot(Function *function) {
  size_t count = function->slots.count;
  if (!count)
    return;
  Arena *arena = function->pass->arena;
  Survey survey = {.function = function,
                   .reach = NEW(arena, uint64_t, count),
                   .needs = NEW(arena, uint64_t, count),
                   .holds_trig = NEW(arena, bool, count)};
  LLVMInstructionEraseFromParent(function->slot_holder);
  bridge_invalidate(function->pass->analyses, function->value);
  survey_slots(&survey);
  if (is_used_whole(&survey))
    return;
  uint64_t reach = 0;
  for (size_t first = 0, end = 1; end <= count; end++) {
    reach = MAX(reach, survey.reach[end - 1]);
    if (end < count && reach > function->slots.at[end].offset)
      continue;
    build_group(&survey, first, end);
    first = end;
  }
  LLVMInstructionEraseFromParent(function->depot->pointer);
}
