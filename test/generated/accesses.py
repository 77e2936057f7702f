"""Statements on per-thread objects. Each maker returns None where its array doesn't suit it."""

from collections.abc import Callable
from dataclasses import replace

from model import Array, Scope

Maker = Callable[[Scope, Array], str | None]


def alike(s: Scope, a: Array) -> Array:
    return s.pick(*(b for b in s.arrays if b.element == a.element and not b.volatile))


def read(s: Scope, a: Array) -> str:
    if a.row:
        return a.mix(f"{a.name}[{s.index(a.length // a.row)}][{s.index(a.row)}]")
    return a.mix(a.at(s.index(a.length)))


def write(s: Scope, a: Array) -> str | None:
    place = a.at(s.index(a.length))
    return s.pick(a.assign(place), a.update(place)) + " MIX(1);" if a.writable else None


def self_indexed(s: Scope, a: Array) -> str:
    inner = a.element.digest.format(a.at(s.index(a.length)))
    return a.touch(a.at(f"(u32)({inner}) % {a.length}"))


def swap(s: Scope, a: Array) -> str | None:
    indices = f"u32 x = {s.index(a.length)}, y = {s.index(a.length)};"
    x, y = a.at("x"), a.at("y")
    return f"{{ {indices} auto e = {x}; {x} = {y}; {y} = e; }}" if a.writable else None


def guarded(s: Scope, a: Array) -> str:
    """The address is out of range whenever it is not used."""
    index = f"i32 x = (i32)({s.bits()} % {3 * a.length}) - {a.length};"
    return (
        f"{{ {index} auto *q = {a.first} + x; if ((u32)x < {a.length}) {{ {a.touch('(*q)')} }} }}"
    )


def from_the_middle(s: Scope, a: Array) -> str:
    """Negative offsets, which cross rows."""
    middle = s.between(0, a.length)
    offset = f"({s.pick('i8', 'i32', 'i64')})((i32){s.index(a.length)} - {middle})"
    return a.touch(f"({a.first} + {middle})[{offset}]")


def hint(s: Scope) -> str:
    return s.pick(*[""] * 8, "#pragma nounroll\n", "#pragma unroll 2\n")


def heavy(s: Scope) -> str:
    """Work that makes a loop too large for LLVM to unroll by itself."""
    return " ".join(f"MIX(h >> {s.between(1, 20)});" for _ in range(s.pick(0, 0, 3, 10)))


def counted(s: Scope, a: Array) -> str:
    n = a.length
    header = s.pick(
        f"int j = 0; j < {n}; j++",
        f"int j = {n - 1}; j >= 0; j--",
        f"u64 j = {s.between(0, n - 1)}; j < {n}; j += {s.between(1, 3)}",
        f"u32 j = 1; j < {n}; j *= 2",
        f"u8 j = 0; j != {n}; j++",
    )
    leave = s.pick("", "", "if (h % 7 == 0) break;", "if (h & 4) continue;")
    wait = s.pick("", "__syncthreads();", "MIX(__shfl_sync(warp_mask(), h, 0));")
    extra = wait if s.may_wait and not leave else leave
    return f"{hint(s)}for ({header}) {{ {extra} {a.touch(a.at('j'))} {heavy(s)} }}"


def bounded(s: Scope, a: Array) -> str:
    """A run-time trip count, which the array's size may or may not bound."""
    n = a.length
    body = a.touch(a.at("j"))
    header, body = s.pick(
        (f"int j = 0, m = {s.index(n + 1)}; j < m; j++", body),
        (f"int j = 0, m = min(n, {n}); j < m; j++", body),
        # Only the array's size says how large these counts can be.
        (f"int j = 0, m = {s.bits()} % {n + 1} * (n - 4); j < m; j++", body),
        (f"int j = {s.index(n)} * (n - 4); j >= 0; j--", body),
        # These run for longer than the array is long.
        (f"int j = 0, m = n + {s.index(n + 2)}; j < m; j++", f"if (j < n - 5 + {n}) {{ {body} }}"),
        ("int j = 0;; j++", f"MIX(j); if (j == n - 5 + {n}) break; {body}"),
        (f"int j = 0; j < n + {n}; j++", f"if (in[j] % 4 && j < {n}) {{ {body} }} MIX(j);"),
    )
    return f"{hint(s)}for ({header}) {{ {body} {heavy(s)} }}"


