// Runs a program, with no shell, and collects what it wrote. Safe on any thread.
#ifndef ONCHIP_TOOLS_PROCESS_H
#define ONCHIP_TOOLS_PROCESS_H

#include <stdbool.h>
#include <stddef.h>

// Owned bytes, with a NUL after the last so that text reads as a string.
typedef struct {
  char *data;
  size_t size;
} Bytes;

typedef struct {
  Bytes out, err;
  int exit_code; // -1 unless the program is known to have exited.
  int signal;    // What killed it, or 0.
} Finished;

// Reads a descriptor to its end. Returns 0 or an errno.
int read_all(int descriptor, Bytes *bytes);
// Returns 0 or an errno.
int write_all(int descriptor, const void *data, size_t size);

// argv[0] is a path, and `directory` may be NULL. Returns 0, or an errno if nothing ran.
// Release `finished` either way.
int process_run(char *const argv[], const char *directory, const void *input, size_t input_size,
                Finished *finished);
void finished_release(Finished *finished);

#endif
