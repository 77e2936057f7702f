// Gives a callee a copy for each combination of address spaces that it is called with. The copy's
// signature names the spaces, and casts at its edges keep both sides generic until retarget.c, or
// for the other spaces the back end, folds them. An original that nothing calls any more is
// deleted; one that other modules or function pointers can reach stays as it was.
#include "spaces/space_ir.h"
#include "spaces/steps.h"
#include "support/call_groups.h"
#include "support/clone.h"

// A variant that some call, or the outside world, runs.
typedef struct Body {
  Variant *variant;
  unsigned result_space;
  bool copied;
  LLVMValueRef function;
  VECTOR(struct Body *) targets; // For each call of a known callee, in program order.
} Body;

typedef struct {
  Origins origins;
  VECTOR(Body *) bodies;
  Map originals; // By function.
  Map copies;    // By variant.
} Program;

static Body *add_body(Program *program, Map *map, const void *key, Body body) {
  Arena *arena = program->origins.pass->arena;
  Body *added = NEW(arena, Body, 1);
  *added = body;
  map_put(arena, map, key, added);
  PUSH(arena, &program->bodies, added);
  return added;
}

static Body *keep_original(Program *program, LLVMValueRef function) {
  Body *body = map_get(&program->originals, function);
  return body ? body
              : add_body(program, &program->originals, function,
                         (Body){.variant = plain_variant(&program->origins, function),
                                .function = function});
}

static bool passes_space(const Body *body, unsigned space) {
  const Variant *variant = body->variant;
  for (unsigned i = 0; variant->spaces && i < LLVMCountParams(variant->function); i++)
    if (variant->spaces[i] == space)
      return true;
  return body->result_space == space;
}

// A copy is named after the first of these that it passes.
typedef struct {
  unsigned space;
  const char *suffix, *how;
} Purpose;

static const Purpose *purpose_of(const Body *body) {
  static const Purpose purposes[] = {{SPACE_SHARED, ".shared", "shared-callee"},
                                     {SPACE_GLOBAL, ".global", "global-callee"},
                                     {SPACE_LOCAL, ".local", "local-callee"}};
  for (size_t i = 0; i < COUNT_OF(purposes); i++)
    if (passes_space(body, purposes[i].space))
      return &purposes[i];
  return NULL;
}

static Body *choose_target(Program *program, Variant *caller, LLVMValueRef call) {
  Origins *origins = &program->origins;
  Pass *pass = origins->pass;
  LLVMValueRef callee = known_callee(call);
  for (unsigned i = 0; i < LLVMCountParams(callee); i++)
    if (wants_space(origins, call, i))
      solve(origins, caller, LLVMGetOperand(call, i));
  Body copy = {.variant = called_variant(origins, caller, call), .copied = true};
  if (!copy.variant || !can_specialise(origins, call))
    return keep_original(program, callee);
  Body *known = map_get(&program->copies, copy.variant);
  if (known)
    return known;
  if (is_pointer_in(call, SPACE_GENERIC))
    copy.result_space = signature_space(solve_result(origins, copy.variant));
  // The other spaces gain less, so they leave half of the copies to shared pointers.
  const Purpose *purpose = purpose_of(&copy);
  Pass own = *pass;
  use_options_of(&own, caller->function);
  // The levels of a recursion pass different spaces, so its copies multiply.
  if (purpose && purpose->space != SPACE_SHARED && calls_itself(callee))
    purpose = NULL;
  unsigned limit = purpose ? own.options.max_clones / (purpose->space == SPACE_SHARED ? 1 : 2) : 0;
  return reserve_clone(pass, limit) ? add_body(program, &program->copies, copy.variant, copy)
                                    : keep_original(program, callee);
}

static Values known_calls(Pass *pass, LLVMValueRef function) {
  Values calls = {0};
  FOR_EACH_INSTRUCTION (instruction, function)
    if (known_callee(instruction))
      PUSH(pass->arena, &calls, instruction);
  return calls;
}

static void choose_bodies(Program *program) {
  Pass *pass = program->origins.pass;
  FOR_EACH_FUNCTION (function, pass->module)
    if (!LLVMIsDeclaration(function) &&
        !(bridge_is_discardable(function) && is_only_called(function)))
      keep_original(program, function);
  for (size_t i = 0; i < program->bodies.count; i++) {
    Body *body = program->bodies.at[i];
    Values calls = known_calls(pass, body->variant->function);
    FOR_EACH (call, calls)
      PUSH(pass->arena, &body->targets, choose_target(program, body->variant, *call));
  }
}

// Offset 0 is a valid shared address, and `returned` needs equal types.
static void drop_generic_attributes(LLVMValueRef function_or_call, const Body *body) {
  const Variant *variant = body->variant;
  for (unsigned index = 0; index <= LLVMCountParams(variant->function); index++) {
    remove_attribute(function_or_call, index, "returned");
    if (index == LLVMAttributeReturnIndex ? body->result_space
                                          : variant->spaces && variant->spaces[index - 1]) {
      remove_attribute(function_or_call, index, "nonnull");
      remove_attribute(function_or_call, index, "dereferenceable_or_null");
    }
  }
}

