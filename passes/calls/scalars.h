// Passes the parts of an object that a callee uses as scalars, and gets back those that it writes.
#ifndef ONCHIP_CALLS_SCALARS_H
#define ONCHIP_CALLS_SCALARS_H

#include "calls/specialise.h"
#include "promote/object.h"

// Changes all of an object's calls or none. Each clone passes its own alloca on down the chain.
bool pass_as_scalars(Pass *pass, Clones *clones, const Objects *objects);

#endif
