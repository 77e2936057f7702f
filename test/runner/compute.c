// The pure operations, with LLVM's rules for poison.
#include "program.h"

#include <math.h>
#include <string.h>

static double as_real(Bits bits, unsigned width) {
  float narrow;
  double wide;
  if (width != 32 && width != 64)
    fail("unsupported: arithmetic on a float of %u bits", width);
  memcpy(&narrow, &bits, sizeof narrow);
  memcpy(&wide, &bits, sizeof wide);
  return width == 32 ? narrow : wide;
}

// Arithmetic gives one NaN, as on the device, so the order of operands doesn't show.
static Bits as_bits(double real, unsigned width) {
  if (width != 32 && width != 64)
    fail("unsupported: arithmetic on a float of %u bits", width);
  if (isnan(real))
    return truncated(~(Bits)0, width - 1);
  Bits bits = 0;
  float narrow = (float)real;
  memcpy(&bits, width == 32 ? (void *)&narrow : (void *)&real, width / 8);
  return bits;
}

// The bit of llvm.is.fpclass's mask that a value belongs to.
static unsigned float_class(Bits bits, unsigned width) {
  double real = as_real(bits, width);
  if (isnan(real))
    return bits >> (width == 32 ? 22 : 51) & 1 ? 2 : 1;
  int kind = width == 32 ? fpclassify((float)real) : fpclassify(real);
  unsigned rank = (kind != FP_ZERO) + (kind == FP_NORMAL) + 2 * (kind == FP_INFINITE);
  return signbit(real) ? 32U >> rank : 64U << rank;
}

static Bits compute_real(const Op *op, Bits a, Bits b, Bits c, bool *poison) {
  unsigned width = op->width;
  double x = as_real(a, width), y = as_real(b, width), z = as_real(c, width);
  // clang-format off
  switch (op->code) {
  case OP_FADD: return as_bits(x + y, width);
  case OP_FSUB: return as_bits(x - y, width);
  case OP_FMUL: return as_bits(x * y, width);
  case OP_FDIV: return as_bits(x / y, width);
  case OP_FREM: return as_bits(fmod(x, y), width);
  case OP_FMA: return as_bits(width == 32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z), width);
  // It may be fused, like a pair that may contract, and the runner fuses neither.
  case OP_FMULADD: return as_bits(as_real(as_bits(x * y, width), width) + z, width);
  case OP_FMIN: return as_bits(fmin(x, y), width);
  case OP_FMAX: return as_bits(fmax(x, y), width);
  case OP_SQRT: return as_bits(sqrt(x), width);
  case OP_FLOOR: return as_bits(floor(x), width);
  case OP_CEIL: return as_bits(ceil(x), width);
  case OP_FTRUNC: return as_bits(trunc(x), width);
  case OP_RINT: return as_bits(rint(x), width);
  case OP_FRESIZE: return as_bits(x, op->to);
  case OP_FCLASS: return (float_class(a, width) & b) != 0;
  // A predicate is a mask of the outcomes that satisfy it.
  case OP_FCMP: return (op->imm & ((x == y) | (x > y) << 1 | (x < y) << 2 | isunordered(x, y) << 3)) != 0;
  default: break;
  }
  // clang-format on
  bool is_signed = op->code == OP_FPTOSI;
  double limit = ldexp(1, op->to - is_signed);
  if (!(trunc(x) < limit && trunc(x) >= (is_signed ? -limit : 0))) {
    *poison = true;
    return 0;
  }
  return truncated(is_signed ? (Bits)(SignedBits)x : (Bits)fabs(x), op->to);
}

static bool compare(LLVMIntPredicate predicate, Bits a, Bits b, unsigned width) {
  // clang-format off
  switch (predicate) {
  case LLVMIntEQ: return a == b;
  case LLVMIntNE: return a != b;
  case LLVMIntUGT: return a > b;
  case LLVMIntUGE: return a >= b;
  case LLVMIntULT: return a < b;
  case LLVMIntULE: return a <= b;
  case LLVMIntSGT: return sign_extended(a, width) > sign_extended(b, width);
  case LLVMIntSGE: return sign_extended(a, width) >= sign_extended(b, width);
  case LLVMIntSLT: return sign_extended(a, width) < sign_extended(b, width);
  default: return sign_extended(a, width) <= sign_extended(b, width);
  }
  // clang-format on
}

