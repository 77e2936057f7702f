"""Statements that hand a per-thread object to a function."""

from dataclasses import replace

from accesses import Maker, alike
from model import Array, Node, Scope


def define(s: Scope, parameters: str, body: str, result: str = "u32") -> str:
    """Adds a helper that takes `in`, `h` and more, and returns its name."""
    name = s.case.global_name("helper")
    linkage = s.pick("OUTLINE", "OUTLINE", "OUTLINE", "static __device__")
    if s.chance(0.1):
        linkage = "__device__ __attribute__((noinline))"
    head = f"{linkage} {result} {name}(const u32 *in, u32 h, {parameters})"
    s.case.nodes.append(Node(f"{head} {{\n  {body.replace('SELF', name)}\n}}"))
    return name


def touches(s: Scope, a: Array, *pointers: str) -> str:
    outside = Scope(s.case)
    constant = s.chance(0.6)
    places = []
    for _ in range(s.between(1, 3)):
        index = s.between(0, a.length - 1) if constant else outside.index(a.length)
        places.append(f"{s.pick(*pointers)}[{index}]")
    return " ".join(s.pick(a.touch, a.mix)(place) for place in places)


def by_pointer(s: Scope, a: Array) -> str:
    kind = a.element.name
    helper = define(s, f"{kind} *x", f"{touches(s, a, 'x')} return h;")
    if s.chance(0.25):
        helper = define(s, f"{kind} *x", f"return {helper}(in, h + 1, x) + 1;")
    if s.chance(0.1):
        other = define(s, f"{kind} *x", f"{touches(s, a, 'x')} return ~h;")
        helper = f"(h & 32 ? {helper} : {other})"
    return f"h = {helper}(in, h, {a.first});"


def aliased(s: Scope, a: Array) -> str:
    b, kind = alike(s, a), a.element.name
    both = replace(a, length=min(a.length, b.length), writable=a.writable and b.writable)
    helper = define(s, f"{kind} *x, {kind} *y", f"{touches(s, both, 'x', 'y')} return h;")
    return f"h = {helper}(in, h, {a.first}, {b.first});"


def recursive(s: Scope, a: Array) -> str:
    body = f"if (depth) h = SELF(in, h, x, depth - 1); {touches(s, a, 'x')} return h;"
    return f"h = {define(s, f'{a.element.name} *x, u32 depth', body)}(in, h, {a.first}, h % 3);"


def returned(s: Scope, a: Array) -> str:
    kind = a.element.name
    helper = define(s, f"{kind} *x", f"return x + h % {a.length};", f"{kind} *")
    return f"{{ auto *q = {helper}(in, h, {a.first}); {a.touch('(*q)')} }}"


def by_value(s: Scope, a: Array) -> str:
    """The callee may change its copy, which the caller must not see."""
    theirs = replace(a, writable=s.chance(0.4))
    owner, _, member = a.name.partition(".")
    if member in ("w", "q", "s", "b"):
        helper = define(s, "Params x", f"{touches(s, theirs, f'x.{member}')} return h;")
        return f"h = {helper}(in, h, {owner});"
    box = s.case.global_name("Box")
    s.case.nodes.append(Node(f"struct {box} {{ {a.element.name} m[{a.length}]; }};"))
    helper = define(s, f"{box} x", f"{touches(s, theirs, 'x.m')} return h;")
    after = a.mix(f"x.m[{s.index(a.length)}]")
    return f"{{ {box} x; memcpy(&x, {a.name}, sizeof x); h = {helper}(in, h, x); {after} }}"


MAKERS: tuple[Maker, ...] = (
    by_pointer,
    by_pointer,
    by_pointer,
    aliased,
    recursive,
    returned,
    by_value,
    by_value,
)
