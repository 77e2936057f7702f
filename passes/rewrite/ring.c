// A large array of which only a sliding window is live becomes a ring, which can take any place.
#include "object/requests.h"
#include "object/window.h"
#include "rewrite/rewrite.h"
#include "rewrite/steps.h"
#include "support/ir.h"

#include <inttypes.h>

// A smaller array finds a place as it is, and a ring costs a mask at each access.
enum { LEAST_ARRAY_BYTES = 256, LEAST_SHRINKAGE = 4 };

static bool fold_part(Pass *pass, Part *part) {
  if (!part->indexed || part_bytes(part) <= LEAST_ARRAY_BYTES)
    return false;
  int64_t most = MIN(part_bytes(part) / LEAST_SHRINKAGE, pass->options.max_object_bytes);
  part->ring_bytes = window_bytes(pass, part, most);
  if (!part->ring_bytes)
    return false;
  const Object *object = part->object;
  Subject subject = describe_object(pass, object->root, (uint64_t)object->bytes);
  remark_changed(pass, object->function, subject.location, "ring",
                 format_text(pass->arena,
                             "only a window of '%s' is live, so %" PRId64
                             " bytes become a ring of %" PRId64,
                             subject.name, part_bytes(part), part->ring_bytes));
  return true;
}

bool fold_windows(Pass *pass, LLVMValueRef function) {
  Layouts layouts = {0};
  FOR_EACH_IN_BLOCK (alloca, LLVMGetEntryBasicBlock(function)) {
    uint64_t bytes = 0;
    if (!LLVMIsAAllocaInst(alloca) || !bridge_static_alloca_bytes(alloca, &bytes) ||
        bytes <= LEAST_ARRAY_BYTES)
      continue;
    Object *object = analyse_object(pass, alloca, bytes, LLVMGetAlignment(alloca));
    if (!may_reshape(pass, object))
      continue;
    Layout *layout = split_object(pass, object);
    bool folds = false;
    FOR_EACH (part, layout->parts)
      folds |= fold_part(pass, part);
    if (folds)
      PUSH(pass->arena, &layouts, layout);
  }
  rewrite_objects(pass, &layouts);
  if (layouts.count) {
    promote_fixed(pass, function);
    tidy_function(pass, function);
  }
  return layouts.count;
}
