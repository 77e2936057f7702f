"""Builds a whole kernel, and its launches, from a seed."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

import accesses
import calls
import objects
import shared
from accesses import Maker
from model import PARAMETERS, ROUNDS, Case, Node, Scope

SMALL_BLOCKS = ("33", "40", "5,7", "3,4,3", "2,2,9", "1,1,34", "32", "7,3,2", "16,2,2", "9")
LARGE_BLOCKS = ("65", "9,4,2", "97", "128", "129", "5,4,7", "16,4,4", "257", "11,9,3", "13,8,5")
BOUNDED_BLOCKS = {32: "8,2,2", 35: "5,7", 48: "3,4,4", 64: "2,32", 128: "8,4,4"}

# What a scene declares and does. One obstacle stops a transformation, so most keep to one kind.
THEMES: tuple[tuple[Callable[[Scope], objects.Declared], tuple[Maker, ...]], ...] = (
    *[(objects.declare, accesses.SIMPLE)] * 2,
    *[(objects.declare, accesses.MAKERS)] * 4,
    *[(objects.declare, accesses.LOOPS)] * 2,
    *[(objects.declare, (*calls.MAKERS, *accesses.SIMPLE))] * 2,
    *[(objects.declare, (*accesses.MAKERS, *accesses.LOOPS, *calls.MAKERS))] * 2,
    (objects.twins, (accesses.either, accesses.either, accesses.read, accesses.write)),
    (objects.twins, (*[accesses.either] * 4, accesses.transfer, accesses.walk, calls.aliased)),
    (objects.unchanged_parameter, calls.MAKERS),
    (objects.unchanged_parameter, (accesses.read, accesses.either, accesses.walk, *calls.MAKERS)),
)


def access(s: Scope, makers: tuple[Maker, ...]) -> Node:
    while True:
        array = s.pick(*s.arrays)
        text = s.pick(*(accesses.SIMPLE if array.volatile else makers))(s, array)
        if text:
            return Node(text)


def statement(s: Scope, makers: tuple[Maker, ...]) -> Node:
    if s.shared and s.chance(0.4):
        return s.pick(*s.shared)(s)
    if s.depth < 2 and s.chance(0.12):
        inner = s.inner(uniform=False)
        return Node(f"if ({s.condition()}) {{", statements(inner, makers, 2), "}")
    if s.may_wait and s.chance(0.08):
        return Node(s.pick("__syncthreads();", "MIX(__syncthreads_count(h & 1));"))
    return access(s, makers)


def statements(s: Scope, makers: tuple[Maker, ...], most: int) -> list[Node]:
    return [statement(s, makers) for _ in range(s.between(1, most))]


def hot_loop(s: Scope, makers: tuple[Maker, ...]) -> Node:
    counter = s.case.name("round")
    inner = s.inner((counter, ROUNDS))
    body = statements(inner, makers, 2 if makers is accesses.LOOPS else 4)
    return Node(f"for (int {counter} = 0; {counter} < n; {counter}++) {{", body, "}")


def scene(s: Scope, between: Node | None = None) -> Node:
    """Objects with one lifetime, the work on them, and a last look at what they hold."""
    declare, makers = s.pick(*THEMES)
    nodes = []
    for _ in range(s.pick(1, 1, 2) if declare is objects.declare else 1):
        declaration, arrays = declare(s)
        nodes.append(declaration)
        s = replace(s, arrays=(*s.arrays, *arrays))
    work = [hot_loop(s, makers), *(statements(s, makers, 1) if s.chance(0.3) else [])]
    work += [between] if between else []
    s.case.random.shuffle(work)
    for array in s.arrays:
        if array.length <= 8 and s.chance(0.6):
            work.append(
                Node(f"for (int j = 0; j < {array.length}; j++) {array.mix(array.at('j'))}")
            )
        else:
            index = s.between(0, array.length - 1) if makers is accesses.LOOPS else "h"
            work.append(Node(array.mix(array.at(f"{index} % {array.length}"))))
    return Node("{", nodes + work, "}")


def device_function(case: Case) -> str:
    """A function with objects of its own, which may be live across a call to itself."""
    s, name = Scope(case), case.global_name("function")
    again = Node(f"if (depth) h = {name}(in, h, t, n, depth - 1);") if s.chance(0.3) else None
    body = scene(s, again)
    linkage = s.pick("OUTLINE", "OUTLINE", "static __device__")
    head = f"{linkage} u32 {name}(const u32 *in, u32 h, u32 t, int n, int depth) {{"
    case.nodes.append(Node(head, [body], "  return h;\n}"))
    return f"h = {name}(in, h, t, n, h & 1);"


def add_kernel(s: Scope, name: str, body: list[Node]) -> None:
    bounds, block = "", s.pick(*(LARGE_BLOCKS if s.chance(0.2) else SMALL_BLOCKS))
    if s.chance(0.35):
        threads = s.pick(*BOUNDED_BLOCKS)
        bounds = f"__launch_bounds__({threads * s.pick(1, 1, 1, 4)}) "
        block = BOUNDED_BLOCKS[threads]
    dynamic = any("pool" in node.head for node in body)
    launch = f"block={block} grid=1 args=words,out,{ROUNDS}"
    head = (
        f"// LAUNCH: {launch}{f' dynamic={shared.DYNAMIC_BYTES}' * dynamic}\n"
        f'extern "C" __global__ {bounds}void {name}({PARAMETERS}) {{\n'
        "  u32 t = THREAD, g = blockIdx.x * THREADS + t, h = in[g];"
    )
    s.case.nodes.append(Node(head, body, "  out[g] = h;\n}"))


def early_exit(s: Scope) -> Node:
    # Where barriers or shuffles follow, only whole warps may leave.
    leaves = "in[t / 32 + 7] % 3 == 0" if s.may_wait else "h % 4 == 0"
    return Node(f"if ({leaves}) {{ out[g] = h; return; }}")


def generate(seed: int, for_gpu: bool = False) -> Case:
    """With `for_gpu`, leaves out what stock clang can't compile for a device."""
    case = Case(seed, for_gpu, Random(seed))
    s = Scope(case, in_kernel=True)
    s = replace(s, may_wait=s.chance(0.4))
    body = []
    if s.chance(0.35):
        declaration, maker = shared.declare(s)
        body.append(declaration)
        s = replace(s, shared=(maker,), may_wait=s.chance(0.7))

    call = device_function(case) if s.chance(0.12) else None
    between = Node(call) if call else early_exit(s) if s.chance(0.15) else None
    body += [between] if call and between and s.chance(0.5) else [scene(s, between)]
    if s.chance(0.15):
        body.append(scene(s))
    add_kernel(s, f"k{seed}", body)
    if call and s.chance(0.5):
        add_kernel(s, f"k{seed}_second", [Node(call)])
    return case
