// What every generated kernel may use.
#include <onchip/annotations.h>

#define INLINE static __device__ __forceinline__
#define OUTLINE static __device__ __attribute__((noinline))

typedef unsigned char u8;
typedef signed char i8;
typedef unsigned short u16;
typedef short i16;
typedef unsigned u32;
typedef int i32;
typedef unsigned long long u64;
typedef long long i64;
typedef const u32 *Word;

// Views that may look at any object.
typedef u8 __attribute__((may_alias)) any8;
typedef u16 __attribute__((may_alias)) any16;
typedef u32 __attribute__((may_alias)) any32;
typedef u64 __attribute__((may_alias)) any64;

struct Padded {
  i8 tag;
  u64 value;
  u16 tail[3];
};

struct Triple {
  u8 r, g, b;
};

// The by-value parameter of every kernel. It has no padding.
struct Params {
  u32 w[16];
  u64 q[4];
  u16 s[8];
  u8 b[16];
};

extern __shared__ u32 pool[];
extern __shared__ u8 pool_bytes[];

#define THREADS (blockDim.x * blockDim.y * blockDim.z)
#define THREAD (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z))
#define IN(space, pointer) (void __attribute__((address_space(space))) *)(void *)(pointer)
#define AS(T, value) __builtin_bit_cast(T, value)

#define MIX(value) (h = __builtin_rotateleft32((u32)(value) ^ h, 13) * 0x9e3779b1u + 1)

INLINE u32 halves(u64 value) {
  return (u32)value + 3 * (u32)(value >> 32);
}

// The lanes of this thread's warp that exist.
INLINE u32 warp_mask() {
  u32 rest = THREADS - (THREAD & ~31u);
  return rest >= 32 ? ~0u : (1u << rest) - 1;
}
