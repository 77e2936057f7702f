// What can be read from PTX without assembling it.
#ifndef ONCHIP_TOOLS_PTX_H
#define ONCHIP_TOOLS_PTX_H

#include <jansson.h>

// The architecture in the .target directive.
char *ptx_target(const char *ptx);

// An object from each kernel's symbol to
//   depot    the bytes of local memory that it and its callees declare
//   generic  their loads, stores and atomics that name no state space
//   reaches  an array of its own symbol and then its callees'
json_t *ptx_kernels(const char *ptx);

#endif
