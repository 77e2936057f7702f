// Builds one file and gathers its figures and remarks.
#ifndef ONCHIP_TOOLS_MEASURE_H
#define ONCHIP_TOOLS_MEASURE_H

#include "toolchain.h"
#include "unit.h"

#include <jansson.h>

// An entry for a report's "files". What goes wrong is in its "error".
json_t *measure_file(Unit *unit, const Toolchain *toolchain, bool with_stock);

#endif
