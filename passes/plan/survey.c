#include "plan/survey.h"

#include "object/packing.h"
#include "object/requests.h"
#include "support/ir.h"
#include "support/tags.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Far more than registers hold. The time to compile selects grows faster than their number.
enum { MAX_SELECTED_OFFSETS = 512 };

static int64_t *number_for(Pass *pass, Map *numbers, const char *key) {
  if (!map_get(numbers, key))
    map_put(pass->arena, numbers, key, NEW(pass->arena, int64_t, 1));
  return map_get(numbers, key);
}

// Its size, and its number among the unit's arrays of that size. A name would depend on -g, and a
// line on the text above it.
static void identify(Pass *pass, Array *array, const Object *object, Map *identities) {
  // A lot takes no number, or parking would rename the other arrays.
  if (get_tag(pass, object->root, TAG_LOT))
    set_tag(pass, object->root, TAG_IDENTITY, get_tag(pass, object->root, TAG_LOT));
  if (!get_tag(pass, object->root, TAG_IDENTITY)) {
    const char *size = format_text(pass->arena, "%" PRId64 "B", object->bytes);
    int64_t number = ++*number_for(
        pass, identities, intern_text(pass, format_text(pass->arena, "count of %s", size)));
    set_tag(pass, object->root, TAG_IDENTITY,
            format_text(pass->arena, "%s.%" PRId64, size, number));
  }
  array->identity = get_tag(pass, object->root, TAG_IDENTITY);
  *number_for(pass, identities, array->identity) = object->bytes;
  Placement whole = in_whole_array(pass, (Placement){.array = array->identity});
  array->whole = whole.array;
  array->origin = whole.begin;
}

void identify_piece(Pass *pass, const Array *array, const Part *part) {
  set_tag(pass, part->base, TAG_IDENTITY,
          format_text(pass->arena, "%s+%" PRId64, array->whole, array->origin + part->begin));
}

Placement in_whole_array(Pass *pass, Placement placement) {
  const char *name = placement.array;
  size_t length = strcspn(name, "+");
  int64_t origin = strtoll(name + length, NULL, 10);
  placement.array = intern_text(pass, format_text(pass->arena, "%.*s", (int)length, name));
  placement.begin += origin;
  placement.end += origin;
  return placement;
}

void forget_identities(Pass *pass, const Unit *unit) {
  FOR_EACH (function, unit->functions)
    FOR_EACH_IN_BLOCK (alloca, LLVMGetEntryBasicBlock(*function))
      if (LLVMIsAAllocaInst(alloca))
        set_tag(pass, alloca, TAG_IDENTITY, NULL);
}

static unsigned legal_choices(Pass *pass, const Unit *unit, const Array *array, Part *part) {
  if (!part->indexed)
    return 1U << CHOICE_LOCAL | 1U << CHOICE_REGISTERS;
  bool resolves = false;
  int64_t widest = 0;
  int64_t widest_left = 0;
  FOR_EACH (access, part->accesses) {
    int64_t left = choices_left(&array->resolution, *access);
    resolves |= left < count_offsets((*access)->offsets);
    widest = MAX(widest, count_offsets((*access)->offsets));
    widest_left = MAX(widest_left, left);
  }
  return 1U << CHOICE_LOCAL | (unsigned)(widest <= MAX_SELECTED_OFFSETS) << CHOICE_SELECTS |
         (unsigned)(resolves && widest_left <= MAX_SELECTED_OFFSETS) << CHOICE_UNROLLED |
         (unsigned)plan_packing(pass, part) << CHOICE_PACKED |
         (unsigned)!unit->no_slab << CHOICE_SLICE;
}

static bool is_well_split(const Layout *layout) {
  const Object *object = layout->object;
  int64_t covered = 0;
  FOR_EACH (part, layout->parts) {
    if (part->begin != covered || (part->end <= covered && object->bytes))
      return false;
    FOR_EACH (access, part->accesses) {
      Offsets offsets = (*access)->offsets;
      if (is_indexed(*access) && (!part->indexed || offsets.first < part->begin ||
                                  offsets.last + (*access)->bytes > part->end))
        return false;
    }
    covered = part->end;
  }
  return covered == object->bytes;
}

Survey survey_unit(Pass *pass, const Unit *unit, Map *identities, const Map *rolled) {
  Survey survey = {.unit = unit, .identities = identities};
  FOR_EACH (function, unit->functions) {
    FunctionSurvey own = {.function = *function, .objects = analyse_allocas(pass, *function)};
    FOR_EACH (each, own.objects) {
      Object *object = *each;
      if (reason_to_skip(pass, object))
        continue;
      Array *array = NEW(pass->arena, Array, 1);
      identify(pass, array, object, identities);
      bool stays_whole = requested_place(pass, object->root) == WANT_SHARED && object->bytes;
      array->layout = stays_whole ? whole_object(pass, object) : split_object(pass, object);
      if (!invariant_holds(is_well_split(array->layout), *function,
                           "an array's parts don't tile it, or an index reaches two of them"))
        continue;
      if (!map_get(rolled, object->root))
        resolve_accesses(pass, &array->resolution, object);
      FOR_EACH (part, array->layout->parts) {
        unsigned *legal = NEW(pass->arena, unsigned, 1);
        *legal = legal_choices(pass, unit, array, part);
        map_put(pass->arena, &survey.legal, part, legal);
      }
      PUSH(pass->arena, &own.arrays, array);
      map_put(pass->arena, &survey.by_identity, array->identity, array);
    }
    PUSH(pass->arena, &survey.functions, own);
  }
  return survey;
}
