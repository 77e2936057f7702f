"""Declares per-thread objects: arrays, structs of them, tables, and copies of the parameter."""

from dataclasses import replace

from model import Array, Element, Node, Scope


def integer(name: str, size: int) -> Element:
    if size == 8:
        make = f"({name})(({{0}}) * 0x100000001b3ull)"
        return Element(name, 8, make, "{0} = (u64){0} * 3 + h", "halves({0})", integer=True)
    update = f"{{0}} = ({name})({{0}} + h)"
    return Element(name, size, f"({name})({{0}})", update, "{0}", integer=True)


U8, U16, U32, U64 = (integer(f"u{8 * size}", size) for size in (1, 2, 4, 8))
INTEGERS = (U8, U16, U32, U32, U32, U64, *(integer(f"i{8 * size}", size) for size in (1, 2, 4, 8)))
OTHERS = (
    # Values of a few bits, which may be packed tighter than their type.
    Element("u8", 1, "(u8)(({0}) & 3)", "{0} = ({0} + h) & 3", "{0}", integer=True),
    Element("u32", 4, "({0}) % 13", "{0} = h & 2 ? {0} : h >> 28", "{0}", integer=True),
    Element("bool", 1, "(({0}) & 16) != 0", "{0} = !{0}", "{0}", any_bits=False),
    # NaNs with payloads, which only a copy preserves.
    Element(
        "float", 4, "AS(float, ({0}) | (({0}) & 1) * 0x7f800000u)", "{0} = AS(float, h)",
        "AS(u32, (float){0})",
    ),
    # Halving is exact, so it doesn't matter whether the sum is fused.
    Element(
        "float", 4, "(float)(({0}) & 255)", "{0} = {0} * 0.5f + (h & 63)", "AS(u32, (float){0})",
        any_bits=False,
    ),
    Element(
        "double", 8, "(double)({0})", "{0} = {0} * 0.5 + h", "halves(AS(u64, (double){0}))",
        any_bits=False,
    ),
    Element("uint2", 8, "uint2{{{0}, ~({0})}}", "{0}.y += h", "{0}.x - 3 * {0}.y"),
    Element("uint4", 16, "uint4{{{0}, 7, ~({0}), ({0}) >> 3}}", "{0}.z ^= h", "{0}.z + {0}.w"),
    Element("Triple", 3, "Triple{{(u8)({0}), 1, (u8)(({0}) >> 8)}}", "{0}.g += h", "{0}.g + {0}.b"),
    Element(
        "Padded", 24, "Padded{{(i8)({0}), ({0}) * 77ull, {{1, (u16)({0}), 3}}}}",
        "{0}.tail[h % 3] += {0}.tag", "halves({0}.value) + {0}.tail[h / 8 % 3]", any_bits=False,
    ),
    Element("Word", 8, "in + (({0}) & 1023)", "{0} = in + (*{0} & 1023)", "*{0}", any_bits=False),
)  # fmt: skip
PARAMETER_FIELDS = (("w", U32, 16), ("q", U64, 4), ("s", U16, 8), ("b", U8, 16))
REQUESTS = (
    "ONCHIP_REGISTERS ",
    "ONCHIP_SHARED ",
    "ONCHIP_LOCAL ",
    "#pragma promote_to_registers\n",
)

Declared = tuple[Node, list[Array]]


