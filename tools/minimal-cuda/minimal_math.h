// The mathematics that PTX has instructions for. sinf, expf, powf and their like are libdevice's,
// and need a toolkit.
#pragma once

#define ONCHIP_API static __device__ __forceinline__

#define ONCHIP_UNARY(name)                                                                         \
  ONCHIP_API float name##f(float x) {                                                              \
    return __builtin_##name##f(x);                                                                 \
  }                                                                                                \
  ONCHIP_API float name(float x) {                                                                 \
    return __builtin_##name##f(x);                                                                 \
  }                                                                                                \
  ONCHIP_API double name(double x) {                                                               \
    return __builtin_##name(x);                                                                    \
  }
#define ONCHIP_BINARY(name)                                                                        \
  ONCHIP_API float name##f(float x, float y) {                                                     \
    return __builtin_##name##f(x, y);                                                              \
  }                                                                                                \
  ONCHIP_API float name(float x, float y) {                                                        \
    return __builtin_##name##f(x, y);                                                              \
  }                                                                                                \
  ONCHIP_API double name(double x, double y) {                                                     \
    return __builtin_##name(x, y);                                                                 \
  }
#define ONCHIP_ORDER(A, B, Result)                                                                 \
  ONCHIP_API Result min(A x, B y) {                                                                \
    return (Result)x < (Result)y ? x : y;                                                          \
  }                                                                                                \
  ONCHIP_API Result max(A x, B y) {                                                                \
    return (Result)x > (Result)y ? x : y;                                                          \
  }
#define ONCHIP_INTEGERS(T)                                                                         \
  ONCHIP_ORDER(T, T, T)                                                                            \
  ONCHIP_ORDER(T, unsigned T, unsigned T)                                                          \
  ONCHIP_ORDER(unsigned T, T, unsigned T)                                                          \
  ONCHIP_ORDER(unsigned T, unsigned T, unsigned T)                                                 \
  ONCHIP_API T abs(T x) {                                                                          \
    return x < 0 ? -x : x;                                                                         \
  }
#define ONCHIP_REALS(T)                                                                            \
  ONCHIP_API T min(T x, T y) {                                                                     \
    return fmin(x, y);                                                                             \
  }                                                                                                \
  ONCHIP_API T max(T x, T y) {                                                                     \
    return fmax(x, y);                                                                             \
  }                                                                                                \
  ONCHIP_API T abs(T x) {                                                                          \
    return fabs(x);                                                                                \
  }

ONCHIP_UNARY(sqrt)
ONCHIP_UNARY(fabs)
ONCHIP_UNARY(floor)
ONCHIP_UNARY(ceil)
ONCHIP_UNARY(trunc)
ONCHIP_UNARY(rint)
ONCHIP_UNARY(round)
ONCHIP_BINARY(fmin)
ONCHIP_BINARY(fmax)
ONCHIP_BINARY(copysign)
ONCHIP_INTEGERS(int)
ONCHIP_INTEGERS(long)
ONCHIP_INTEGERS(long long)
ONCHIP_REALS(float)
ONCHIP_REALS(double)

ONCHIP_API float fmaf(float x, float y, float z) {
  return __builtin_fmaf(x, y, z);
}
ONCHIP_API double fma(double x, double y, double z) {
  return __builtin_fma(x, y, z);
}
ONCHIP_API float rsqrtf(float x) {
  return __nvvm_rsqrt_approx_f(x);
}
ONCHIP_API float __saturatef(float x) {
  return __nvvm_saturate_f(x);
}
ONCHIP_API float __fdividef(float x, float y) {
  return __nvvm_div_approx_f(x, y);
}
ONCHIP_API float __sinf(float x) {
  return __nvvm_sin_approx_f(x);
}
ONCHIP_API float __cosf(float x) {
  return __nvvm_cos_approx_f(x);
}
ONCHIP_API float __log2f(float x) {
  return __nvvm_lg2_approx_f(x);
}
ONCHIP_API float __logf(float x) {
  return __log2f(x) * 0.69314718f;
}
ONCHIP_API float __expf(float x) {
  return __nvvm_ex2_approx_f(x * 1.44269504f);
}

#undef ONCHIP_REALS
#undef ONCHIP_INTEGERS
#undef ONCHIP_ORDER
#undef ONCHIP_BINARY
#undef ONCHIP_UNARY
#undef ONCHIP_API
