// One launch of a kernel: its shape, its data, and what it leaves in memory.
#pragma once

#include "memory.h"

enum { MAX_ARGUMENTS = 16 };

typedef struct {
  const char *kernel;
  unsigned grid[3], block[3];
  size_t dynamic_shared_bytes;
  const char *arguments[MAX_ARGUMENTS]; // null where the default serves
  const char *symbol, *symbol_data;     // a global that the host fills
} Launch;

// The buffers that the kernel was given, in the order of its parameters.
typedef struct {
  const Object *buffers;
  size_t count;
  bool wrote;
} Outcome;

// Reads "KERNEL key=value ...", as docs/testing.md describes it. The result points into `line`.
Launch parse_launch(char *line);

// The inputs depend on the launch alone; the junk and the order of threads depend on `seed`.
Outcome run_launch(LLVMModuleRef module, const Launch *launch, uint64_t seed);
