"""Shared statics, and statements that reach them through pointers in many disguises.

Each static is filled at the kernel's start, so threads that exit early leave nothing undefined.
"""

from collections.abc import Callable
from functools import partial

from calls import define
from model import Node, Scope

MAX_THREADS = 520
DYNAMIC_BYTES = 1024
# batch.py turns statics with this in their names into generic globals in section ".shared".
MARKED = "marked_static"

Declared = tuple[Node, Callable[[Scope], Node]]


def static(s: Scope, stem: str, length: int) -> tuple[str, str]:
    name = s.case.name(MARKED if s.chance(0.1) else stem)
    return name, f"__shared__ __align__(256) u32 {name}[{length}];\n{filling(s, name, length)}"


def filling(s: Scope, name: str, length: int) -> str:
    return f"for (u32 j = t; j < {length}; j += THREADS) {name}[j] = in[j + {s.between(0, 999)}];"


def pointer(s: Scope, first: str, second: str, depth: int = 0) -> str:
    """A pointer to at least 8 words, in one of two tables of 64 or in global memory."""
    table = s.pick(first, second)
    choices = [
        table,
        f"{table} + {s.index(56)}",
        f"(Word)(((u64){table} + h % 200 + 15) & ~15ull)",
        f"(Word)((u64){table} + 4 * {s.index(56)})",
        f"(Word)__cvta_shared_to_generic((u32)__cvta_generic_to_shared({table}) + (h & 60))",
        f"(Word)((u64){table} + (h & 2 ? 16 : (u64)in - (u64){table}))",
        "in + h % 64",
    ]
    if table != "pool":
        choices.append(f"(Word)((u64)({table} + (h & 48)) ^ (h >> 8 & 0xe0))")
    if depth < 2 and s.chance(0.35):
        arms = [pointer(s, first, second, depth + 1) for _ in range(2)]
        return f"({s.condition()} ? {arms[0]} : {arms[1]})"
    return f"(Word)({s.pick(*choices)})"


def read_tables(first: str, second: str, s: Scope) -> Node:
    def some() -> str:
        return pointer(s, first, second)

    def through_calls() -> str:
        body = s.pick(
            "return q[h % 8] + h;",
            "return q[h % 8] + __isShared(q);",
            "return h % 4 ? SELF(in, h - 1, q) * 3 + q[1] : q[h / 4 % 8];",
        )
        helper = define(s, "Word q", body)
        if s.chance(0.3):
            helper = define(s, "Word q", f"return {helper}(in, h, q) ^ q[7];")
        return f"MIX({helper}(in, h, {some()})); MIX({helper}(in, h, {some()}));"

    def from_a_call() -> str:
        body = s.pick("return q + h % 4;", "return h & 1 ? q : in;")
        return f"MIX({define(s, 'Word q', body, 'Word')}(in, h, {some()})[{s.index(4)}]);"

    def held() -> str:
        start = f"Word q[2]; q[0] = {some()}; q[1] = {some()};"
        # Stock clang's PTX for this initializer doesn't assemble, so the GPU has no reference.
        if not s.case.for_gpu and s.chance(0.6):
            start = f"Word q[2] = {{{first}, {second}}};"
        return f"{{ {start} MIX(q[{s.index(2)}][{s.index(8)}]); }}"

    at = s.index(8)
    makers: list[Callable[[], str]] = [
        lambda: f"MIX(({some()})[{at}]);",
        lambda: f"{{ Word q = {some()}; MIX(q[{at}] + __isShared(q) + (q == {first})); }}",
        lambda: f"{{ Word q = h & 4 ? {s.pick(first, some())} : nullptr; MIX(q ? q[{at}] : 9); }}",
        lambda: (
            f"{{ Word q = {some()}; for (int j = 0; j < n; j++)"
            f" {{ MIX(q[j]); if (h & 8) q = {some()}; }} }}"
        ),
        lambda: f"{{ Word q = {some()}, e = q + {at}; while (q < e) MIX(*q++); }}",
        lambda: (
            f"{{ u32 v[8]; memcpy(v, {some()}, {s.pick('32', '32 - h % 2 * 4')});"
            f" MIX(v[{s.index(7)}]); }}"
        ),
        lambda: f"{{ Word volatile q = {some()}; MIX(q[{at}]); }}",
        lambda: f"MIX((u64)({first} + {at}) - (u64){first});",
        lambda: (
            '{ u32 v; asm volatile("ld.shared.u32 %0, [%1];" : "=r"(v) :'
            f' "r"((u32)__cvta_generic_to_shared({first} + {at})) : "memory"); MIX(v); }}'
        ),
        through_calls,
        through_calls,
        from_a_call,
        held,
        held,
        held,
    ]
    return Node(s.pick(*makers)())


