// onchip compile
#include "commands.h"
#include "pipeline.h"
#include "ptxas.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

typedef struct {
  const Unit *unit;
  bool remarks;
} Listener;

static void print_remark(const onchip_remark *remark, void *user) {
  const Listener *listener = user;
  bool is_warning = remark->kind == ONCHIP_REMARK_WARNING;
  if (!is_warning && (!listener->remarks || equal(remark->name, "Kernel")))
    return;
  onchip_location at = remark->location;
  char *place = at.line ? display_path(at.file) : copy(unit_name(listener->unit));
  if (at.line)
    replace(&place, format("%s:%u:%u", place, at.line, at.column ? at.column : 1));
  char *line = format("%s: %s: %s\n", place, is_warning ? "warning" : "remark", remark->message);
  put_plain(stderr, line);
  free(line);
  free(place);
}

static const char *form_of(const Arguments *arguments) {
  const char *extension = arguments->output ? extension_of(arguments->output) : "";
  return arguments->emit                   ? arguments->emit
         : !strcasecmp(extension, "ll")    ? "llvm"
         : !strcasecmp(extension, "bc")    ? "bitcode"
         : !strcasecmp(extension, "cubin") ? "cubin"
                                           : "ptx";
}

static char *check_request(const Arguments *arguments, const Toolchain *toolchain) {
  const char *form = form_of(arguments);
  if (arguments->files.count != 1)
    return copy("compile takes one file, or - for standard input");
  if (equal(form, "cubin") && !toolchain->ptxas)
    return copy("a cubin needs ptxas: name a CUDA toolkit with --cuda-path");
  if (is_one_of(form, "cubin bitcode") && !arguments->output && isatty(STDOUT_FILENO))
    return format("%s output is binary: name a file with -o", form);
  return protect_input(arguments, arguments->files.items[0]);
}

// Replaces the PTX in `code` by its cubin.
static char *assemble(const Unit *unit, const Toolchain *toolchain, Bytes *code) {
  Bytes ptx = *code;
  char *log = NULL;
  char *error = ptxas_assemble(toolchain->ptxas, unit, &ptx, code, &log);
  free(ptx.data);
  free(log);
  return error;
}

static char *compile(Unit *unit, const Arguments *arguments, const Toolchain *toolchain) {
  const char *form = form_of(arguments);
  bool is_cubin = equal(form, "cubin");
  Bytes ir = {0};
  Bytes code = {0};
  char *error = pipeline_check_settings(unit, toolchain);
  if (!error)
    error = pipeline_read(unit, toolchain, unit->wants_debug_info, stderr, &ir);
  Build build = {.stock = arguments->stock,
                 .keep_debug_info = unit->wants_debug_info || unit->language == LANGUAGE_IR,
                 .emit = is_cubin ? NULL : form,
                 .handler = print_remark,
                 .user = &(Listener){unit, arguments->remarks}};
  if (!error)
    error = pipeline_build(unit, toolchain, &build, &ir, &code);
  if (!error && is_cubin)
    error = assemble(unit, toolchain, &code);
  if (!error)
    error = write_file(arguments->output, code.data, code.size);
  free(ir.data);
  free(code.data);
  return error;
}

int command_compile(const Arguments *arguments, const Toolchain *toolchain) {
  char *error = check_request(arguments, toolchain);
  if (error)
    return complain(error);
  Units units = {0};
  Unit *unit = units_add(&units, arguments->files.items[0]);
  unit_add_arguments(unit, arguments);
  error = compile(unit, arguments, toolchain);
  units_release(&units);
  return complain(error);
}
