// Vector types and the built-in variables.
#pragma once

#include <__clang_cuda_builtin_vars.h>

#define ONCHIP_VECTOR(name, Element, alignment, members, parameters, ...)                          \
  struct __align__((alignment) > 16 ? 16 : (alignment)) name {                                     \
    Element members;                                                                               \
  };                                                                                               \
  static __host__ __device__ __forceinline__ name make_##name parameters {                         \
    return {__VA_ARGS__};                                                                          \
  }
#define ONCHIP_LIST(...) __VA_ARGS__
#define ONCHIP_VECTORS(name, T)                                                                    \
  ONCHIP_VECTOR(name##1, T, sizeof(T), x, (T x), x)                                                \
  ONCHIP_VECTOR(name##2, T, 2 * sizeof(T), ONCHIP_LIST(x, y), (T x, T y), x, y)                    \
  ONCHIP_VECTOR(name##3, T, sizeof(T), ONCHIP_LIST(x, y, z), (T x, T y, T z), x, y, z)             \
  ONCHIP_VECTOR(name##4, T, 4 * sizeof(T), ONCHIP_LIST(x, y, z, w), (T x, T y, T z, T w), x, y, z, \
                w)

ONCHIP_VECTORS(char, signed char)
ONCHIP_VECTORS(uchar, unsigned char)
ONCHIP_VECTORS(short, short)
ONCHIP_VECTORS(ushort, unsigned short)
ONCHIP_VECTORS(int, int)
ONCHIP_VECTORS(uint, unsigned)
ONCHIP_VECTORS(long, long)
ONCHIP_VECTORS(ulong, unsigned long)
ONCHIP_VECTORS(longlong, long long)
ONCHIP_VECTORS(ulonglong, unsigned long long)
ONCHIP_VECTORS(float, float)
ONCHIP_VECTORS(double, double)

struct dim3 {
  unsigned x, y, z;
  __host__ __device__ constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1)
      : x(x), y(y), z(z) {}
  __host__ __device__ constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
};

#define ONCHIP_CONVERSIONS(Variable)                                                               \
  __device__ inline Variable::operator dim3() const {                                              \
    return {x, y, z};                                                                              \
  }                                                                                                \
  __device__ inline Variable::operator uint3() const {                                             \
    return {x, y, z};                                                                              \
  }

ONCHIP_CONVERSIONS(__cuda_builtin_threadIdx_t)
ONCHIP_CONVERSIONS(__cuda_builtin_blockIdx_t)
ONCHIP_CONVERSIONS(__cuda_builtin_blockDim_t)
ONCHIP_CONVERSIONS(__cuda_builtin_gridDim_t)

#undef ONCHIP_CONVERSIONS
#undef ONCHIP_VECTORS
#undef ONCHIP_LIST
#undef ONCHIP_VECTOR