def random_array(s: Scope, name: str) -> Array:
    element = s.pick(*INTEGERS) if s.chance(0.7) else s.pick(*OTHERS)
    length = s.pick(2, 3, 3, 4, 4, 5, 6, 7, 8, 8, 9, 12, 16, 17, 24, 33)
    length = min(length, max(3, s.pick(16, 48, 136) // element.size))
    if element.size == 1 and s.chance(0.1):
        length = s.pick(47, 64, 100)  # Long enough to fill many words when packed.
    rows = [row for row in (2, 3, 4) if length % row == 0 and length > row]
    return Array(name, element, length, row=s.pick(*rows) if rows and s.chance(0.25) else 0)


def declarator(array: Array, name: str) -> str:
    extents = f"[{array.length // array.row}][{array.row}]" if array.row else f"[{array.length}]"
    return f"{'volatile ' * array.volatile}{array.element.name} {name}{extents}"


def filling(s: Scope, array: Array) -> str:
    if array.element.any_bits and not array.volatile and s.chance(0.3):
        if s.chance(0.4):
            return f"memset({array.name}, h, {array.size});"
        return f"memcpy({array.name}, in + h % 512, {array.size});"
    word = s.pick("h * (2 * j + 1)", "in[t + 37 * j]", "h * (2 * j + 1)", "j * j + 3")
    return f"for (u32 j = 0; j < {array.length}; j++) {array.assign(array.at('j'), word)}"


def plain(s: Scope) -> Declared:
    array = random_array(s, s.case.name("a"))
    array = replace(array, volatile=array.element.integer and s.chance(0.03))
    text = declarator(array, array.name)
    if s.chance(0.3):
        array, text = replace(array, alignment=16), f"{text} __align__(16)"
    if s.chance(0.12):
        text = s.pick(*REQUESTS) + text
    if array.element.name != "Word" and s.chance(0.2):
        return Node(f"{text} = {{}};"), [array]
    return Node(f"{text};\n{filling(s, array)}"), [array]


def twins(s: Scope) -> Declared:
    """Arrays of one type, and mostly of one length, between which pointers can choose."""
    first = random_array(s, s.case.name("a"))
    arrays = [first]
    for _ in range(s.pick(1, 1, 2)):
        length = first.length if s.chance(0.7) else s.between(2, 6)
        arrays.append(Array(s.case.name("a"), first.element, length))
    return Node("\n".join(f"{declarator(a, a.name)};\n{filling(s, a)}" for a in arrays)), arrays


def struct(s: Scope) -> Declared:
    name = s.case.name("r")
    members = [random_array(s, f"{name}.m{i}") for i in range(s.between(2, 3))]
    members[-1] = replace(members[-1], length=s.pick(1, 2, 3), row=0)
    s.case.random.shuffle(members)
    fields = " ".join(declarator(member, member.name.split(".")[1]) + ";" for member in members)
    lines = [f"struct {{ {fields} }} {name};", *(filling(s, member) for member in members)]
    if s.chance(0.25):
        lines.append(f"auto {name}_copy = {name};")
        members.append(replace(members[0], name=members[0].name.replace(".", "_copy.")))
    return Node("\n".join(lines)), members


def neighbours(s: Scope) -> Declared:
    """An index into one member reaches the next, which IR allows."""
    name, element = s.case.name("r"), s.pick(*INTEGERS)
    first, second = (Array(f"{name}.m{i}", element, s.between(2, 5)) for i in range(2))
    fields = f"{declarator(first, 'm0')}; {declarator(second, 'm1')};"
    both = replace(first, length=first.length + second.length)
    return Node(f"struct {{ {fields} }} {name};\n{filling(s, both)}"), [both, second]


def union(s: Scope) -> Declared:
    name, size = s.case.name("views"), s.pick(8, 8, 16, 32)
    kinds = s.case.random.sample((U8, U16, U32, U64), 2)
    # Pointers to two members may not be mixed, so each is declared as a view of anything.
    views = [replace(kind, name=f"any{8 * kind.size}") for kind in kinds]
    members = [Array(f"{name}.m{v.size}", v, size // v.size) for v in views]
    fields = " ".join(declarator(member, f"m{member.element.size}") + ";" for member in members)
    return Node(f"union {{ {fields} }} {name};\n{filling(s, members[0])}"), members


def table(s: Scope) -> Declared:
    element = s.pick(*INTEGERS)
    array = Array(s.case.name("table"), element, s.pick(3, 4, 8, 13, 32), s.chance(0.2))
    if s.chance(0.2):
        # Too long for LLVM to unroll, so that only evaluating the loop gives the values.
        array = replace(array, element=s.pick(U8, U16), length=s.between(100, 120))
        loop = f"for (u32 j = 0; j < {array.length}; j++)"
        store = array.assign(array.at("j"), f"(j * j * {s.between(1, 999)} + 3) % 251 ^ j")
        return Node(f"{declarator(array, array.name)};\n{loop} {store}"), [array]
    limit = s.pick(4, 100, 1 << 32)
    values = [element.make.format(f"{s.between(0, limit - 1)}u") for _ in range(array.length)]
    text = declarator(array, array.name)
    if s.chance(0.3):
        return Node(f"{text} = {{{', '.join(values)}}};"), [array]
    if s.chance(0.2):
        values[s.between(0, array.length - 1)] = element.make.format("h")
    stores = " ".join(f"{array.at(i)} = {value};" for i, value in enumerate(values))
    if s.chance(0.25):
        stores += f"\nif ({s.condition()}) {array.assign(array.at(1), s.pick('h', '5'))}"
    return Node(f"{text};\n{stores}"), [array]


def parameter(s: Scope) -> Declared:
    """The parameter or a copy of it. Either may be changed while the other is still read."""
    if not s.in_kernel:
        return plain(s)
    member, element, length = s.pick(*PARAMETER_FIELDS)
    original = Array(f"p.{member}", element, length, s.chance(0.3))
    name = s.case.name("copy")
    if s.chance(0.3):
        return Node(""), [original]
    if s.chance(0.5):
        text, name = f"Params {name} = p;", f"{name}.{member}"
    else:
        text = f"{declarator(original, name)}; memcpy({name}, p.{member}, sizeof {name});"
    copy = Array(name, element, length, s.chance(0.2))
    if s.chance(0.35):
        patch = copy.assign(copy.at(s.between(0, length - 1)))
        text += f"\nif ({s.pick('true', s.condition())}) {patch}"
    return Node(text), [copy, original] if s.chance(0.5) else [copy]


def unchanged_parameter(s: Scope) -> Declared:
    declaration, arrays = parameter(s)
    return declaration, [replace(array, writable=False) for array in arrays]


def declare(s: Scope) -> Declared:
    kinds = (
        [plain] * 9
        + [struct] * 3
        + [
            neighbours,
            union,
        ]
        + [table, parameter] * 3
    )
    return s.pick(*kinds)(s)
