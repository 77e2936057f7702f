// Gives each generic pointer whose space matters a twin in addrspace(3), and moves its uses over.
// GEPs, phis and selects are rebuilt on their operands' twins. A pointer that came out of memory,
// an integer or a call is cast where it appears. Any use that observes the generic value keeps it.
#include "shared/access.h"
#include "shared/pointer.h"
#include "shared/steps.h"

typedef enum { USE_ACCESS, USE_CAST, USE_QUERY, USE_COMPARISON, USE_DIFFERENCE } UseKind;

typedef struct {
  UseKind kind;
  LLVMValueRef user;
  unsigned operand;
} Use;

typedef struct {
  Pass *pass;
  Origins *origins;
  Variant *variant;
  VECTOR(Use) uses;
  Map twins;
  Values rebuilt; // The generic pointers whose twin is a copy of them.
  Values unused;  // Instructions that may have lost their last use.
} Rewrite;

static Origin origin_of(Rewrite *rewrite, LLVMValueRef value) {
  return is_pointer_in(value, SPACE_GENERIC)
             ? solved_origin(rewrite->origins, rewrite->variant, value)
             : (Origin){0};
}

// Whether the generic value is no more than its twin, cast.
static bool is_exact(Rewrite *rewrite, LLVMValueRef value) {
  Origin origin = origin_of(rewrite, value);
  return is_shared(origin) && !origin.nullable;
}

// Whether the twin needs no cast of this very value.
static bool can_rebuild(Rewrite *rewrite, LLVMValueRef value) {
  switch (opcode_of(value)) {
  case LLVMAddrSpaceCast:
  case LLVMGetElementPtr:
    return is_shared(origin_of(rewrite, value));
  case LLVMPHI:
  case LLVMSelect:
  case LLVMFreeze:
    return is_exact(rewrite, value);
  default:
    return false;
  }
}

// A side of a comparison of pointers, or of a difference of their addresses; otherwise null.
static LLVMValueRef side_of(LLVMValueRef user, unsigned index) {
  LLVMValueRef side = LLVMGetOperand(user, index);
  if (opcode_of(user) == LLVMICmp)
    return side;
  return opcode_of(side) == LLVMPtrToInt ? LLVMGetOperand(side, 0) : NULL;
}

static bool relates_shared_pointers(Rewrite *rewrite, LLVMValueRef user) {
  LLVMValueRef left = side_of(user, 0);
  LLVMValueRef right = side_of(user, 1);
  return left && right && is_exact(rewrite, left) && is_exact(rewrite, right) &&
         (can_rebuild(rewrite, left) || can_rebuild(rewrite, right));
}

static void find_uses(Rewrite *rewrite, LLVMValueRef user) {
  Arena *arena = rewrite->pass->arena;
  LLVMOpcode opcode = opcode_of(user);
  if (opcode == LLVMICmp || opcode == LLVMSub) {
    if (relates_shared_pointers(rewrite, user))
      PUSH(arena, &rewrite->uses,
           (Use){opcode == LLVMSub ? USE_DIFFERENCE : USE_COMPARISON, user, 0});
  } else if (is_shared_cast(user)) {
    if (can_rebuild(rewrite, LLVMGetOperand(user, 0)))
      PUSH(arena, &rewrite->uses, (Use){USE_CAST, user, 0});
  } else if (calls_intrinsic(user, "llvm.nvvm.isspacep.")) {
    if (is_exact(rewrite, LLVMGetOperand(user, 0)))
      PUSH(arena, &rewrite->uses, (Use){USE_QUERY, user, 0});
  } else {
    for (unsigned i = 0; i < operand_count(user); i++)
      if (is_shared(origin_of(rewrite, LLVMGetOperand(user, i))) && is_address_operand(user, i))
        PUSH(arena, &rewrite->uses, (Use){USE_ACCESS, user, i});
  }
}

static LLVMValueRef constant_twin(Pass *pass, LLVMValueRef pointer) {
  Values steps = {0};
  for (; opcode_of(pointer) == LLVMGetElementPtr; pointer = LLVMGetOperand(pointer, 0))
    PUSH(pass->arena, &steps, pointer);
  LLVMValueRef twin = is_shared_cast(pointer) ? LLVMGetOperand(pointer, 0)
                                              : cast_at_definition(pass, pointer, SPACE_SHARED);
  while (steps.count) {
    LLVMValueRef step = steps.at[--steps.count];
    Values indices = indices_of(pass, step);
    twin = LLVMConstGEPWithNoWrapFlags(LLVMGetGEPSourceElementType(step), twin, indices.at,
                                       (unsigned)indices.count, bounds_of(step));
  }
  return twin;
}

