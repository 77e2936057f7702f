// Each returns the process's exit status.
#ifndef ONCHIP_TOOLS_COMMANDS_H
#define ONCHIP_TOOLS_COMMANDS_H

#include "arguments.h"
#include "toolchain.h"

int command_compile(const Arguments *arguments, const Toolchain *toolchain);
int command_report(const Arguments *arguments, const Toolchain *toolchain);
int command_check(const Arguments *arguments, const Toolchain *toolchain);

#endif