def insertion_sort(s: Scope, a: Array) -> str | None:
    if not (a.writable and a.element.integer and a.length <= 9):
        return None
    here, before = a.at("j"), a.at("j - 1")
    inner = s.pick(
        f"for (; j > 0 && {before} > e; j--) {here} = {before}; {here} = e;",
        f"for (; j > 0; j--) if ({before} > {here})"
        f" {{ e = {here}; {here} = {before}; {before} = e; }}",
    )
    return f"for (int i = 1; i < {a.length}; i++) {{ int j = i; auto e = {here}; {inner} }}"


def triangle(s: Scope, a: Array) -> str | None:
    inner = s.pick("int j = 0; j <= i; j++", f"int j = i; j < {a.length}; j++")
    other = a.mix(a.at(s.pick("i", f"{a.length - 1} - j", f"(i + j) % {a.length}")))
    loops = f"for (int i = 0; i < {a.length}; i++) for ({inner})"
    return f"{loops} {{ {other} {a.touch(a.at('j'))} }}" if a.length <= 7 else None


def ragged_shuffle(s: Scope, a: Array) -> str | None:
    """Lanes leave the loop after different trip counts."""
    header = f"u32 j = 0, m = {s.index(a.length)} + 1, mask = warp_mask(); j < m; j++"
    share = "MIX(__shfl_sync(mask, h, __ffs(mask) - 1)); mask = __ballot_sync(mask, j + 1 < m);"
    loop = f"for ({header}) {{ {a.touch(a.at('j'))} {share} }}\n__syncwarp(warp_mask());"
    return loop if s.may_wait else None


def walk(s: Scope, a: Array) -> str:
    start = f"auto *b = {a.first}, *e = b + {a.length}, *q = b + {s.index(a.length + 1)};"
    loop = s.pick(
        f"for (; q != e && h % 5; q++) {{ {a.touch('(*q)')} }}",
        f"while (q > b && h % 5) {{ q--; {a.touch('(*q)')} }}",
        f"for (auto *r = b; r < q; r++) {{ {a.touch('(*r)')} }}",
    )
    return f"{{ {start} {loop} {s.pick('', 'MIX(q - b);', 'MIX(q == e);')} }}"


def either(s: Scope, a: Array) -> str:
    """A select or phi of pointers into two objects."""
    b, c = alike(s, a), alike(s, a)
    length = min(a.length, b.length, c.length)
    use = replace(a, writable=a.writable and b.writable and c.writable)
    if a.element.name == "u32" and s.chance(0.3):
        pointer = f"const u32 *q = {s.condition()} ? {a.first} : {s.pick('in + t', 'nullptr')};"
        return f"{{ {pointer} if (q) MIX(q[{s.index(a.length)}]); }}"
    start = f"auto *x = {a.first}, *y = {b.first}, *z = {c.first};"
    if s.chance(0.4):
        pointer = f"auto *q = ({s.condition()} ? x : y) + {s.index(length)};"
        more = s.pick("", "", "MIX(q == z);", "z[0] = *q;" if use.writable else "")
        return f"{{ {start} {pointer} {use.touch('(*q)')} {more} }}"
    step = f"{use.mix(f'x[{s.index(length)}]')} {use.touch(f'y[{s.index(length)}]')}"
    turn = s.pick("z = x, x = y, y = z;", "auto *w = x; x = y, y = z, z = w;", "if (h & 2) x = z;")
    return f"{{ {start} for (int j = 0; j < n; j++) {{ {step} {turn} }} }}"


def copy_element(s: Scope, a: Array) -> str | None:
    b, place = alike(s, a), a.at(s.index(a.length))
    if not a.writable:
        return None
    if a.element.any_bits and s.chance(0.5):
        kind = a.element.name
        outside = f"((const {kind} *)in)[t]"
        pad = a.assign(f"{kind} pad")
        return f"{{ {pad} {place} = {s.condition()} ? {outside} : pad; }}"
    return f"{place} = {b.at(s.index(b.length))};"


