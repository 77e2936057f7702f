// Enough of CUDA for plain kernels to compile to PTX where no toolkit is installed. Host functions
// are only declared, so that a file with a main() parses.
#pragma once

#include <stddef.h>

#ifndef __CUDACC__
#define __CUDACC__ 1
#endif
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __grid_constant__ __attribute__((grid_constant))
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __align__(bytes) __attribute__((aligned(bytes)))

#include "minimal_types.h"

#include "minimal_device.h"
#include "minimal_host.h"
#include "minimal_math.h"
