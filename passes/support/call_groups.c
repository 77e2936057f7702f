#include "support/call_groups.h"

#include "support/ir.h"

#include <stdlib.h>

typedef struct {
  Arena *arena;
  CallGroups groups;
} Grouping;

static void add_group(void *state, const LLVMValueRef *functions, size_t count, bool recurses) {
  Grouping *grouping = state;
  CallGroup *group = NEW(grouping->arena, CallGroup, 1);
  group->rank = grouping->groups.by_rank.count;
  group->recurses = recurses;
  for (size_t i = 0; i < count; i++) {
    PUSH(grouping->arena, &group->functions, functions[i]);
    map_put(grouping->arena, &grouping->groups.by_function, functions[i], group);
  }
  PUSH(grouping->arena, &grouping->groups.by_rank, group);
}

static void tell_callers(Arena *arena, const CallGroups *groups, LLVMValueRef function) {
  CallGroup *callee = group_of(groups, function);
  FOR_EACH_USE (use, function) {
    if (direct_callee(LLVMGetUser(use)) != function)
      continue;
    CallGroup *caller = group_of(groups, function_of(LLVMGetUser(use)));
    Groups *callees = &caller->callees;
    if (caller != callee && (!callees->count || callees->at[callees->count - 1] != callee))
      PUSH(arena, callees, callee);
  }
}

CallGroups find_call_groups(Pass *pass) {
  Grouping grouping = {.arena = pass->arena};
  bridge_visit_call_groups(pass->module, add_group, &grouping);
  FOR_EACH (group, grouping.groups.by_rank)
    FOR_EACH (function, (*group)->functions)
      if (bridge_has_final_body(*function))
        tell_callers(pass->arena, &grouping.groups, *function);
  return grouping.groups;
}

static int compare_ranks(const void *left, const void *right) {
  const CallGroup *a = *(CallGroup *const *)left;
  const CallGroup *b = *(CallGroup *const *)right;
  return (a->rank > b->rank) - (a->rank < b->rank);
}

void sort_by_rank(Groups *groups) {
  if (groups->count)
    qsort((void *)groups->at, groups->count, sizeof *groups->at, compare_ranks);
}

Groups reached_groups(Arena *arena, CallGroup *group, const Map *done) {
  Groups reached = {0};
  Map seen = {0};
  if (!map_get(done, group))
    PUSH(arena, &reached, group);
  for (size_t next = 0; next < reached.count; next++)
    FOR_EACH (callee, reached.at[next]->callees)
      if (!map_get(done, *callee) && set_add(arena, &seen, *callee))
        PUSH(arena, &reached, *callee);
  sort_by_rank(&reached);
  return reached;
}

bool calls_itself(LLVMValueRef function) {
  FOR_EACH_USE (use, function)
    if (direct_callee(LLVMGetUser(use)) == function && function_of(LLVMGetUser(use)) == function)
      return true;
  return false;
}