def transfer(s: Scope, a: Array) -> str | None:
    """Partial, overlapping and run-time-length copies and fills."""
    if not (a.writable and a.element.any_bits):
        return None
    b = s.pick(*(b for b in s.arrays if b.element.any_bits and not b.volatile))
    unit = s.pick(1, a.element.size) if b.element == a.element else 1
    most = s.between(1, min(a.size, b.size) // unit)

    def start(array: Array) -> str:
        room = array.size // unit - most
        return f"(u8 *){array.name} + {s.pick(s.between(0, room), s.index(room + 1))} * {unit}"

    length = f"{s.pick(most, most, s.index(most + 1))} * {unit}"
    return s.pick(
        f"__builtin_memmove({start(a)}, {start(b)}, {length});",
        f"__builtin_memmove({start(a)}, {start(a)}, {length});",
        f"memcpy({start(a)}, in + h % 99, {length});",
        f"memset({start(a)}, {s.pick('h', '0', '0xa5')}, {length});",
    )


def pun(s: Scope, a: Array) -> str | None:
    size = s.pick(1, 2, 4, 8)
    if not a.element.any_bits or size > a.size:
        return None
    writes = a.writable and s.chance(0.5)
    if size <= a.alignment and s.chance(0.7):
        view = f"((any{8 * size} *){a.name})[{s.index(a.size // size)}]"
        return f"{view} ^= h;" if writes else f"MIX(halves({view}));"
    at = f"(u8 *){a.name} + {s.index(a.size - size + 1)}"
    if writes:
        return f"{{ u64 v = h * 0x10001ull; memcpy({at}, &v, {size}); }}"
    return f"{{ u64 v = 0; memcpy(&v, {at}, {size}); MIX(halves(v)); }}"


def predicated_ptx(s: Scope, a: Array) -> str | None:
    if not (a.writable and a.element.name == "u32"):
        return None
    text = "{ .reg .pred go; setp.ne.u32 go, %2, 0; @go ld.global.u32 %0, [%1]; }"
    place = a.at(s.index(a.length))
    return f'asm volatile("{text}" : "+r"({place}) : "l"(in + t), "r"(h & 8));'


def observe(s: Scope, a: Array) -> str | None:
    """The address itself matters."""
    pointer = f"({a.first} + {s.index(a.length)})"
    # LLVM itself may read a table or a parameter in its original place.
    has_one_place = not a.name.startswith(("table", "copy", "p."))
    return s.pick(
        f"MIX(__isLocal({pointer}) + 2 * __isShared({pointer}));" if has_one_place else None,
        f"MIX((u64){pointer} - (u64){a.name});",
        f"MIX({pointer} == {a.first} + {s.index(a.length + 1)});",
        f"{{ auto *volatile q = {pointer}; {a.touch('(*q)')} }}",
        f"{{ auto *q = {pointer}; u8 raw[8]; memcpy(raw, &q, 8); memcpy(&q, raw, 8);"
        f" {a.touch('(*q)')} }}",
    )


def stack(s: Scope, _: Array) -> str:
    """An array that is read only where it has been written."""
    kind, length = s.pick("u8", "u16", "u32", "u64"), s.pick(3, 4, 8, 12)
    return (
        f"{{ {kind} v[{length}]; int top = 0;\n  for (int j = 0; j < 2 * n; j++) {{ MIX(j);"
        f" if (top < {length} && h % 3) v[top++] = h; else if (top) MIX(v[--top]); }} }}"
    )


def poisoned(s: Scope, _: Array) -> str:
    """A shift by 32 or more is poison in IR, and harmless in an element that nothing reads."""
    kind, length = s.pick(("u8", 4), ("u8", 7), ("u16", 3), ("u16", 4), ("u32", 2), ("u8", 12))
    other = f"v[(x + 1 + h % {length - 1}) % {length}]"
    return (
        f"{{ {kind} v[{length}]; u32 x = {s.bits()} % {length}; v[x] = h;\n"
        f"  for (int j = 0; j < n; j++) {{ {other} = h << (h >> 26); MIX(v[x]); v[x] += h; }} }}"
    )


def narrow_rows(s: Scope, _: Array) -> str:
    """Rows of small values. Some fill a packed word exactly, and others straddle two."""
    kind, mask = s.pick(("u8", 255), ("u8", 15), ("u16", 65535), ("u32", 3), ("u32", 1))
    rows, width = s.pick(3, 4, 5), 32 // mask.bit_length() // s.pick(1, 1, 1, 2) + s.pick(0, 0, 1)

    def cell() -> str:
        return f"v[{s.pick('x', 'x', 'y', '1')}][{s.pick(s.between(0, width - 1), s.index(width))}]"

    steps = (s.pick(f"{cell()} = h >> 7 & {mask};", f"MIX({cell()});") for _ in range(8))
    return (
        f"{{ {kind} v[{rows}][{width}];\n  for (u32 x = 0; x < {rows}; x++) {{ MIX(x);"
        f" for (u32 j = 0; j < {width}; j++) v[x][j] = h >> j % 32 & {mask}; }}\n"
        f"  for (int j = 0; j < n; j++) {{ u32 x = {s.index(rows)}, y = h % {rows};"
        f" {' '.join(steps)} }} }}"
    )


def byte_lookup(s: Scope, _: Array) -> str:
    """Four reads of a table make a word, at times with a write among them."""
    length = s.pick(4, 8, 11, 16, 16)
    first, spacing = s.pick(0, 0, 4), s.pick(8, 8, 4, 5)
    shifts = [first + i * spacing for i in range(4)]
    if s.chance(0.2):
        s.case.random.shuffle(shifts)
    steps = [f"w |= (u32)v[(x >> {at}) % {length}] << {8 * i};" for i, at in enumerate(shifts)]
    steps.insert(s.between(0, 4), s.pick("", f"v[(x >> {shifts[0]}) % {length}] = h >> 9;"))
    return (
        f"{{ u8 v[{length}]; memcpy(v, in + t, {length});\n"
        f"  for (int j = 0; j < n; j++) {{ u32 w = 0, x = h; {' '.join(steps)} MIX(w); }} }}"
    )


def window(s: Scope, _: Array) -> str:
    """A recurrence along a long array, at times with a look far back that a ring would lose."""
    kind, length = s.pick(("u8", 600), ("u16", 300), ("u32", 200), ("u64", 200))
    depth, width = s.pick(1, 2, 3, 4, 5, 7, 8, 9, 16), s.pick(1, 1, 1, 2, 3)
    falls, counter = s.chance(0.3), s.pick("int", "int", "u32", "u64")

    def at(index: object) -> str:
        return f"v[{length - 1} - ({index})]" if falls else f"v[{index}]"

    def step(place: str) -> str:
        def behind() -> str:
            return at(f"{place} - {s.pick(depth, s.between(1, depth))}")

        extras = (
            f"MIX({behind()});",
            f"if (h & 64) MIX({behind()});",
            f"{behind()} += h >> 3;",
            f"if (h & 32) {behind()} = h;",
            f"if (h & 16) {at(f'{place} + {s.between(1, 9)}')} = h;",
        )
        steps = [
            f"{at(place)} = h >> 5;",
            extras[0],
            *s.case.random.sample(extras, s.pick(0, 1, 2)),
        ]
        s.case.random.shuffle(steps)
        return " ".join(steps)

    body = step("x")
    if width > 1:
        body = f"for (int y = 0; y < w; y++) {{ {step('x + y')} }}"
    inner = s.pick(width, f"{width} + (n < 0)")
    leaves = s.pick("", "", f"if (h % 61 == 0) {{ x += {width}; break; }}")
    sweep = f"for (x = {depth}; x < end; x += {width}) {{ {body} {leaves} }}"
    far = s.pick("", "", "", f"MIX({at(s.between(0, depth - 1))});", f"MIX({at('h % x')});")
    stop = "x" if leaves else "end"
    last = s.pick("", f"MIX({at(f'{stop} - {s.between(1, depth)}')});")
    life = (
        f"for (u32 j = 0; j < {depth}; j++) {at('j')} = h >> j;\n"
        f"  {s.pick('', '', '', 'for (int r = 0; r < 1 + (n > 1); r++)')} {sweep} {last} {far}"
    )
    return (
        f"{s.pick('', 'for (int q = 0; q < 1 + (n > 2); q++)')} {{ {kind} v[{length}];"
        f" {counter} x = {depth}, end = 40 + (n & 63), w = {inner};\n  {life} }}"
    )


def vector_lane(s: Scope, _: Array) -> str:
    kind, length = s.pick("u8", "u16", "u32", "u64"), s.pick(2, 3, 4, 8)
    return (
        f"{{ VECTOR(V, {kind}, {length}); V v = ({kind})h;\n"
        f"  for (int j = 0; j < n; j++) {{ v[{s.index(length)}] = h;"
        f" MIX(v[{s.index(length)}]); }} }}"
    )


SIMPLE: tuple[Maker, ...] = (read, read, write, write)
MAKERS: tuple[Maker, ...] = (
    *SIMPLE * 3, self_indexed, swap, guarded, from_the_middle, ragged_shuffle, walk, either, either,
    copy_element, transfer, transfer,
    pun, pun, predicated_ptx, observe, stack, poisoned, vector_lane, narrow_rows, byte_lookup,
    window,
)  # fmt: skip
# With these alone, unrolling makes every index constant.
LOOPS: tuple[Maker, ...] = (counted, counted, bounded, bounded, bounded, insertion_sort, triangle)
