// A pass is told nothing of the steps that follow it, so they are read from the command lines of
// clang's driver and front end. The options ptxas and ptxas-flags serve any other host.
#include "verdict/toolkit.h"

#include "kernel/traits.h"
#include "support/ir.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  Arena *arena;
  CommandLine words;
} Collector;

static void collect(void *state, const char *word) {
  Collector *collector = state;
  PUSH(collector->arena, &collector->words, word);
}

static bool is_word(const char *word, const char *expected) {
  return strcmp(word, expected) == 0;
}

static const char *after(const char *word, const char *prefix) {
  return starts_with(word, prefix) ? word + strlen(prefix) : NULL;
}

// The file that the option at *at names, in one word or two; null for any other option.
static const char *file_of(const CommandLine *words, size_t *at, const char *option) {
  const char *rest = after(words->at[*at], option);
  if (rest && !*rest && *at + 1 < words->count)
    return words->at[++*at];
  return rest && *rest == '=' ? rest + 1 : NULL;
}

// The driver reads its configuration files ahead of its command line.
static CommandLine command_line_of(Arena *arena, pid_t process) {
  Collector raw = {.arena = arena};
  bridge_visit_words(arena, format_text(arena, "/proc/%d/cmdline", process), collect, &raw);
  Collector given = {.arena = arena};
  FOR_EACH (word, raw.words)
    if (**word == '@')
      bridge_visit_response(arena, *word + 1, collect, &given);
    else
      collect(&given, *word);
  Collector all = {.arena = arena};
  for (size_t i = 0; i < given.words.count; i++) {
    const char *file = file_of(&given.words, &i, "--config");
    if (file)
      bridge_visit_response(arena, file, collect, &all);
    else if (i == 0)
      collect(&all, given.words.at[0]);
  }
  for (size_t i = 1; i < given.words.count; i++)
    collect(&all, given.words.at[i]);
  return all.words;
}

static CommandLine expand_options_files(Arena *arena, const CommandLine *flags) {
  Collector all = {.arena = arena};
  for (size_t i = 0; i < flags->count; i++) {
    const char *files =
        file_of(flags, &i, starts_with(flags->at[i], "--") ? "--options-file" : "-optf");
    if (!files)
      collect(&all, flags->at[i]);
    char *rest = (char *)format_text(arena, "%s", files ? files : "");
    for (const char *file = NULL; (file = strtok_r(rest, ",", &rest));)
      bridge_visit_response(arena, file, collect, &all);
  }
  return all.words;
}

static void add_flags(Arena *arena, Toolkit *toolkit, const char *text, size_t length) {
  char *rest = (char *)format_text(arena, "%.*s", (int)length, text);
  for (const char *flag = NULL; (flag = strtok_r(rest, " \t", &rest));)
    PUSH(arena, &toolkit->flags, flag);
}

// As the driver translates its own; with none, it tells ptxas not to optimise.
static const char *ptxas_level(const char *level) {
  if (!level || is_word(level, "0"))
    return "-O0";
  if (is_word(level, "3") || is_word(level, "4") || is_word(level, "fast"))
    return "-O3";
  return is_word(level, "1") || !*level ? "-O1" : "-O2";
}

// Returns the path of the driver's ptxas, or null where it looks in PATH.
static const char *read_driver(Arena *arena, const CommandLine *words, const char *arch,
                               Toolkit *toolkit) {
  const char *ptxas = NULL;
  const char *root = NULL;
  const char *level = NULL;
  bool debugs = false;
  bool forgoes_optimising = false;
  CommandLine extra = {0};
  for (size_t i = 1; i < words->count; i++) {
    const char *word = words->at[i];
    const char *scope = after(word, "-Xarch_");
    if (is_word(word, "-Xcuda-ptxas") && i + 1 < words->count)
      PUSH(arena, &extra, words->at[++i]);
    else if (scope ? !is_word(scope, "device") && !is_word(scope, arch) &&
                         !starts_with(scope, "nvptx")
                   : starts_with(word, "-X") && !strchr(word, '='))
      i++;
    else if (after(word, "--ptxas-path="))
      ptxas = after(word, "--ptxas-path=");
    else if (after(word, "--cuda-path="))
      root = after(word, "--cuda-path=");
    else if (starts_with(word, "-O"))
      level = after(word, "-O");
    else if (starts_with(word, "-g"))
      debugs = !is_word(word, "-g0") && !starts_with(word, "-gline");
    else if (strstr(word, "-cuda-noopt-device-debug"))
      forgoes_optimising = !starts_with(word, "--no-");
    else if (starts_with(word, "-f") && (strstr(word, "gpu-rdc") || strstr(word, "cuda-rdc")))
      toolkit->is_relocatable = !starts_with(word, "-fno-");
  }
  const char *optimising = debugs && forgoes_optimising
                               ? "-g --dont-merge-basicblocks --return-at-end"
                               : ptxas_level(level);
  add_flags(arena, toolkit, optimising, strlen(optimising));
  FOR_EACH (flag, extra)
    PUSH(arena, &toolkit->flags, *flag);
  return ptxas || !root ? ptxas : format_text(arena, "%s/bin/ptxas", root);
}

