// One candidate lays halfwords out by themselves, where the model's slice has whole words.
// REQUIRES: ptxas
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %clang-cuda -O3 -S -emit-llvm %s -o stock.ll
// RUN: %device-build %options=tune=on -emit-llvm %s -o tuning.ll
// RUN: grep -F '\22unit\22: 4' tuning.ll | grep -cF '\22unit\22: 2'
// Other candidates may have such a unit by chance. Number 88 is the first narrow one.
// RUN: grep 'define.*@pairs_onchip_candidate_88(' tuning.ll
// RUN: %python %S/executed.py stock.ll tuning.ll 'pairs block=96 args=words,out,9' | grep ' 0 faults'

struct Pair {
  short low, high;
};

extern "C" __global__ void __launch_bounds__(96) pairs(const unsigned *in, unsigned *out, int n) {
  Pair table[32] = {};
  for (int i = 0; i < n; i++) {
    unsigned word = in[threadIdx.x + i];
    Pair &pair = table[word % 32];
    pair.low += pair.high + word;
    pair.high ^= word >> 7;
  }
  out[blockIdx.x * 96 + threadIdx.x] = table[in[threadIdx.x] % 32].low;
}
