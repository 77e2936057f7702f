// compile_commands.json, as written for clang or for nvcc.
#ifndef ONCHIP_TOOLS_DATABASE_H
#define ONCHIP_TOOLS_DATABASE_H

#include "unit.h"

// Adds a unit for each GPU file of the project, or for the `wanted` ones if any is named. `path` is
// the database or its folder.
char *database_read(const char *path, const Strings *wanted, Units *units);

#endif