// The front end has a process of its own unless it is the driver's only job.
static const char *read_clang(Arena *arena, const char *arch, Toolkit *toolkit) {
  CommandLine own = command_line_of(arena, getpid());
  bool is_front_end = own.count > 1 && is_word(own.at[1], "-cc1");
  CommandLine driver = is_front_end ? command_line_of(arena, getppid()) : own;
  bool loads_plugin = false;
  FOR_EACH (word, driver)
    loads_plugin |= starts_with(*word, "-fpass-plugin=");
  const char *ptxas = loads_plugin ? read_driver(arena, &driver, arch, toolkit) : NULL;
  for (size_t i = 0; is_front_end && i < own.count; i++) {
    const char *library = strstr(own.at[i], "/nvvm/libdevice/");
    toolkit->is_relocatable |=
        is_word(own.at[i], "-fgpu-rdc") || is_word(own.at[i], "-fopenmp-is-target-device");
    if (library && !ptxas)
      ptxas = format_text(arena, "%.*s/bin/ptxas", (int)(library - own.at[i]), own.at[i]);
  }
  return ptxas;
}

static const char *runnable(const char *path) {
  return path && access(path, X_OK) == 0 ? path : NULL;
}

static const char *search_path(Arena *arena, const char *name) {
  const char *root = getenv("CUDA_PATH");
  const char *path = getenv("PATH");
  char *rest =
      (char *)format_text(arena, "%s:%s/bin", path ? path : "", root ? root : "/usr/local/cuda");
  const char *found = NULL;
  for (const char *folder = NULL; !found && (folder = strtok_r(rest, ":", &rest));)
    found = runnable(format_text(arena, "%s/%s", folder, name));
  return found;
}

static bool needs_linking(Pass *pass) {
  FOR_EACH_FUNCTION (function, pass->module)
    if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) && !is_built_in(function))
      return true;
  for (LLVMValueRef variable = LLVMGetFirstGlobal(pass->module); variable;
       variable = LLVMGetNextGlobal(variable))
    if (LLVMIsDeclaration(variable) && LLVMGetFirstUse(variable) &&
        space_of(variable) != SPACE_SHARED)
      return true;
  return false;
}

// Flags that only report, or make an error of a report, are dropped.
static void read_flags(Toolkit *toolkit) {
  size_t kept = 0;
  for (size_t i = 0; i < toolkit->flags.count; i++) {
    const char *flag = toolkit->flags.at[i];
    const char *name = flag + strspn(flag, "-");
    const char *count = after(name, "maxrregcount");
    if (count && (*count == '=' || i + 1 < toolkit->flags.count))
      toolkit->max_registers = (int)strtol(*count ? count + 1 : toolkit->flags.at[i + 1], NULL, 10);
    toolkit->bounds_blocks |= starts_with(name, "maxntid");
    if (is_word(flag, "-c") || is_word(name, "compile-only"))
      toolkit->is_relocatable = true;
    else if (!is_word(flag, "-v") && !is_word(name, "verbose") && !is_word(name, "Werror") &&
             !is_word(name, "warning-as-error"))
      toolkit->flags.at[kept++] = flag;
  }
  toolkit->flags.count = kept;
}

static const char *architecture_of(Pass *pass) {
  FOR_EACH_FUNCTION (function, pass->module)
    if (!LLVMIsDeclaration(function) && string_attribute(function, "target-cpu"))
      return string_attribute(function, "target-cpu");
  return NULL;
}

Toolkit find_toolkit(Pass *pass) {
  Arena *arena = pass->arena;
  const Options *options = pass->build_options;
  const char *arch = architecture_of(pass);
  Toolkit toolkit = {0};
  const char *own = read_clang(arena, arch ? arch : "", &toolkit);
  add_flags(arena, &toolkit, options->ptxas_flags.start, options->ptxas_flags.length);
  toolkit.flags = expand_options_files(arena, &toolkit.flags);
  read_flags(&toolkit);
  const char *named = options->ptxas.length ? format_text(arena, "%.*s", (int)options->ptxas.length,
                                                          options->ptxas.start)
                                            : NULL;
  if (options->asks_no_ptxas) {
    toolkit.absence = "the option ptxas is off";
  } else if (!arch || !bridge_can_run_trials(pass->analyses)) {
    toolkit.absence = "the compiler names no GPU architecture to ask ptxas about";
  } else if (named) {
    toolkit.ptxas = strchr(named, '/') ? runnable(named) : search_path(arena, named);
    toolkit.absence = format_text(arena, "'%s' cannot be run", named);
    if (!toolkit.ptxas)
      bridge_diagnose_module(REMARK_ERROR, pass->context,
                             format_text(arena, "option 'ptxas': %s", toolkit.absence));
  } else {
    toolkit.ptxas = runnable(own) ? own : search_path(arena, "ptxas");
    toolkit.absence = "no ptxas was found";
  }
  toolkit.is_relocatable |=
      toolkit.ptxas && !bridge_ptx_source(pass->analyses) && needs_linking(pass);
  return toolkit;
}
