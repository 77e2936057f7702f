// Turns IR from any front end into a verified module, ready for the machine that compiles it.
// Whatever is wrong ends the worker with an error record.
#ifndef ONCHIP_TOOLS_LOAD_H
#define ONCHIP_TOOLS_LOAD_H

#include "libonchip/process.h"

#include <llvm-c/TargetMachine.h>

typedef struct {
  const char *name;
  Bytes ir;
  const char *arch, *ptx_version, *libdevice, *llvm_flags; // "" for the default.
  LLVMCodeGenOptLevel level;
} LoadRequest;

LLVMModuleRef load_module(LLVMContextRef context, const LoadRequest *request,
                          LLVMTargetMachineRef *machine);

// One that the module calls and does not define, or NULL.
const char *missing_libdevice_function(LLVMModuleRef module);

#endif