def tables(s: Scope) -> Declared:
    first, text = static(s, "table", 64)
    second, more = static(s, "table", 64)
    if s.chance(0.2):
        second, more = "pool", filling(s, "((any32 *)pool_bytes)", DYNAMIC_BYTES // 4)
    return Node(f"{text}\n{more}\n__syncthreads();"), partial(read_tables, first, second)


def use_board(board: str, s: Scope) -> Node:
    """Each thread owns one word, and sees the others' only between barriers."""
    mine = f"{board} + t"
    if s.chance(0.15):
        copy = f"__nvvm_cp_async_ca_shared_global_4(IN(3, {mine}), IN(1, in + h % 64));"
        return Node(f"{copy} __nvvm_cp_async_wait_all(); MIX({board}[t]);")
    if not s.may_wait or s.chance(0.3):
        if s.chance(0.5):
            return Node(f"{{ u32 *q = h & 1 ? {mine} : out + g; *q = h; MIX(*q + {board}[t]); }}")
        return Node(f"MIX({define(s, 'u32 *q', 'return *q += h;')}(in, h, {mine}));")
    if s.chance(0.6):
        look = f"MIX({board}[h % THREADS]);"
        return Node(f"{board}[t] = h;\n__syncthreads();\n{look}\n__syncthreads();")
    # The copy must keep its words after their owners have changed them.
    return Node(
        f"{{ u32 v[6]; __syncthreads(); memcpy(v, {board}, sizeof v); __syncthreads();\n"
        f"  {board}[t] = h; __syncthreads(); MIX(v[{s.index(6)}]); }}"
    )


def board(s: Scope) -> Declared:
    name = s.case.name("board")
    text = f"__shared__ u32 {name}[{MAX_THREADS}];\n{name}[t] = h;\n__syncthreads();"
    return Node(text), partial(use_board, name)


def use_counters(name: str, operation: str, s: Scope) -> Node:
    """One kind of atomic serves each array, so the order of threads doesn't matter."""
    at = f"{name} + {s.index(8)}"
    # Stock clang's unsigned block-scoped minimum and maximum are right only below 2^31.
    text = f"{operation}({at}, h >> 1);"
    if s.chance(0.3):
        text = f"{define(s, 'u32 *q', f'{operation}(q, h >> 1); return 0;')}(in, h, {at});"
    if s.may_wait:
        text += f"\n__syncthreads();\nMIX({name}[{s.index(8)}]);\n__syncthreads();"
    return Node(text)


def counters(s: Scope) -> Declared:
    name = s.case.name("counters")
    operation = "atomic" + s.pick("Add", "Xor", "Or", "Max", "Min") + s.pick("", "_block")
    text = f"__shared__ u32 {name}[8];\nif (t < 8) {name}[t] = h >> 1;\n__syncthreads();"
    return Node(text), partial(use_counters, name, operation)


def use_slots(slots: str, table: str, s: Scope) -> Node:
    """A shared pointer that is itself stored in shared memory keeps its generic value."""
    if not s.may_wait:
        return Node(f"MIX(*{slots}[{s.index(8)}]);")
    publish = f"if (t < 8) {slots}[t] = h & 1 ? {table} + h % 64 : in + t;"
    return Node(f"__syncthreads();\n{publish}\n__syncthreads();\nMIX(*{slots}[{s.index(8)}]);")


def slots(s: Scope) -> Declared:
    name = s.case.name("slots")
    table, text = static(s, "table", 64)
    text += f"\n__shared__ Word {name}[8];\nif (t < 8) {name}[t] = {table} + t;\n__syncthreads();"
    return Node(text), partial(use_slots, name, table)


def declare(s: Scope) -> Declared:
    return s.pick(tables, tables, tables, tables, board, board, counters, counters, slots)(s)
