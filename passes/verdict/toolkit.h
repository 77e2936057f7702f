// The ptxas of the user's own build, and the flags that it will be given.
#pragma once

#include "support/pass.h"

typedef VECTOR(const char *) CommandLine;

typedef struct {
  const char *ptxas;   // Null where there is none to ask,
  const char *absence; // and why.
  CommandLine flags;
  bool is_relocatable, bounds_blocks;
  int max_registers; // From -maxrregcount; 0 where there is none.
} Toolkit;

Toolkit find_toolkit(Pass *pass);
