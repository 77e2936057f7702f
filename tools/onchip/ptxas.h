// NVIDIA's assembler, and the figures that it prints.
#ifndef ONCHIP_TOOLS_PTXAS_H
#define ONCHIP_TOOLS_PTXAS_H

#include "unit.h"

#include <jansson.h>

// Assembles `ptx`, and returns the cubin and what ptxas -v printed. Free both either way.
char *ptxas_assemble(const char *ptxas, const Unit *unit, const Bytes *ptx, Bytes *cubin,
                     char **log);

// Indexes a log for ptxas_figures.
json_t *ptxas_read_log(const char *log);

// Sets the figures of the kernel that reaches these functions, the first being itself.
void ptxas_figures(const json_t *log, const json_t *reaches, json_t *figures);

#endif
