// Barriers, atomics, warp functions and bit operations.
#pragma once

#define ONCHIP_API static __device__ __forceinline__

extern "C" {
__device__ int printf(const char *format, ...);
__device__ void *malloc(size_t bytes) noexcept;
__device__ void free(void *memory) noexcept;
__device__ void __assertfail(const char *, const char *, unsigned, const char *, size_t);
ONCHIP_API void __assert_fail(const char *text, const char *file, unsigned line, const char *in) {
  __assertfail(text, file, line, in, 1);
}
}

ONCHIP_API void *memcpy(void *to, const void *from, size_t bytes) {
  return __builtin_memcpy(to, from, bytes);
}
ONCHIP_API void *memset(void *to, int byte, size_t bytes) {
  return __builtin_memset(to, byte, bytes);
}

ONCHIP_API int __syncthreads_count(int vote) {
  return __nvvm_bar0_popc(vote);
}
ONCHIP_API int __syncthreads_and(int vote) {
  return __nvvm_bar0_and(vote);
}
ONCHIP_API int __syncthreads_or(int vote) {
  return __nvvm_bar0_or(vote);
}
ONCHIP_API void __syncwarp(unsigned mask = ~0u) {
  __nvvm_bar_warp_sync(mask);
}
ONCHIP_API void __threadfence_block() {
  __nvvm_membar_cta();
}
ONCHIP_API void __threadfence() {
  __nvvm_membar_gl();
}
ONCHIP_API void __threadfence_system() {
  __nvvm_membar_sys();
}
ONCHIP_API void __trap() {
  __builtin_trap();
}

template <class T> ONCHIP_API T __ldg(const T *address) {
  return *address;
}
ONCHIP_API size_t __cvta_generic_to_shared(const void *address) {
  return (size_t)(const __attribute__((address_space(3))) void *)address;
}

#define ONCHIP_ATOMIC(name, builtin, T)                                                            \
  ONCHIP_API T name(T *address, T value) {                                                         \
    return builtin(address, value, __ATOMIC_RELAXED);                                              \
  }
#define ONCHIP_ATOMICS(T)                                                                          \
  ONCHIP_ATOMIC(atomicAdd, __atomic_fetch_add, T)                                                  \
  ONCHIP_ATOMIC(atomicSub, __atomic_fetch_sub, T)                                                  \
  ONCHIP_ATOMIC(atomicAnd, __atomic_fetch_and, T)                                                  \
  ONCHIP_ATOMIC(atomicOr, __atomic_fetch_or, T)                                                    \
  ONCHIP_ATOMIC(atomicXor, __atomic_fetch_xor, T)                                                  \
  ONCHIP_ATOMIC(atomicMin, __atomic_fetch_min, T)                                                  \
  ONCHIP_ATOMIC(atomicMax, __atomic_fetch_max, T)                                                  \
  ONCHIP_ATOMIC(atomicExch, __atomic_exchange_n, T)                                                \
  ONCHIP_API T atomicCAS(T *address, T expected, T value) {                                        \
    __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED,                \
                                __ATOMIC_RELAXED);                                                 \
    return expected;                                                                               \
  }

ONCHIP_ATOMICS(int)
ONCHIP_ATOMICS(unsigned)
ONCHIP_ATOMICS(long long)
ONCHIP_ATOMICS(unsigned long long)
ONCHIP_ATOMIC(atomicAdd, __atomic_fetch_add, float)
ONCHIP_ATOMIC(atomicAdd, __atomic_fetch_add, double)
ONCHIP_API unsigned atomicInc(unsigned *at, unsigned end) {
  return __nvvm_atom_inc_gen_ui(at, end);
}
ONCHIP_API unsigned atomicDec(unsigned *at, unsigned end) {
  return __nvvm_atom_dec_gen_ui(at, end);
}

// A shuffle moves one word at a time. `last` is the lane at which a source is clamped.
#define ONCHIP_SHUFFLE(name, mode, last)                                                           \
  template <class T> ONCHIP_API T name(unsigned mask, T value, int lane, int width = 32) {         \
    int words[(sizeof(T) + 3) / 4] = {};                                                           \
    __builtin_memcpy(words, &value, sizeof(T));                                                    \
    for (int &word : words)                                                                        \
      word = __nvvm_shfl_sync_##mode##_i32(mask, word, lane, (32 - width) << 8 | (last));          \
    __builtin_memcpy(&value, words, sizeof(T));                                                    \
    return value;                                                                                  \
  }

ONCHIP_SHUFFLE(__shfl_sync, idx, 31)
ONCHIP_SHUFFLE(__shfl_up_sync, up, 0)
ONCHIP_SHUFFLE(__shfl_down_sync, down, 31)
ONCHIP_SHUFFLE(__shfl_xor_sync, bfly, 31)
ONCHIP_API unsigned __ballot_sync(unsigned mask, int vote) {
  return __nvvm_vote_ballot_sync(mask, vote);
}
ONCHIP_API int __all_sync(unsigned mask, int vote) {
  return __nvvm_vote_all_sync(mask, vote);
}
ONCHIP_API int __any_sync(unsigned mask, int vote) {
  return __nvvm_vote_any_sync(mask, vote);
}
ONCHIP_API unsigned __activemask() {
  return __nvvm_activemask();
}

ONCHIP_API int __popc(unsigned x) {
  return __builtin_popcount(x);
}
ONCHIP_API int __popcll(unsigned long long x) {
  return __builtin_popcountll(x);
}
ONCHIP_API int __clz(int x) {
  return x ? __builtin_clz(x) : 32;
}
ONCHIP_API int __clzll(long long x) {
  return x ? __builtin_clzll(x) : 64;
}
ONCHIP_API int __ffs(int x) {
  return __builtin_ffs(x);
}
ONCHIP_API int __ffsll(long long x) {
  return __builtin_ffsll(x);
}
ONCHIP_API unsigned __brev(unsigned x) {
  return __builtin_bitreverse32(x);
}
ONCHIP_API unsigned __umulhi(unsigned x, unsigned y) {
  return (unsigned long long)x * y >> 32;
}
ONCHIP_API unsigned __byte_perm(unsigned x, unsigned y, unsigned picks) {
  return __nvvm_prmt(x, y, picks & 0x7777);
}

#define ONCHIP_BIT_CAST(name, From, To)                                                            \
  ONCHIP_API To name(From value) {                                                                 \
    return __builtin_bit_cast(To, value);                                                          \
  }

ONCHIP_BIT_CAST(__float_as_int, float, int)
ONCHIP_BIT_CAST(__float_as_uint, float, unsigned)
ONCHIP_BIT_CAST(__int_as_float, int, float)
ONCHIP_BIT_CAST(__uint_as_float, unsigned, float)
ONCHIP_BIT_CAST(__double_as_longlong, double, long long)
ONCHIP_BIT_CAST(__longlong_as_double, long long, double)

#undef ONCHIP_BIT_CAST
#undef ONCHIP_SHUFFLE
#undef ONCHIP_ATOMICS
#undef ONCHIP_ATOMIC
#undef ONCHIP_API
