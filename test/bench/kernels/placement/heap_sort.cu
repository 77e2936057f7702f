// A segmented sort: each thread heap-sorts 32 keys.
// LAUNCH: threads=524288 block=128
// ARGS: u32[32n] out:u32[32n] n
// HAND: shared
#include "bench.h"

constexpr int KEYS = 32;

template <class Heap>
static __device__ void sift_down(Heap &heap, int hole, int size, unsigned key) {
  for (int child; (child = 2 * hole + 1) < size; hole = child) {
    if (child + 1 < size && heap[child + 1] > heap[child])
      child++;
    if (heap[child] <= key)
      break;
    heap[hole] = heap[child];
  }
  heap[hole] = key;
}

extern "C" __global__ void __launch_bounds__(128)
    heap_sort(const unsigned *in, unsigned *out, int n) {
  int t = thread_index();
  if (t >= n)
    return;
  PRIVATE(unsigned, heap, KEYS);
  for (int i = 0; i < KEYS; i++)
    heap[i] = in[i * n + t];
  for (int i = KEYS / 2 - 1; i >= 0; i--)
    sift_down(heap, i, KEYS, heap[i]);
  for (int last = KEYS - 1; last >= 0; last--) {
    out[last * n + t] = heap[0];
    sift_down(heap, 0, last, heap[last]);
  }
}
