// Parts go to registers first, which leaves each slice an alloca of its own. Only then is the body
// copied, so that the fallback gains from the registers too.
#include "rewrite/apply.h"

#include "object/packing.h"
#include "rewrite/rewrite.h"
#include "rewrite/steps.h"
#include "rewrite/storage.h"
#include "support/ir.h"
#include "support/tags.h"

typedef VECTOR(const Slice *) Sliced;

// Returns whether the object must be rewritten.
static bool assign_places(const CheckedPlan *plan, const Layout *layout) {
  static const Place places[CHOICE_COUNT] = {[CHOICE_SELECTS] = PLACE_REGISTERS,
                                             [CHOICE_PACKED] = PLACE_PACKED,
                                             [CHOICE_REGISTERS] = PLACE_REGISTERS};
  bool rewrites = false;
  FOR_EACH (part, layout->parts) {
    part->place = places[choice_for(plan, part)];
    rewrites |= part->place != PLACE_LOCAL ||
                (choice_for(plan, part) == CHOICE_SLICE && layout->parts.count > 1);
  }
  return rewrites;
}

static LLVMValueRef create_slab(Pass *pass, int64_t bytes) {
  LLVMTypeRef type = LLVMArrayType2(integer_type(pass, 8), (uint64_t)bytes);
  LLVMValueRef storage = LLVMAddGlobalInAddressSpace(pass->module, type, SLAB_NAME, SPACE_SHARED);
  LLVMSetLinkage(storage, LLVMInternalLinkage);
  LLVMSetInitializer(storage, LLVMGetUndef(type));
  LLVMSetAlignment(storage, 8);
  return storage;
}

static Layout *analyse_again(Pass *pass, const Part *part) {
  LLVMValueRef alloca = part->base ? part->base : part->object->root;
  return whole_object(
      pass, analyse_object(pass, alloca, (uint64_t)part_bytes(part), LLVMGetAlignment(alloca)));
}

// By now, only the second body uses the allocas.
static void place_in_fallback(Pass *pass, const CheckedPlan *plan, const Sliced *sliced) {
  Layouts layouts = {0};
  FOR_EACH (slice, *sliced) {
    Choice choice = ((const Placement *)map_get(&plan->placements, (*slice)->part))->fallback;
    if (choice == CHOICE_LOCAL)
      continue;
    Layout *layout = analyse_again(pass, (*slice)->part);
    Part *part = &layout->parts.at[0];
    part->place =
        choice == CHOICE_PACKED && plan_packing(pass, part) ? PLACE_PACKED : PLACE_REGISTERS;
    if (choice == CHOICE_PACKED && part->place != PLACE_PACKED)
      continue;
    set_tag(pass, layout->object->root, TAG_FALLBACK, NULL);
    PUSH(pass->arena, &layouts, layout);
  }
  rewrite_objects(pass, &layouts);
}

static void move_to_slab(Pass *pass, const CheckedPlan *plan, LLVMValueRef storage,
                         LLVMValueRef function, const Sliced *sliced) {
  Slab slab = plan->slab;
  Layouts layouts = {0};
  FOR_EACH (slice, *sliced) {
    Layout *layout = analyse_again(pass, (*slice)->part);
    PUSH(pass->arena, &layouts, layout);
    // Stepping pointers take registers.
    layout->parts.at[0].may_step =
        !plan->survey->unit->registers.stock.spills && !has_loose_sweep(pass, layout->object);
    if (!slab.has_fallback)
      continue;
    set_tag(pass, layout->object->root, TAG_FALLBACK, "body");
    // The debugger would show this copy in the body on the slab too.
    bridge_forget_variable(layout->object->root);
  }
  Entry entry = build_entry(pass, function, plan->survey->unit, slab);
  for (size_t i = 0; i < layouts.count; i++) {
    Part *part = &layouts.at[i]->parts.at[0];
    part->place = PLACE_SLICE;
    part->unit_bytes = sliced->at[i]->unit;
    part->row_stride = row_stride(part->unit_bytes, slab.threads);
    LLVMValueRef own =
        build_byte_offset(pass, storage, build_slot_offset(pass, &entry, part->unit_bytes));
    part->base = build_byte_offset(pass, own, constant_i32(pass, sliced->at[i]->offset));
  }
  rewrite_objects(pass, &layouts);
  if (slab.has_fallback)
    place_in_fallback(pass, plan, sliced);
}

// What was true of a function with private arrays isn't of one that writes a static.
static void drop_memory_promises(const Unit *unit) {
  static const char *const promises[] = {"memory", "nosync", "speculatable"};
  FOR_EACH (function, unit->functions)
    for (size_t i = 0; i < COUNT_OF(promises); i++) {
      remove_attribute(*function, LLVMAttributeFunctionIndex, promises[i]);
      FOR_EACH_USE (use, *function)
        if (direct_callee(LLVMGetUser(use)) == *function)
          remove_attribute(LLVMGetUser(use), LLVMAttributeFunctionIndex, promises[i]);
    }
}

static bool apply_to_function(Pass *pass, const CheckedPlan *plan, LLVMValueRef storage,
                              const FunctionSurvey *own) {
  Layouts rewritten = {0};
  Sliced sliced = {0};
  FOR_EACH (array, own->arrays) {
    if (assign_places(plan, (*array)->layout))
      PUSH(pass->arena, &rewritten, (*array)->layout);
    FOR_EACH (part, (*array)->layout->parts)
      FOR_EACH (slice, plan->slices)
        if (slice->part == part && part->accesses.count)
          PUSH(pass->arena, &sliced, slice);
  }
  rewrite_objects(pass, &rewritten);
  bool takes_turns =
      own->function == plan->survey->unit->kernel && plan->slab.served > plan->slab.threads;
  if (sliced.count || takes_turns)
    move_to_slab(pass, plan, storage, own->function, &sliced);
  if (!rewritten.count && !sliced.count && !takes_turns)
    return false;
  if (rewritten.count || plan->slab.has_fallback)
    update_cells_in_place(pass, own->function);
  tidy_function(pass, own->function);
  return true;
}

bool apply_plan(Pass *pass, const CheckedPlan *plan) {
  LLVMValueRef storage = plan->slices.count ? create_slab(pass, plan->slab_bytes) : NULL;
  if (storage)
    drop_memory_promises(plan->survey->unit);
  bool changed = storage;
  FOR_EACH (own, plan->survey->functions)
    changed |= apply_to_function(pass, plan, storage, own);
  for (size_t i = plan->survey->functions.count; plan->slab.has_fallback && i-- > 0;)
    separate_callees(pass, plan->survey->functions.at[i].function);
  return changed;
}
