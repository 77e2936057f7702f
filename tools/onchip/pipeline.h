// From a file to unoptimised IR through clang, and from there to PTX through libonchip.
#ifndef ONCHIP_TOOLS_PIPELINE_H
#define ONCHIP_TOOLS_PIPELINE_H

#include "onchip/onchip.h"
#include "toolchain.h"
#include "unit.h"

typedef struct {
  bool stock;
  bool keep_debug_info;
  const char *emit; // NULL for PTX.
  onchip_remark_handler handler;
  void *user;
} Build;

// Settles the unit's language, and its architecture unless it is IR. The IR always has debug info,
// for the remarks. clang's own diagnostics go to `log`, which may be NULL. Free the IR either way.
char *pipeline_read(Unit *unit, const Toolchain *toolchain, bool keep_debug_info, FILE *log,
                    Bytes *ir);

// Free the output either way.
char *pipeline_build(const Unit *unit, const Toolchain *toolchain, const Build *build,
                     const Bytes *ir, Bytes *output);

// Finds a wrong architecture or option before any time is spent on the input.
char *pipeline_check_settings(const Unit *unit, const Toolchain *toolchain);

#endif
