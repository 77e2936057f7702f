// Array-like types that place a kernel's arrays by hand, for blocks of HAND_BLOCK threads in x.
//
// HAND_SHARED     every array is a slice of shared memory
// HAND_REGISTERS  every array is a chain of selects, and HAND_UNROLL loops are unrolled
// HAND_PACKED     PRIVATE_BITS arrays are bit fields of one integer, and the others are slices
#pragma once

#include <type_traits>

namespace hand {

// One column of a [element][thread] slab. Elements narrower than a word share it with other
// warps, never with other lanes, so no access has a bank conflict and each address is one
// multiply-add.
template <class T> struct Slice {
  T *column;

  __device__ explicit Slice(T *slab) {
    constexpr unsigned per_word = sizeof(T) < 4 ? 4 / sizeof(T) : 1;
    static_assert(HAND_BLOCK % (32 * per_word) == 0, "the warps must fill whole words");
    unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    column = slab + (per_word == 1 ? threadIdx.x
                                   : (warp / per_word * 32 + lane) * per_word + warp % per_word);
  }
  __device__ T &operator[](int i) const { return column[i * HAND_BLOCK]; }
};

// Stands for an element that has no address.
template <class T, class Array> struct Element {
  Array &array;
  int index;

  __device__ operator T() const { return array.get(index); }
  __device__ T operator=(T value) const {
    array.set(index, value);
    return value;
  }
  __device__ T operator=(const Element &other) const { return *this = T(other); }
  __device__ T operator+=(T value) const { return array.add(index, value); }
  __device__ T operator-=(T value) const { return array.add(index, -value); }
  __device__ T operator++(int) const { return array.add(index, 1) - 1; }
  __device__ T operator--(int) const { return array.add(index, -1) + 1; }
};

template <class T, int N> struct Selects {
  T values[N] = {};

  __device__ __forceinline__ T get(int index) const {
    T found = values[0];
#pragma unroll
    for (int i = 1; i < N; i++)
      found = choose(i == index, values[i], found);
    return found;
  }
  __device__ __forceinline__ void set(int index, T value) {
#pragma unroll
    for (int i = 0; i < N; i++)
      values[i] = choose(i == index, value, values[i]);
  }
  __device__ __forceinline__ T add(int index, T value) {
#pragma unroll
    for (int i = 0; i < N; i++)
      values[i] = choose(i == index, values[i] + value, values[i]);
    return get(index);
  }
  __device__ Element<T, Selects> operator[](int index) { return {*this, index}; }

private:
  // By value, or LLVM selects between the addresses and the array stays in memory.
  static __device__ __forceinline__ T choose(bool first, T a, T b) { return first ? a : b; }
};

template <class T, int N, int Bits> struct Packed {
  static_assert(N * Bits <= 64, "the array must fit one integer");
  using Word = std::conditional_t<N * Bits <= 32, uint32_t, uint64_t>;
  static constexpr Word mask = (Word(1) << Bits) - 1;
  Word word = 0;

  __device__ T get(int index) const { return T(word >> index * Bits & mask); }
  __device__ void set(int index, T value) {
    word = (word & ~(mask << index * Bits)) | (Word(value) & mask) << index * Bits;
  }
  __device__ T add(int index, T value) {
    set(index, get(index) + value);
    return get(index);
  }
  __device__ Element<T, Packed> operator[](int index) { return {*this, index}; }
};

template <class Flat, int Columns> struct Matrix {
  struct Row {
    Flat &flat;
    int first;
    __device__ decltype(auto) operator[](int column) const { return flat[first + column]; }
  };
  Flat &flat;
  __device__ Row operator[](int row) const { return {flat, row * Columns}; }
};

} // namespace hand

#ifdef HAND_REGISTERS
#define PRIVATE(type, name, count) hand::Selects<type, count> name
#define HAND_UNROLL _Pragma("unroll")
#else
#define PRIVATE(type, name, count)                                                                 \
  __shared__ type name##_slab[(count) * HAND_BLOCK];                                               \
  hand::Slice<type> name(name##_slab)
#define HAND_UNROLL
#endif

#ifdef HAND_PACKED
#define PRIVATE_BITS(type, name, count, bits) hand::Packed<type, count, bits> name
#else
#define PRIVATE_BITS(type, name, count, bits) PRIVATE(type, name, count)
#endif

#define PRIVATE_ZEROED(type, name, count)                                                          \
  PRIVATE(type, name, count);                                                                      \
  _Pragma("unroll") for (int name##_i = 0; name##_i < (count); name##_i++) name[name##_i] = type()

#define PRIVATE_2D(type, name, rows, columns)                                                      \
  PRIVATE(type, name##_flat, (rows) * (columns));                                                  \
  hand::Matrix<decltype(name##_flat), columns> name {                                              \
    name##_flat                                                                                    \
  }
