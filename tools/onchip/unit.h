// One file to compile, with its compiler flags sorted by the stage that needs each.
#ifndef ONCHIP_TOOLS_UNIT_H
#define ONCHIP_TOOLS_UNIT_H

#include "arguments.h"

typedef enum { LANGUAGE_UNKNOWN, LANGUAGE_CUDA, LANGUAGE_OPENCL, LANGUAGE_IR } Language;

// A string that nothing gave is NULL.
typedef struct {
  char *path;      // "-" for standard input.
  char *directory; // Where clang runs.
  Language language;
  Strings clang_flags, ptxas_flags;
  char *arch, *level, *fp_contract, *options, *llvm_flags;
  bool wants_debug_info;
  bool picks_headers; // Its flags name a toolkit, or ask for no CUDA headers.
} Unit;

typedef struct {
  Unit *items;
  size_t count;
} Units;

Unit *units_add(Units *units, const char *path);
void units_drop_last(Units *units);
void units_release(Units *units);

void unit_add_clang_flags(Unit *unit, const Strings *flags);
// The command line has the last word.
void unit_add_arguments(Unit *unit, const Arguments *arguments);

const char *unit_name(const Unit *unit);

#endif
