// What a tuning build leaves beside each kernel for `onchip tune`: a device variable that holds
// text.
//
// After the first line, each line is a key and a value, up to one that starts with a brace. The
// rest is JSON for the command, which lists the candidates in the order of their lines.
#pragma once

#include <string.h>

#define MANIFEST_PREFIX "onchip_manifest_"   // And then the kernel's name.
#define CANDIDATE_INFIX "_onchip_candidate_" // Between the kernel's name and a number.

#define MANIFEST_OPENING "onchip-manifest 1\n"
#define MANIFEST_TITLE "title "         // The kernel's name, as a person reads it.
#define MANIFEST_PARAMETER "parameter " // Its size in bytes.
#define MANIFEST_VARIABLE "variable "   // One that the module's kernels can write.
#define MANIFEST_CANDIDATE "candidate " // Its symbol.
#define MANIFEST_PRINTS "prints"        // The kernel calls printf.

// Named metadata of a lifted module, which itself holds only what its own code names.
#define METADATA_VARIABLES "onchip.variables" // A node with the name of each of the PTX module's.
#define METADATA_HEAP "onchip.heap"           // It has a node if that module calls malloc or free.

enum { MAX_CANDIDATES = 96 };

// The part of a candidate's name that is its kernel's; all of any other name.
static inline size_t kernel_name_length(const char *name, size_t length) {
  size_t end = length;
  while (end && name[end - 1] >= '0' && name[end - 1] <= '9')
    end--;
  size_t infix = strlen(CANDIDATE_INFIX);
  return end > infix && !memcmp(name + end - infix, CANDIDATE_INFIX, infix) ? end - infix : length;
}
