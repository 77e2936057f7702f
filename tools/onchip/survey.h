// Measures every file that the command line names, several at a time.
#ifndef ONCHIP_TOOLS_SURVEY_H
#define ONCHIP_TOOLS_SURVEY_H

#include "arguments.h"
#include "toolchain.h"

#include <jansson.h>

// Makes a report, or returns why there can be none.
char *survey(const Arguments *arguments, const Toolchain *toolchain, bool with_stock,
             json_t **report);

// Prints each file's error, and returns the exit status that they call for.
int complain_of_files(const json_t *report);

#endif