// The twin of a rebuilt pointer keeps generic operands until connect_twins.
static LLVMValueRef twin_of(Rewrite *rewrite, LLVMValueRef pointer) {
  Pass *pass = rewrite->pass;
  LLVMValueRef twin = map_get(&rewrite->twins, pointer);
  if (twin)
    return twin;
  if (LLVMIsAConstant(pointer)) {
    twin = constant_twin(pass, pointer);
  } else if (!can_rebuild(rewrite, pointer)) {
    twin = cast_at_definition(pass, pointer, SPACE_SHARED);
  } else if (is_shared_cast(pointer)) {
    twin = LLVMGetOperand(pointer, 0);
    PUSH(pass->arena, &rewrite->unused, pointer);
  } else {
    twin = bridge_copy_as(pointer, pointer_type(pass, SPACE_SHARED));
    if (LLVMIsAGetElementPtrInst(twin))
      LLVMGEPSetNoWrapFlags(twin, bounds_of(twin));
    PUSH(pass->arena, &rewrite->rebuilt, pointer);
  }
  map_put(pass->arena, &rewrite->twins, pointer, twin);
  return twin;
}

static void connect_twins(Rewrite *rewrite) {
  for (size_t next = 0; next < rewrite->rebuilt.count; next++) {
    LLVMValueRef twin = twin_of(rewrite, rewrite->rebuilt.at[next]);
    for (unsigned i = 0; i < operand_count(twin); i++)
      if (is_pointer(LLVMGetOperand(twin, i)))
        LLVMSetOperand(twin, i, twin_of(rewrite, LLVMGetOperand(twin, i)));
  }
}

// A loop that walks down an array stops just below it, which for the array at offset 0 is a huge
// unsigned address. The back end takes that risk with plain statics; we add no others.
static LLVMIntPredicate shared_predicate(Rewrite *rewrite, LLVMValueRef comparison) {
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
  bool disguised = origin_of(rewrite, side_of(comparison, 0)).disguised ||
                   origin_of(rewrite, side_of(comparison, 1)).disguised;
  return disguised && predicate >= LLVMIntUGT && predicate <= LLVMIntULE
             ? (LLVMIntPredicate)(predicate - LLVMIntUGT + LLVMIntSGT)
             : predicate;
}

static LLVMValueRef build_relation(Rewrite *rewrite, const Use *use) {
  Pass *pass = rewrite->pass;
  LLVMValueRef left = twin_of(rewrite, side_of(use->user, 0));
  LLVMValueRef right = twin_of(rewrite, side_of(use->user, 1));
  build_before(pass, use->user);
  if (use->kind == USE_COMPARISON)
    return LLVMBuildICmp(pass->builder, shared_predicate(rewrite, use->user), left, right, "");
  LLVMTypeRef offset = LLVMIntPtrTypeForASInContext(pass->context, pass->layout, SPACE_SHARED);
  left = LLVMBuildPtrToInt(pass->builder, left, offset, "");
  right = LLVMBuildPtrToInt(pass->builder, right, offset, "");
  return LLVMBuildIntCast2(pass->builder, LLVMBuildSub(pass->builder, left, right, ""),
                           LLVMTypeOf(use->user), true, "");
}

static void replace(Rewrite *rewrite, LLVMValueRef instruction, LLVMValueRef by) {
  LLVMReplaceAllUsesWith(instruction, by);
  PUSH(rewrite->pass->arena, &rewrite->unused, instruction);
}

static void rewrite_use(Rewrite *rewrite, const Use *use) {
  LLVMValueRef pointer = LLVMGetOperand(use->user, use->operand);
  switch (use->kind) {
  case USE_ACCESS:
    retarget_access(rewrite->pass, use->user, use->operand, twin_of(rewrite, pointer));
    break;
  case USE_CAST:
    twin_of(rewrite, pointer);
    break;
  case USE_QUERY:
    replace(rewrite, use->user,
            constant_of(LLVMTypeOf(use->user),
                        calls_intrinsic(use->user, "llvm.nvvm.isspacep.shared")));
    break;
  case USE_COMPARISON:
  case USE_DIFFERENCE:
    replace(rewrite, use->user, build_relation(rewrite, use));
    break;
  }
}

// Casts to shared are then left as round trips, which merge_casts folds.
static void retire_generic_pointers(Rewrite *rewrite) {
  Pass *pass = rewrite->pass;
  FOR_EACH (use, rewrite->uses)
    if (use->kind == USE_CAST) {
      LLVMValueRef twin = twin_of(rewrite, LLVMGetOperand(use->user, 0));
      build_before(pass, use->user);
      LLVMSetOperand(use->user, 0, build_cast(pass, twin, SPACE_GENERIC));
    }
  FOR_EACH (pointer, rewrite->rebuilt) {
    if (is_exact(rewrite, *pointer)) {
      LLVMValueRef cast = cast_at_definition(pass, twin_of(rewrite, *pointer), SPACE_GENERIC);
      LLVMReplaceAllUsesWith(*pointer, cast);
      PUSH(pass->arena, &rewrite->unused, cast);
    }
    PUSH(pass->arena, &rewrite->unused, *pointer);
  }
}

bool rewrite_pointers(Origins *origins, LLVMValueRef function) {
  Rewrite rewrite = {
      .pass = origins->pass, .origins = origins, .variant = plain_variant(origins, function)};
  FOR_EACH_INSTRUCTION (instruction, function)
    find_uses(&rewrite, instruction);
  FOR_EACH (use, rewrite.uses)
    rewrite_use(&rewrite, use);
  connect_twins(&rewrite);
  retire_generic_pointers(&rewrite);
  bridge_erase_unused(rewrite.unused.at, rewrite.unused.count);
  return rewrite.uses.count > 0;
}
