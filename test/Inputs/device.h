// The part of CUDA's device API that the tests use. It needs no toolkit and parses in no time.
#pragma once

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __grid_constant__ __attribute__((grid_constant))
#define __forceinline__ inline __attribute__((always_inline))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __align__(n) __attribute__((aligned(n)))

#include <__clang_cuda_builtin_vars.h>

typedef __SIZE_TYPE__ size_t;

#define API static __device__ __forceinline__

#define VECTORS(name, T)                                                                           \
  struct __align__(2 * sizeof(T)) name##2 {                                                        \
    T x, y;                                                                                        \
  };                                                                                               \
  struct name##3 {                                                                                 \
    T x, y, z;                                                                                     \
  };                                                                                               \
  struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {                                   \
    T x, y, z, w;                                                                                  \
  };                                                                                               \
  API name##2 make_##name##2(T x, T y) {                                                           \
    return {x, y};                                                                                 \
  }                                                                                                \
  API name##3 make_##name##3(T x, T y, T z) {                                                      \
    return {x, y, z};                                                                              \
  }                                                                                                \
  API name##4 make_##name##4(T x, T y, T z, T w) {                                                 \
    return {x, y, z, w};                                                                           \
  }
VECTORS(uchar, unsigned char)
VECTORS(short, short)
VECTORS(int, int)
VECTORS(uint, unsigned)
VECTORS(float, float)
VECTORS(double, double)
#undef VECTORS

// clang checks the host half of a kernel launch even when it compiles only for the device.
struct dim3 {
  unsigned x, y, z;
  __host__ __device__ dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
extern "C" int cudaConfigureCall(dim3, dim3, size_t = 0, void * = nullptr);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void * = nullptr);
extern "C" int cudaLaunchKernel(const void *, dim3, dim3, void **, size_t, void *);

API void *memcpy(void *to, const void *from, size_t n) {
  return __builtin_memcpy(to, from, n);
}
API void *memset(void *to, int byte, size_t n) {
  return __builtin_memset(to, byte, n);
}

template <class T> API T min(T a, T b) {
  return b < a ? b : a;
}
template <class T> API T max(T a, T b) {
  return a < b ? b : a;
}
API int __ffs(int x) {
  return __builtin_ffs(x);
}
API int __popc(unsigned x) {
  return __builtin_popcount(x);
}
API float __uint_as_float(unsigned x) {
  return __builtin_bit_cast(float, x);
}
API unsigned __float_as_uint(float x) {
  return __builtin_bit_cast(unsigned, x);
}

API unsigned __isShared(const void *p) {
  return __nvvm_isspacep_shared(p);
}
API unsigned __isLocal(const void *p) {
  return __nvvm_isspacep_local(p);
}
API unsigned __isGlobal(const void *p) {
  return __nvvm_isspacep_global(p);
}
API unsigned __isConstant(const void *p) {
  return __nvvm_isspacep_const(p);
}
API size_t __cvta_generic_to_shared(const void *p) {
  return (size_t)(const void __attribute__((address_space(3))) *)p;
}
API void *__cvta_shared_to_generic(size_t offset) {
  return (void *)(void __attribute__((address_space(3))) *)offset;
}

API void __threadfence() {
  __nvvm_membar_gl();
}
API void __threadfence_block() {
  __nvvm_membar_cta();
}
API void __syncwarp(unsigned mask = ~0u) {
  __nvvm_bar_warp_sync(mask);
}
API int __syncthreads_count(int p) {
  return __nvvm_bar0_popc(p);
}
API int __syncthreads_and(int p) {
  return __nvvm_bar0_and(p);
}
API int __syncthreads_or(int p) {
  return __nvvm_bar0_or(p);
}
API unsigned __ballot_sync(unsigned mask, int p) {
  return __nvvm_vote_ballot_sync(mask, p);
}
API int __all_sync(unsigned mask, int p) {
  return __nvvm_vote_all_sync(mask, p);
}
API int __any_sync(unsigned mask, int p) {
  return __nvvm_vote_any_sync(mask, p);
}

#define SHUFFLE(name, mode, clamp)                                                                 \
  template <class T> API T name(unsigned mask, T value, int lane, int width = 32) {                \
    int bits = __builtin_bit_cast(int, value);                                                     \
    bits = __nvvm_shfl_sync_##mode##_i32(mask, bits, lane, (32 - width) << 8 | clamp);             \
    return __builtin_bit_cast(T, bits);                                                            \
  }
SHUFFLE(__shfl_sync, idx, 31)
SHUFFLE(__shfl_up_sync, up, 0)
SHUFFLE(__shfl_down_sync, down, 31)
SHUFFLE(__shfl_xor_sync, bfly, 31)
#undef SHUFFLE

#define ATOMIC(name, operation)                                                                    \
  template <class T, class V> API T name(T *p, V value) {                                          \
    return operation(p, (T)value, __ATOMIC_RELAXED);                                               \
  }
ATOMIC(atomicAdd, __atomic_fetch_add)
ATOMIC(atomicSub, __atomic_fetch_sub)
ATOMIC(atomicAnd, __atomic_fetch_and)
ATOMIC(atomicOr, __atomic_fetch_or)
ATOMIC(atomicXor, __atomic_fetch_xor)
ATOMIC(atomicMin, __atomic_fetch_min)
ATOMIC(atomicMax, __atomic_fetch_max)
ATOMIC(atomicExch, __atomic_exchange_n)
#undef ATOMIC
template <class T> API T atomicCAS(T *p, T expected, T value) {
  return __sync_val_compare_and_swap(p, expected, value);
}

#define BLOCK_ATOMIC(name, operation)                                                              \
  template <class T> API T name(T *p, T value) {                                                   \
    static_assert(sizeof(T) == sizeof(int));                                                       \
    return __nvvm_atom_cta_##operation##_gen_i((int *)p, value);                                   \
  }
BLOCK_ATOMIC(atomicAdd_block, add)
BLOCK_ATOMIC(atomicAnd_block, and)
BLOCK_ATOMIC(atomicOr_block, or)
BLOCK_ATOMIC(atomicXor_block, xor)
BLOCK_ATOMIC(atomicMin_block, min)
BLOCK_ATOMIC(atomicMax_block, max)
BLOCK_ATOMIC(atomicExch_block, xchg)
#undef BLOCK_ATOMIC

#undef API
