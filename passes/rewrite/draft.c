#include "rewrite/apply.h"
#include "rewrite/fusion.h"
#include "rewrite/rewrite.h"
#include "rewrite/steps.h"
#include "support/ir.h"
#include "support/tags.h"

static bool was_chosen(const CheckedPlan *plan, const Array *array, int64_t begin, int64_t end) {
  FOR_EACH (part, array->layout->parts)
    if (choice_for(plan, part) == CHOICE_UNROLLED && part->begin < end && begin < part->end)
      return true;
  return false;
}

LLVMValueRef draft_unrolled(Pass *pass, const CheckedPlan *plan, const FunctionSurvey *own,
                            size_t budget) {
  FOR_EACH (array, own->arrays)
    if (was_chosen(plan, *array, 0, INT64_MAX))
      set_tag(pass, (*array)->layout->object->root, TAG_CANDIDATE, (*array)->identity);
  LLVMValueRef draft = bridge_draft_function(own->function);
  FOR_EACH (array, own->arrays)
    set_tag(pass, (*array)->layout->object->root, TAG_CANDIDATE, NULL);
  settle_fusions(pass, draft);
  if (unroll_for_candidates(pass, draft, budget))
    return draft;
  bridge_delete_function(pass->analyses, draft);
  return NULL;
}

FreedArrays move_to_registers(Pass *pass, const CheckedPlan *plan, LLVMValueRef draft) {
  FreedArrays arrays = {0};
  Layouts layouts = {0};
  Objects objects = analyse_candidates(pass, draft);
  FOR_EACH (object, objects) {
    Freed freed = {.array = map_get(&plan->survey->by_identity,
                                    get_tag(pass, (*object)->root, TAG_CANDIDATE))};
    Layout *layout = split_object(pass, *object);
    FOR_EACH (part, layout->parts)
      if (!part->indexed || was_chosen(plan, freed.array, part->begin, part->end)) {
        part->place = PLACE_REGISTERS;
        freed.has_selects |= part->indexed;
        freed.bytes += part_bytes(part);
      }
    PUSH(pass->arena, &arrays, freed);
    PUSH(pass->arena, &layouts, layout);
  }
  rewrite_objects(pass, &layouts);
  for (size_t i = 0; i < layouts.count; i++)
    FOR_EACH (part, layouts.at[i]->parts)
      if (part->base)
        identify_piece(pass, arrays.at[i].array, part);
  tidy_function(pass, draft);
  return arrays;
}
