// Strings and files for the command. Running out of memory ends it. A function that can fail
// returns an owned message, or NULL for success.
#ifndef ONCHIP_TOOLS_UTIL_H
#define ONCHIP_TOOLS_UTIL_H

#include "libonchip/process.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#define LENGTH(array) (sizeof(array) / sizeof(array)[0])

enum { EXIT_LIMIT_BROKEN = 1, EXIT_TROUBLE = 2 };

// Owned strings with a NULL after the last, as argv has.
typedef struct {
  char **items;
  size_t count, capacity;
} Strings;

void strings_add(Strings *strings, const char *text);
// Takes ownership of `text`.
void strings_take(Strings *strings, char *text);
void strings_add_all(Strings *strings, const char *const *texts, size_t count);
void strings_extend(Strings *strings, const Strings *more);
void strings_release(Strings *strings);
#define STRINGS_ADD(strings, ...)                                                                  \
  strings_add_all(strings, (const char *[]){__VA_ARGS__}, LENGTH(((const char *[]){__VA_ARGS__})))

void *checked(void *allocation);
char *copy(const char *text);
__attribute__((format(printf, 1, 2))) char *format(const char *pattern, ...);
// Frees *slot and stores `text`, which it owns from then on.
void replace(char **slot, char *text);
// Appends `more` to *list, which may be NULL, with a separator between the two.
void append(char **list, char separator, const char *more);

bool equal(const char *a, const char *b);
// What follows `prefix` in `text`, or NULL if it does not begin so.
const char *after(const char *text, const char *prefix);
// Whether `text` is among the space-separated `words`. A word that ends in * is a prefix.
bool is_one_of(const char *text, const char *words);
// The digits at the start of `text`, as a number that is safe to add up: at most INT_MAX.
long leading_count(const char *text);
const char *skip_byte_order_mark(const char *text);
// Without the dot, or "".
const char *extension_of(const char *path);

bool exists(const char *path);
bool is_regular_file(const char *path);
// `path` as seen from `directory`, which may be NULL.
char *path_in(const char *directory, const char *path);
// Relative if the file lies under the working directory, else absolute.
char *display_path(const char *path);

// "-" is standard input.
char *read_file(const char *path, Bytes *bytes);
// Replaces the file whole or not at all. NULL and "-" are standard output.
char *write_file(const char *path, const char *data, size_t size);

// Writes users' text to a terminal, with any control character but a newline made harmless.
void put_plain(FILE *stream, const char *text);
// Prints an error and frees it. Returns EXIT_TROUBLE, or 0 if there was none.
int complain(char *error);

// Runs a program that should succeed. Release `finished` either way.
char *run_program(const Strings *argv, const char *directory, const Bytes *input,
                  Finished *finished);

#endif
