// onchip tune
#include "base/files.h"
#include "commands.h"
#include "nvcc/supervisor.h"
#include "tune/session.h"
#include "tune/table.h"
#include "tune/tally.h"
#include "tune/winners.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

// The folder is what runs that end together lock, since each replaces the file.
static char *open_folder_of(const char *path, int *descriptor) {
  char *own = copy(path);
  const char *folder = dirname(own);
  *descriptor = access(folder, W_OK) ? -1 : open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  char *error = *descriptor < 0 ? format("cannot write %s: %s", path, strerror(errno)) : NULL;
  free(own);
  return error;
}

// An interrupt ends the program and removes the logs. The program keeps the user's TMPDIR.
static char *supervise(char **folder) {
  char *home = getenv("TMPDIR") ? copy(getenv("TMPDIR")) : NULL;
  continue_supervised();
  char *error = scratch_create(folder);
  if (home)
    setenv("TMPDIR", home, true);
  else
    unsetenv("TMPDIR");
  free(home);
  return error;
}

static char *explain_emptiness(const char *program, const json_t *logs, const json_t *kernels) {
  if (!json_array_size(logs))
    return format("%s did not start CUDA, or found no driver", program);
  if (!json_array_size(kernels))
    return format("%s launched no kernel", program);
  bool are_all_captured = true;
  FOR_EACH_ITEM (kernel, kernels) {
    if (has(kernel, "manifest"))
      return NULL;
    are_all_captured &= !*text_at(kernel, "name") || has(kernel, "skip");
  }
  return are_all_captured
             ? format("%s launches its kernels only in graphs, which can't be tuned", program)
             : format("%s is no tuning build, or launched none of its tune-kernels: build it from "
                      "clean with ONCHIP_OPTIONS=tune=on, by 'onchip nvcc' or by clang with the "
                      "plugin, and with optimisation",
                      program);
}

static char *measure(const CommandLine *arguments, json_t **kernels) {
  char *folder = NULL;
  json_t *logs = NULL;
  char *error = supervise(&folder);
  Session session = {&arguments->compiler_flags, arguments->budget > 0 ? arguments->budget : 0,
                     arguments->cupti, folder};
  if (!error)
    error = run_session(&session, &logs);
  char *cause = tally_logs(logs, kernels);
  if (cause)
    replace(&error, cause);
  if (!error)
    error = explain_emptiness(session.program->items[0], logs, *kernels);
  json_decref(logs);
  scratch_remove(folder);
  return error;
}

// As one word of a shell.
static char *quoted(const char *text) {
  if (!strpbrk(text, " \t\n'\"\\$`&|;<>()"))
    return copy(text);
  char *word = copy("'");
  for (; *text; text++)
    replace(&word, *text == '\'' ? format("%s'\\''", word) : format("%s%c", word, *text));
  replace(&word, format("%s'", word));
  return word;
}

static char *update_plan(const char *path, const json_t *kernels, bool keeps_differing) {
  json_t *plan = NULL;
  char *error = read_old_plan(path, &plan);
  if (!error) {
    enter_winners(plan, kernels, keeps_differing);
    // First, since a reader of the table may close its pipe.
    error = write_json_file(path, plan);
    print_table(stdout, kernels, keeps_differing);
  }
  char *full = error ? NULL : realpath(path, NULL);
  if (full) {
    replace(&full, quoted(full));
    replace(&full, format("To apply the plan, build with ONCHIP_OPTIONS=plan=%s\n", full));
    put_plain(stdout, full);
  }
  free(full);
  json_decref(plan);
  return error;
}

int command_tune(const CommandLine *arguments, const Toolchain *toolchain) {
  (void)toolchain;
  if (arguments->files.count || !arguments->compiler_flags.count)
    return complain(copy("name the program after --, as in 'onchip tune -- ./program ARGUMENT'"));
  if (!arguments->budget)
    return complain(copy("--budget must be at least 1"));
  const char *path = arguments->output ? arguments->output : ONCHIP_DEFAULT_PLAN;
  if (equal(path, "-"))
    return complain(copy("the plan must go to a file, since standard output is the program's"));
  if (path[strlen(path) - 1] == '/')
    return complain(format("the plan must go to a file, and %s names a folder", path));
  json_t *plan = NULL;
  json_t *kernels = NULL;
  int folder = -1;
  // What would fail after the run fails before it.
  char *error = read_old_plan(path, &plan);
  if (!error)
    error = open_folder_of(path, &folder);
  if (!error && (error = measure(arguments, &kernels)) && exists(path))
    replace(&error, format("%s; %s is left as it was", error, path));
  if (!error) {
    flock(folder, LOCK_EX);
    error = update_plan(path, kernels, arguments->keeps_differing);
  }
  if (folder >= 0)
    close(folder);
  json_decref(kernels);
  json_decref(plan);
  return complain(error);
}
