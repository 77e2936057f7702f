#include "survey.h"

#include "database.h"
#include "measure.h"
#include "model.h"
#include "pipeline.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  const Units *units;
  const Toolchain *toolchain;
  bool with_stock, shows_progress;
  pthread_mutex_t lock; // Guards what follows.
  size_t started, finished;
  json_t *files;
} Work;

static void show_progress(const Work *work, const json_t *file) {
  bool is_terminal = isatty(STDERR_FILENO);
  fprintf(stderr, "%s[%zu/%zu] ", is_terminal ? "\r\033[K" : "", work->finished,
          work->units->count);
  put_plain(stderr, text_at(file, "path"));
  if (!is_terminal)
    fputc('\n', stderr);
  else if (work->finished == work->units->count)
    fputs("\r\033[K", stderr);
}

static void *measure_files(void *shared) {
  Work *work = shared;
  pthread_mutex_lock(&work->lock);
  while (work->started < work->units->count) {
    size_t index = work->started++;
    pthread_mutex_unlock(&work->lock);
    json_t *file = measure_file(&work->units->items[index], work->toolchain, work->with_stock);
    pthread_mutex_lock(&work->lock);
    json_array_set_new(work->files, index, file);
    work->finished++;
    if (work->shows_progress)
      show_progress(work, file);
  }
  pthread_mutex_unlock(&work->lock);
  return NULL;
}

static size_t count_cores(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) ? 1 : (size_t)CPU_COUNT(&cores);
}

static void run_in_parallel(Work *work, size_t jobs) {
  pthread_t *threads = checked(calloc(work->units->count, sizeof *threads));
  size_t extra = 0;
  while (extra + 1 < jobs && extra + 1 < work->units->count &&
         !pthread_create(&threads[extra], NULL, measure_files, work))
    extra++;
  measure_files(work);
  while (extra)
    pthread_join(threads[--extra], NULL);
  free(threads);
}

static char *gather_units(const Arguments *arguments, const Toolchain *toolchain, Units *units) {
  char *error = NULL;
  if (arguments->database)
    error = database_read(arguments->database, &arguments->files, units);
  else if (!arguments->files.count)
    error = copy("name a file, or a project with -p");
  for (size_t i = 0; i < arguments->files.count && !arguments->database; i++)
    units_add(units, arguments->files.items[i]);
  for (size_t i = 0; i < units->count && !error; i++) {
    unit_add_arguments(&units->items[i], arguments);
    error = protect_input(arguments, units->items[i].path);
  }
  Unit settings = {.path = "-", .arch = (char *)arguments->arch, .options = arguments->options};
  return error ? error : pipeline_check_settings(&settings, toolchain);
}

char *survey(const Arguments *arguments, const Toolchain *toolchain, bool with_stock,
             json_t **report) {
  *report = NULL;
  Units units = {0};
  char *error = gather_units(arguments, toolchain, &units);
  if (!error) {
    Work work = {.units = &units,
                 .toolchain = toolchain,
                 .with_stock = with_stock,
                 .shows_progress = arguments->database || isatty(STDERR_FILENO),
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .files = json_array()};
    for (size_t i = 0; i < units.count; i++)
      json_array_append_new(work.files, json_null());
    *report =
        json_pack("{ss si ss ss so}", "format", REPORT_FORMAT, "version", REPORT_VERSION, "onchip",
                  onchip_version(), "llvm", onchip_llvm_version(), "files", work.files);
    run_in_parallel(&work, arguments->jobs == NOT_GIVEN ? count_cores() : (size_t)arguments->jobs);
  }
  units_release(&units);
  return error;
}

int complain_of_files(const json_t *report) {
  int status = EXIT_SUCCESS;
  FOR_EACH_ITEM (file, json_object_get(report, "files")) {
    const char *path = text_at(file, "path");
    const char *error = text_at(file, "error");
    if (*error)
      status =
          complain(strstr(error, basename(path)) ? copy(error) : format("%s: %s", path, error));
  }
  return status;
}