// Whether an addition, subtraction or multiplication breaks its nuw or nsw.
static bool wraps(const Op *op, Bits a, Bits b) {
#define OVERFLOWS(x, y, result)                                                                    \
  (op->code == OP_ADD   ? __builtin_add_overflow(x, y, result)                                     \
   : op->code == OP_SUB ? __builtin_sub_overflow(x, y, result)                                     \
                        : __builtin_mul_overflow(x, y, result))
  unsigned width = op->width;
  Bits plain;
  SignedBits with_sign;
  if (op->flags & FLAG_NUW && (OVERFLOWS(a, b, &plain) || plain != truncated(plain, width)))
    return true;
  return op->flags & FLAG_NSW &&
         (OVERFLOWS(sign_extended(a, width), sign_extended(b, width), &with_sign) ||
          with_sign != sign_extended(with_sign, width));
#undef OVERFLOWS
}

static Bits divide(const Op *op, const Cell *a, const Cell *b, bool *poison) {
  unsigned width = op->width;
  if (b->poison || !b->bits)
    fail("division by %s", b->poison ? "poison" : "zero");
  Bits quotient;
  if (op->code == OP_UDIV || op->code == OP_UREM) {
    quotient = a->bits / b->bits;
  } else {
    if (sign_extended(b->bits, width) == -1 && a->bits == (Bits)1 << (width - 1))
      fail("signed division overflows");
    quotient = sign_extended(a->bits, width) / sign_extended(b->bits, width);
  }
  Bits remainder = truncated(a->bits - quotient * b->bits, width);
  *poison |= op->flags & FLAG_EXACT && remainder;
  return op->code == OP_UDIV || op->code == OP_SDIV ? quotient : remainder;
}

static Bits shift(const Op *op, Bits a, Bits by, bool *poison) {
  unsigned width = op->width;
  if (by >= width) {
    *poison = true;
    return 0;
  }
  if (op->code != OP_SHL) {
    *poison |= op->flags & FLAG_EXACT && a >> by << by != a;
    return op->code == OP_LSHR ? a >> by : (Bits)(sign_extended(a, width) >> by);
  }
  Bits result = truncated(a << by, width);
  *poison |= op->flags & FLAG_NUW && result >> by != a;
  *poison |= op->flags & FLAG_NSW && sign_extended(result, width) >> by != sign_extended(a, width);
  return result;
}

static Bits index_pointer(const Memory *memory, const Op *op, Bits base, Bits index, bool *poison) {
  uint64_t step = (uint64_t)sign_extended(index, op->width) * (uint64_t)op->imm;
  Bits result = truncated(base + step, op->to);
  *poison |= op->flags & FLAG_NUW && result < base;
  if (op->flags & FLAG_EXACT && step) {
    uint64_t from = to_generic(op->space, base), to = to_generic(op->space, result);
    const Object *object = object_near(memory, from);
    *poison |=
        object && (from - object->address > object->size || to - object->address > object->size);
  }
  return result;
}

static Bits reversed(Bits bits, unsigned width, unsigned piece) {
  Bits result = 0;
  for (unsigned at = 0; at < width; at += piece)
    result = result << piece | truncated(bits >> at, piece);
  return result;
}

static unsigned trailing_zeros(Bits bits, unsigned width) {
  unsigned count = 0;
  while (count < width && !(bits >> count & 1))
    count++;
  return count;
}

static Bits permuted(Bits bytes, Bits selectors) {
  Bits result = 0;
  for (unsigned i = 0; i < 4; i++, selectors >>= 4) {
    uint8_t byte = bytes >> 8 * (selectors & 7);
    result |= (Bits)(selectors & 8 ? (byte >> 7) * 255 : byte) << 8 * i;
  }
  return result;
}

static Bits saturated(SignedBits exact, unsigned width) {
  Bits lowest = (Bits)1 << (width - 1);
  if (exact == sign_extended(exact, width))
    return exact;
  return exact < 0 ? lowest : lowest - 1;
}

