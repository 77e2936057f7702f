// The call graph without its cycles: functions that call each other form one group. What holds of
// all the code that a group can run follows from its callees, so kernels that share code share the
// work of reading it.
#pragma once

#include "support/pass.h"

typedef VECTOR(struct CallGroup *) Groups;

typedef struct CallGroup {
  Values functions;
  Groups callees; // Other groups, without those that a link may replace.
  size_t rank;    // Above that of each callee.
  bool recurses;
} CallGroup;

// Of the functions that have a body.
typedef struct {
  Groups by_rank;
  Map by_function;
} CallGroups;

CallGroups find_call_groups(Pass *pass);

static inline CallGroup *group_of(const CallGroups *groups, LLVMValueRef function) {
  return map_get(&groups->by_function, function);
}

// The group and all that it can call, callees first, but for those that are keys of `done`.
Groups reached_groups(Arena *arena, CallGroup *group, const Map *done);

void sort_by_rank(Groups *groups);

// Direct recursion, for code that changes too often to keep its groups.
bool calls_itself(LLVMValueRef function);