static LLVMTypeRef specific_type(Pass *pass, const Body *body) {
  LLVMTypeRef generic = LLVMGlobalGetValueType(body->variant->function);
  unsigned count = LLVMCountParamTypes(generic);
  LLVMTypeRef *types = NEW(pass->arena, LLVMTypeRef, count);
  LLVMGetParamTypes(generic, types);
  for (unsigned i = 0; body->variant->spaces && i < count; i++)
    if (body->variant->spaces[i])
      types[i] = pointer_type(pass, body->variant->spaces[i]);
  return LLVMFunctionType(body->result_space ? pointer_type(pass, body->result_space)
                                             : LLVMGetReturnType(generic),
                          types, count, false);
}

static void cast_operand(Pass *pass, LLVMValueRef user, unsigned index, unsigned space) {
  build_before(pass, user);
  LLVMSetOperand(user, index, build_cast(pass, LLVMGetOperand(user, index), space));
}

static LLVMValueRef make_copy(Pass *pass, const Body *body) {
  Retyped copy = begin_retyped_clone(body->variant->function, purpose_of(body)->suffix,
                                     specific_type(pass, body));
  bridge_copy_attributes(copy.old, LLVMAttributeReturnIndex, copy.function,
                         LLVMAttributeReturnIndex);
  for (unsigned i = 0; i < LLVMCountParams(copy.old); i++) {
    LLVMValueRef old = LLVMGetParam(copy.old, i);
    LLVMValueRef parameter = keep_parameter(copy, i, i);
    if (LLVMTypeOf(parameter) != LLVMTypeOf(old))
      parameter = cast_at_definition(pass, parameter, SPACE_GENERIC);
    LLVMReplaceAllUsesWith(old, parameter);
  }
  Values exits = finish_retyped_clone(pass, copy);
  for (size_t i = 0; body->result_space && i < exits.count; i++)
    cast_operand(pass, exits.at[i], 0, body->result_space);
  drop_generic_attributes(copy.function, body);
  return copy.function;
}

static void redirect(Pass *pass, LLVMValueRef call, const Body *target) {
  const unsigned *spaces = target->variant->spaces;
  for (unsigned i = 0; spaces && i < LLVMCountParams(target->function); i++)
    if (spaces[i])
      cast_operand(pass, call, i, spaces[i]);
  const Purpose *purpose = purpose_of(target);
  remark_changed(pass, function_of(call), LLVMInstructionGetDebugLoc(call), purpose->how,
                 format_text(pass->arena, "this call goes to a copy of its callee for %s pointers",
                             purpose->suffix + 1));
  LLVMValueRef specific = bridge_copy_as(call, LLVMTypeOf(call));
  bridge_set_callee(specific, target->function);
  drop_generic_attributes(specific, target);
  build_before(pass, call);
  LLVMReplaceAllUsesWith(call, target->result_space ? build_cast(pass, specific, SPACE_GENERIC)
                                                    : specific);
  LLVMInstructionEraseFromParent(call);
}

// The first copy of a deleted function takes its name, which earlier remarks have used.
static void delete_uncalled(Program *program, const Values *functions) {
  Pass *pass = program->origins.pass;
  Map heirs = {0};
  FOR_EACH (body, program->bodies)
    if (!map_get(&heirs, (*body)->variant->function))
      map_put(pass->arena, &heirs, (*body)->variant->function, (*body)->function);
  FOR_EACH (function, *functions) {
    if (map_get(&program->originals, *function))
      continue;
    LLVMValueRef heir = map_get(&heirs, *function);
    const char *name = format_text(pass->arena, "%s", name_of(*function));
    LLVMReplaceAllUsesWith(*function, LLVMGetPoison(LLVMTypeOf(*function)));
    bridge_delete_function(pass->analyses, *function);
    if (heir)
      set_name(heir, name);
  }
}

void find_specialising_callers(Pass *pass, Arena *arena, Map *functions) {
  Program program = {.origins = {.pass = pass, .specialising = true}};
  choose_bodies(&program);
  FOR_EACH (body, program.bodies)
    FOR_EACH (target, (*body)->targets)
      if ((*target)->copied)
        set_add(arena, functions, (*body)->variant->function);
}

bool specialise_callees(Pass *pass) {
  Program program = {.origins = {.pass = pass, .specialising = true}};
  choose_bodies(&program);
  if (!program.copies.count)
    return false;

  Values functions = {0};
  FOR_EACH_FUNCTION (function, pass->module)
    if (!LLVMIsDeclaration(function))
      PUSH(pass->arena, &functions, function);
  FOR_EACH (body, program.bodies)
    if ((*body)->copied)
      (*body)->function = make_copy(pass, *body);
  FOR_EACH (body, program.bodies) {
    Values calls = known_calls(pass, (*body)->function);
    for (size_t i = 0; i < calls.count; i++)
      if ((*body)->targets.at[i]->copied)
        redirect(pass, calls.at[i], (*body)->targets.at[i]);
    bridge_invalidate(pass->analyses, (*body)->function);
  }
  delete_uncalled(&program, &functions);
  return true;
}