// The operations that kernels seldom spend their time in.
static Bits compute_rare(const Op *op, Bits a, Bits b, Bits c, bool *poison) {
  unsigned width = op->width, turn = c % width;
  SignedBits x = sign_extended(a, width), y = sign_extended(b, width);
  Bits sign = (Bits)1 << (width - 1);
  // clang-format off
  switch (op->code) {
  case OP_FSHL: return turn ? a << turn | b >> (width - turn) : a;
  case OP_FSHR: return turn ? a << (width - turn) | b >> turn : b;
  case OP_UMIN: return a < b ? a : b;
  case OP_UMAX: return a > b ? a : b;
  case OP_SMIN: return x < y ? a : b;
  case OP_SMAX: return x > y ? a : b;
  case OP_ABS: *poison |= b && a == sign; return x < 0 ? -a : a;
  case OP_UADD_SAT: return truncated(a + b, width) < a ? ~(Bits)0 : a + b;
  case OP_USUB_SAT: return a < b ? 0 : a - b;
  case OP_SADD_SAT: return saturated(x + y, width);
  case OP_SSUB_SAT: return saturated(x - y, width);
  case OP_CTPOP: return __builtin_popcountll(a) + __builtin_popcountll(a >> 64);
  case OP_CTLZ: *poison |= b && !a; return trailing_zeros(reversed(a, width, 1), width);
  case OP_CTTZ: *poison |= b && !a; return trailing_zeros(a, width);
  case OP_BSWAP: return reversed(a, width, 8);
  case OP_BITREVERSE: return reversed(a, width, 1);
  case OP_PRMT: return permuted(b << 32 | a, c);
  case OP_UCMP: return (a > b) - (a < b);
  case OP_SCMP: return (x > y) - (x < y);
  case OP_IS_SPACE: return space_of(a) == op->imm;
  case OP_CAST_SPACE: return from_generic(op->other_space, to_generic(op->space, a));
  case OP_FNEG: return a ^ sign;
  case OP_FABS: return a & ~sign;
  case OP_COPYSIGN: return (a & ~sign) | (b & sign);
  case OP_UITOFP:
    *poison |= op->flags & FLAG_EXACT && x < 0;
    return as_bits(op->to == 32 ? (float)a : (double)a, op->to);
  case OP_SITOFP: return as_bits(op->to == 32 ? (float)x : (double)x, op->to);
  default: return compute_real(op, a, b, c, poison);
  }
  // clang-format on
}

Cell compute(Memory *memory, const Op *op, const Cell *a, const Cell *b, const Cell *c) {
  Bits x = a->bits, y = b->bits, bits;
  bool poison = a->poison || b->poison;
  switch (op->code) {
  case OP_MOVE:
    return *a;
  case OP_SELECT:
    return (Cell){(x ? b : c)->bits, a->poison || (x ? b : c)->poison};
  case OP_FREEZE:
    return (Cell){a->poison ? truncated(next_random(&memory->junk), op->width) : x, false};
  case OP_ADD:
  case OP_SUB:
  case OP_MUL:
    bits = op->code == OP_MUL ? x * y : x + (op->code == OP_ADD ? y : -y);
    poison |= op->flags && wraps(op, x, y);
    break;
  case OP_UDIV:
  case OP_SDIV:
  case OP_UREM:
  case OP_SREM:
    bits = divide(op, a, b, &poison);
    break;
  case OP_AND:
    return (Cell){x & y, poison};
  case OP_OR:
    return (Cell){x | y, poison || (op->flags & FLAG_EXACT && x & y)};
  case OP_XOR:
    return (Cell){x ^ y, poison};
  case OP_SHL:
  case OP_LSHR:
  case OP_ASHR:
    bits = shift(op, x, y, &poison);
    break;
  case OP_ICMP:
    return (Cell){compare((LLVMIntPredicate)op->imm, x, y, op->width), poison};
  case OP_RESIZE:
    bits = truncated(x, op->to);
    poison |= op->flags & FLAG_EXACT && x >> (op->width - 1);
    poison |= op->flags & FLAG_NUW && bits != x;
    poison |= op->flags & FLAG_NSW && sign_extended(bits, op->to) != sign_extended(x, op->width);
    return (Cell){bits, poison};
  case OP_SEXT:
    bits = sign_extended(x, op->width);
    break;
  case OP_INDEX:
    bits = index_pointer(memory, op, x, y, &poison);
    break;
  default:
    poison |= c->poison;
    bits = compute_rare(op, x, y, c->bits, &poison);
  }
  return (Cell){truncated(bits, op->to), poison};
}
