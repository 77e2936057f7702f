// What every transformation is handed.
#ifndef ONCHIP_PASS_H
#define ONCHIP_PASS_H

#include "bridge/bridge.h"
#include "options.h"
#include "support/collections.h"

#include <llvm-c/Target.h>

typedef struct {
  LLVMModuleRef module;
  LLVMContextRef context;
  LLVMTargetDataRef layout;
  LLVMBuilderRef builder;
  Analyses *analyses;
  Arena *arena; // All of a pass's memory; nothing is freed by hand.
  Options options;
  unsigned clones; // Functions copied so far, against options.max_clones.
  Map reported;    // The source variables that have had their remark.
} Pass;

#endif
