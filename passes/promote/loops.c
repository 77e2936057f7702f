// Carries out the `unroll` of plans and recipes, in each kernel and the callees that serve it
// alone.
#include "loops/loops.h"
#include "kernel/callees.h"
#include "promote/placing.h"
#include "support/ir.h"

// A plan whose arrays were not found is not used at all.
static bool is_due(const KernelRecord *record) {
  return record->may_change && unroll_factor(record) && !missed_its_arrays(record);
}

bool unroll_as_planned(Pass *pass, Book *book) {
  bool is_asked = false;
  FOR_EACH (record, book->records)
    is_asked |= is_due(*record);
  if (!is_asked)
    return false;
  bool changed = false;
  CallGroups groups = find_call_groups(pass);
  Adoptions adoptions = start_adoptions(pass, &groups);
  FOR_EACH (group, groups.by_rank) {
    LLVMValueRef function = (*group)->functions.at[0];
    KernelRecord *record = record_of(book, map_get(&adoptions.owners, *group));
    if (!record || !is_due(record) || is_left_alone(function))
      continue;
    Pass scratch = begin_scratch(pass);
    use_options_of(&scratch, function);
    if (unroll_inner_loops(&scratch, function, (unsigned)unroll_factor(record))) {
      record->made.plan.unroll = unroll_factor(record);
      changed = true;
    }
    end_scratch(&scratch);
  }
  return changed;
}
