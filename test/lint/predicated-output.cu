// Inline PTX that may leave a write-only output unwritten gets a warning on its line, once.
// RUN: %clang-cuda -O0 -fpass-plugin=%plugin -S %s -o %t.ptx -Xclang -verify
// RUN: %clang-cuda -O3 -fpass-plugin=%plugin -S %s -o %t.ptx -Xclang -verify
// RUN: %clang-cuda -O3 -g -fpass-plugin=%plugin -S %s -o %t.ptx -Xclang -verify

#define GUARD "{ .reg .pred p, q; setp.ne.u32 p, %2, 0;\n"
#define OPERANDS : "=r"(x) : "l"(from), "r"(guard)

template <int> __device__ unsigned guarded_load(const unsigned *from, unsigned guard) {
  unsigned x = 0;
  // expected-warning-re@+1 {{inline PTX writes %0 only under a predicate: {{.*}} ("+")}}
  asm volatile(GUARD "@p ld.global.L2::128B.u32 %0, [%1]; }" OPERANDS);
  return x;
}

__device__ unsigned lost(const unsigned *from, unsigned guard) {
  unsigned x = guarded_load<0>(from, guard), y = guarded_load<1>(from, guard), z = 0;
  // expected-warning@+1 {{writes %0, %2 only under a predicate}}
  asm("{ .reg .pred p; setp.ne.u32 p, %4, 0; mov.u32 %1, 0; @!p ld.v4.u32 {%0, %1, %2, _}, [%3]; }"
      : "=r"(x), "=r"(y), "=&r"(z)
      : "l"(from), "r"(guard));
  // expected-warning@+1 {{[predicated-output]}}
  asm(GUARD "@!p bra skip%=; ld.u32 %0, [%1]; skip%=: }" OPERANDS);
  // expected-warning@+1 {{[predicated-output]}}
  asm(GUARD "// mov.u32 %0, 0;\n /* mov.u32 %0, 0; */ @p ld.u32 %0, [%1]; }" OPERANDS);
  // The predicate changes between its two senses.
  // expected-warning@+1 {{[predicated-output]}}
  asm(GUARD "@p mov.u32 %0, 1; setp.ne.u32 p, %2, 1; @!p mov.u32 %0, 2; }" OPERANDS);
  // A use as an address or a source is no write.
  // expected-warning@+1 {{[predicated-output]}}
  asm(GUARD "@p mov.u32 %0, 1; st.shared.u32 [%0], %0; }" OPERANDS);
  return x + y + z;
}

__device__ unsigned kept(const unsigned *from, unsigned guard) {
  unsigned x = 0;
  asm(GUARD "@p ld.u32 %0, [%1]; }" : "+r"(x) : "l"(from), "r"(guard));
  asm(GUARD "@p ld.u32 %0, [%1]; }" OPERANDS, "0"(x));
  asm(GUARD "mov.b32 %0, %3; @p ld.u32 %0, [%1]; }" OPERANDS, "r"(x));
  asm(GUARD "@p ld.u32 %0, [%1]; @!p mov.u32 %0, 0; }" OPERANDS);
  asm(GUARD "setp.eq.u32 q, %2, 0; @p ld.u32 %0, [%1]; @q mov.u32 %0, 0; }" OPERANDS);
  asm(GUARD "setp.lt.u32 p|q, %2, 9; @p ld.u32 %0, [%1]; @q mov.u32 %0, 0; }" OPERANDS);
  asm(GUARD "shfl.sync.up.b32 %0|p, %2, 1, 0, -1; @p add.u32 %0, %0, %2; }" OPERANDS);
  asm(GUARD "@p bra other; mov.u32 %0, 0; bra.uni end; other: ld.u32 %0, [%1]; end: }" OPERANDS);
  asm(GUARD "@p bra end; mov.u32 %0, 0; end: @p ld.u32 %0, [%1]; }" OPERANDS);
  asm(GUARD "again: vote.sync.any.pred p, p, -1; @p ld.u32 %0, [%1]; @!p bra again; }" OPERANDS);
  asm(GUARD "@!p trap; @p ld.u32 %0, [%1]; }" OPERANDS);
  asm(GUARD "@p st.u32 [%1], %2; selp.u32 %0, 1, 0, p; }" OPERANDS);
  return x;
}
