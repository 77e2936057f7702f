// Chooses how to free the objects that share a pointer with other memory.
#ifndef ONCHIP_COPIES_MIXED_H
#define ONCHIP_COPIES_MIXED_H

#include "promote/object.h"

bool separate_mixed_pointers(Pass *pass, const Objects *objects);

#endif
