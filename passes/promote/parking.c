// Carries out the `parked_bytes` of plans and recipes, around the placing of the arrays.
#include "parking/parking.h"
#include "promote/placing.h"
#include "rewrite/steps.h"
#include "support/ir.h"

bool park_as_planned(Pass *pass, Book *book) {
  bool changed = false;
  FOR_EACH (each, book->records) {
    KernelRecord *record = *each;
    LLVMValueRef kernel = kernel_of(pass, record);
    if (!record->may_change || !parked_bytes(record) || is_left_alone(kernel))
      continue;
    Pass scratch = begin_scratch(pass);
    Values values = choose_parked(&scratch, kernel, parked_bytes(record));
    if (values.count) {
      park_values(&scratch, kernel, &values);
      record->made.plan.parked_bytes = parked_bytes(record);
      changed = true;
    }
    end_scratch(&scratch);
  }
  return changed;
}

void end_parking(Pass *pass, LLVMValueRef kernel) {
  Pass scratch = begin_scratch(pass);
  if (release_lot(&scratch, kernel))
    promote_fixed_quietly(&scratch, kernel);
  end_scratch(&scratch);
}
