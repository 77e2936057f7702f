#include "util.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void *checked(void *allocation) {
  if (!allocation) {
    fputs("onchip: error: out of memory\n", stderr);
    exit(EXIT_TROUBLE);
  }
  return allocation;
}

char *copy(const char *text) {
  return checked(strdup(text));
}

char *format(const char *pattern, ...) {
  char *text = NULL;
  va_list arguments;
  va_start(arguments, pattern);
  int length = vasprintf(&text, pattern, arguments);
  va_end(arguments);
  return checked(length < 0 ? NULL : text);
}

void replace(char **slot, char *text) {
  free(*slot);
  *slot = text;
}

void append(char **list, char separator, const char *more) {
  replace(list, *list ? format("%s%c%s", *list, separator, more) : copy(more));
}

void strings_take(Strings *strings, char *text) {
  if (strings->count + 2 > strings->capacity) {
    strings->capacity = 2 * strings->count + 16;
    strings->items =
        (char **)checked(realloc((void *)strings->items, strings->capacity * sizeof(char *)));
  }
  strings->items[strings->count++] = text;
  strings->items[strings->count] = NULL;
}

void strings_add(Strings *strings, const char *text) {
  strings_take(strings, copy(text));
}

void strings_add_all(Strings *strings, const char *const *texts, size_t count) {
  for (size_t i = 0; i < count; i++)
    strings_add(strings, texts[i]);
}

void strings_extend(Strings *strings, const Strings *more) {
  strings_add_all(strings, (const char *const *)more->items, more->count);
}

void strings_release(Strings *strings) {
  for (size_t i = 0; i < strings->count; i++)
    free(strings->items[i]);
  free((void *)strings->items);
  *strings = (Strings){0};
}

bool equal(const char *a, const char *b) {
  return !strcmp(a, b);
}

const char *after(const char *text, const char *prefix) {
  size_t length = strlen(prefix);
  return strncmp(text, prefix, length) ? NULL : text + length;
}

bool is_one_of(const char *text, const char *words) {
  while (*words) {
    size_t length = strcspn(words, " ");
    bool is_prefix = length && words[length - 1] == '*';
    if (!strncmp(text, words, length - is_prefix) && (is_prefix || !text[length]))
      return true;
    words += length + (words[length] == ' ');
  }
  return false;
}

long leading_count(const char *text) {
  long count = strtol(text, NULL, 10);
  return count < 0 ? 0 : count > INT_MAX ? INT_MAX : count;
}

const char *skip_byte_order_mark(const char *text) {
  const char *rest = after(text, "\xEF\xBB\xBF");
  return rest ? rest : text;
}

const char *extension_of(const char *path) {
  const char *dot = strrchr(path, '.');
  return dot && !strchr(dot, '/') ? dot + 1 : "";
}

bool exists(const char *path) {
  return !access(path, F_OK);
}

bool is_regular_file(const char *path) {
  struct stat status;
  return !stat(path, &status) && S_ISREG(status.st_mode);
}

char *path_in(const char *directory, const char *path) {
  return !directory || path[0] == '/' ? copy(path) : format("%s/%s", directory, path);
}

char *display_path(const char *path) {
  char *real = realpath(path, NULL);
  char *here = realpath(".", NULL);
  const char *full = real ? real : path;
  const char *rest = here ? after(full, here) : NULL;
  char *shown = copy(rest && *rest == '/' ? rest + 1 : full);
  free(real);
  free(here);
  return shown;
}

char *read_file(const char *path, Bytes *bytes) {
  *bytes = (Bytes){0};
  bool is_input = equal(path, "-");
  int descriptor = is_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
  int error = descriptor < 0 ? errno : read_all(descriptor, bytes);
  if (descriptor >= 0 && !is_input)
    close(descriptor);
  return error ? format("cannot read %s: %s", path, strerror(error)) : NULL;
}

static int write_and_close(int descriptor, const char *data, size_t size) {
  if (descriptor < 0)
    return errno;
  int error = write_all(descriptor, data, size);
  return close(descriptor) && !error ? errno : error;
}

// `old` is the file that is there now, or NULL.
static int write_by_renaming(const char *path, const struct stat *old, const char *data,
                             size_t size) {
  char *real = realpath(path, NULL); // A link stays a link.
  const char *target = real ? real : path;
  char *temporary = format("%s.%ld.tmp", target, (long)getpid());
  int descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
  if (descriptor >= 0 && old)
    fchmod(descriptor, old->st_mode & ACCESSPERMS);
  int error = write_and_close(descriptor, data, size);
  if (!error && rename(temporary, target))
    error = errno;
  if (error && descriptor >= 0)
    unlink(temporary);
  free(temporary);
  free(real);
  return error;
}

char *write_file(const char *path, const char *data, size_t size) {
  struct stat old;
  int error = 0;
  if (!path || is_one_of(path, "- /dev/stdout")) {
    path = "standard output";
    error = write_all(STDOUT_FILENO, data, size);
  } else if (stat(path, &old)) {
    error = write_by_renaming(path, NULL, data, size);
  } else if (S_ISREG(old.st_mode)) {
    error = write_by_renaming(path, &old, data, size);
  } else {
    error = write_and_close(open(path, O_WRONLY | O_CLOEXEC), data, size);
  }
  return error ? format("cannot write %s: %s", path, strerror(error)) : NULL;
}

void put_plain(FILE *stream, const char *text) {
  for (; *text; text++) {
    bool is_control = ((unsigned char)*text < ' ' && *text != '\n') || *text == '\x7f';
    fputc(is_control ? ' ' : *text, stream);
  }
}

int complain(char *error) {
  if (!error)
    return 0;
  fputs("onchip: error: ", stderr);
  put_plain(stderr, error);
  fputc('\n', stderr);
  free(error);
  return EXIT_TROUBLE;
}

char *run_program(const Strings *argv, const char *directory, const Bytes *input,
                  Finished *finished) {
  const char *program = argv->items[0];
  int error = process_run(argv->items, directory, input ? input->data : NULL,
                          input ? input->size : 0, finished);
  if (error)
    return format("cannot run %s%s%s: %s", program, directory ? " in " : "",
                  directory ? directory : "", strerror(error));
  if (!finished->exit_code)
    return NULL;

  // The line that names the cause, which warnings and lists of includes may come before.
  const char *text = finished->err.data;
  const char *cause = strstr(text, "error: ");
  if (!cause)
    cause = strstr(text, "error   : ");
  if (!cause)
    cause = strstr(text, "fatal   : ");
  while (cause && cause > text && cause[-1] != '\n')
    cause--;
  if (!cause)
    cause = finished->signal ? strsignal(finished->signal) : text;
  return format("%s failed: %.*s", basename(program), (int)strcspn(cause, "\n"), cause);
}
