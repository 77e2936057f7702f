// The command line.
#ifndef ONCHIP_TOOLS_ARGUMENTS_H
#define ONCHIP_TOOLS_ARGUMENTS_H

#include "util.h"

typedef enum { COMMAND_COMPILE = 1, COMMAND_REPORT = 2, COMMAND_CHECK = 4 } Command;

enum { NOT_GIVEN = -1 };

// A string that was not given is NULL.
typedef struct {
  Strings files, clang_flags;
  char *options; // Every --options, with --block-size among them.
  const char *output, *arch, *language, *cuda_path, *emit, *format, *database, *baseline;
  long block_size, jobs, max_stack, max_registers, max_generic;
  bool help, stock, remarks;
} Arguments;

// `words` follow the command's name. Release the arguments either way.
char *arguments_parse(Arguments *arguments, Command command, char **words);
void arguments_release(Arguments *arguments);

void print_flags(FILE *stream, Command command);

// Refuses an output that is one of the inputs.
char *protect_input(const Arguments *arguments, const char *input);

#endif
