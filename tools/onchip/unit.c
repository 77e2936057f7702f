#include "unit.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Flags about a build's outputs and steps, which onchip decides for itself.
#define DROPPED_WITH_VALUE "-o -MF -MT -MQ -MJ -Xoffload-linker -Xlinker -Xarch_host"
#define DROPPED                                                                                    \
  "-c -S -E -M* -emit-llvm -fsyntax-only -save-temps* --save-temps* -flto* -foffload-lto* "        \
  "--cuda-host-only --cuda-compile-host-device --offload-host-only --offload-host-device "         \
  "--no-cuda-gpu-arch=* --no-offload-arch=* -fcolor-diagnostics -fdiagnostics-color* -Rpass* "     \
  "-fsave-optimization-record* -Xarch_device"
// Flags whose value must not be read as a flag.
#define KEPT_WITH_VALUE "-mllvm -Xclang -Xpreprocessor -I -D -U -isystem -iquote -include"

static Language language_of_extension(const char *path) {
  const char *extension = extension_of(path);
  if (!strcasecmp(extension, "cu") || !strcasecmp(extension, "cuh"))
    return LANGUAGE_CUDA;
  if (!strcasecmp(extension, "cl") || !strcasecmp(extension, "opencl"))
    return LANGUAGE_OPENCL;
  if (!strcasecmp(extension, "ll") || !strcasecmp(extension, "bc"))
    return LANGUAGE_IR;
  return LANGUAGE_UNKNOWN;
}

Unit *units_add(Units *units, const char *path) {
  units->items = checked(realloc(units->items, (units->count + 1) * sizeof(Unit)));
  Unit *unit = &units->items[units->count++];
  *unit = (Unit){.path = copy(path), .language = language_of_extension(path)};
  return unit;
}

void units_drop_last(Units *units) {
  Unit *unit = &units->items[--units->count];
  char *texts[] = {unit->path,        unit->directory, unit->arch,      unit->level,
                   unit->fp_contract, unit->options,   unit->llvm_flags};
  for (size_t i = 0; i < LENGTH(texts); i++)
    free(texts[i]);
  strings_release(&unit->clang_flags);
  strings_release(&unit->ptxas_flags);
}

void units_release(Units *units) {
  while (units->count)
    units_drop_last(units);
  free(units->items);
  units->items = NULL;
}

static Language language_named(const char *name) {
  return equal(name, "cuda")            ? LANGUAGE_CUDA
         : is_one_of(name, "opencl cl") ? LANGUAGE_OPENCL
         : equal(name, "ir")            ? LANGUAGE_IR
                                        : LANGUAGE_UNKNOWN;
}

const char *unit_name(const Unit *unit) {
  return equal(unit->path, "-") ? "<stdin>" : unit->path;
}

static void keep_pair(Unit *unit, const char *flag, const char *value) {
  STRINGS_ADD(&unit->clang_flags, flag, value);
  if (equal(flag, "-mllvm"))
    append(&unit->llvm_flags, ' ', value);
}

// Returns whether the flag takes `value`.
static bool add_pair(Unit *unit, const char *flag, const char *value) {
  if (equal(flag, "-x"))
    unit->language = language_named(value);
  else if (equal(flag, "-Xcuda-ptxas"))
    strings_add(&unit->ptxas_flags, value);
  else if (equal(flag, "-mllvm") && after(value, "-onchip-options="))
    append(&unit->options, ';', strchr(value, '=') + 1);
  else if (is_one_of(flag, KEPT_WITH_VALUE))
    keep_pair(unit, flag, value);
  else
    return is_one_of(flag, DROPPED_WITH_VALUE);
  return true;
}

// Flags that clang needs, and that later stages must hear of too.
static void observe(Unit *unit, const char *flag) {
  if (is_one_of(flag, "-O0 -O1 -O2 -O3 -Os -Oz"))
    replace(&unit->level, copy(flag + 2));
  else if (is_one_of(flag, "-O -Og"))
    replace(&unit->level, copy("1"));
  else if (is_one_of(flag, "-O4 -Ofast"))
    replace(&unit->level, copy("3"));
  else if (is_one_of(flag, "-ffp-contract=fast -ffast-math -cl-fast-relaxed-math"))
    replace(&unit->fp_contract, copy("fast"));
  else if (after(flag, "-ffp-contract="))
    replace(&unit->fp_contract, copy("on")); // The front end has marked what may fuse.
  else if (is_one_of(flag, "-fgpu-rdc -fcuda-rdc"))
    strings_add(&unit->ptxas_flags, "-c");
  else if (is_one_of(flag, "-g -g0 -g1 -g2 -g3 -ggdb* -gdwarf* -gline-*"))
    unit->wants_debug_info = !equal(flag, "-g0");
  else if (is_one_of(flag, "-nocudainc -nogpuinc --no-offload-inc --cuda-path=*"))
    unit->picks_headers = true;
}

static void add_single(Unit *unit, const char *flag) {
  if (is_one_of(flag, "--cuda-gpu-arch=* --offload-arch=*")) {
    // Of several architectures, the last is measured.
    const char *comma = strrchr(flag, ',');
    const char *arch = (comma ? comma : strchr(flag, '=')) + 1;
    if (!equal(arch, "native"))
      replace(&unit->arch, copy(arch));
  } else if (after(flag, "-x")) {
    unit->language = language_named(flag + 2);
  } else if (!is_one_of(flag, DROPPED) &&
             !(is_one_of(flag, "-fplugin=* -fpass-plugin=*") && strstr(flag, "OnChip-"))) {
    observe(unit, flag);
    strings_add(&unit->clang_flags, flag);
  }
}

void unit_add_clang_flags(Unit *unit, const Strings *flags) {
  for (size_t i = 0; i < flags->count; i++) {
    if (i + 1 < flags->count && add_pair(unit, flags->items[i], flags->items[i + 1]))
      i++;
    else
      add_single(unit, flags->items[i]);
  }
}

void unit_add_arguments(Unit *unit, const Arguments *arguments) {
  unit_add_clang_flags(unit, &arguments->clang_flags);
  if (arguments->language)
    unit->language = language_named(arguments->language);
  if (arguments->arch)
    replace(&unit->arch, copy(arguments->arch));
  if (arguments->options)
    append(&unit->options, ';', arguments->options);
}
