"""What a generated kernel is made of.

Every kernel folds what it reads into `h`, takes its indices from `h`, and writes `h` out at the
end, so any wrong value shows. A kernel stays well defined when any of its nodes is removed, or
else it stops compiling: that is all that shrinking needs.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from random import Random
from typing import TypeVar

T = TypeVar("T")
PARAMETERS = "const u32 *in, u32 *out, int n, Params p"
ROUNDS = 5  # The value of n.


@dataclass(eq=False)
class Node:
    head: str
    children: list["Node"] = field(default_factory=list)
    tail: str = ""

    def lines(self, depth: int = 0) -> Iterator[str]:
        yield from ("  " * depth + line for line in self.head.splitlines())
        for child in self.children:
            yield from child.lines(depth + 1)
        yield from ("  " * depth + line for line in self.tail.splitlines())


@dataclass
class Case:
    """A kernel, with its helpers and any second kernel that shares them."""

    seed: int
    for_gpu: bool
    random: Random
    nodes: list[Node] = field(default_factory=list)
    names: int = 0

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def global_name(self, stem: str) -> str:
        return f"k{self.seed}_{self.name(stem)}"

    def source(self) -> str:
        return "".join(f"{line}\n" for node in self.nodes for line in node.lines())


@dataclass(frozen=True)
class Element:
    """A type, with patterns that make one from a word, change one, and fold one into a word."""

    name: str
    size: int
    make: str
    update: str
    digest: str
    any_bits: bool = True  # Every pattern of bytes is a value, and there is no padding.
    integer: bool = False


@dataclass(frozen=True)
class Array:
    name: str  # An expression.
    element: Element
    length: int
    writable: bool = True
    row: int = 0  # The length of a row, if it has two dimensions.
    alignment: int = 1
    volatile: bool = False

    @property
    def size(self) -> int:
        return self.length * self.element.size

    @property
    def first(self) -> str:
        return f"(({self.element.name} *){self.name})"

    def at(self, index: object) -> str:
        if self.row:
            return f"{self.name}[({index}) / {self.row}][({index}) % {self.row}]"
        return f"{self.name}[{index}]"

    def mix(self, place: str) -> str:
        return f"MIX({self.element.digest.format(place)});"

    def assign(self, place: str, word: str = "h") -> str:
        return f"{place} = {self.element.make.format(word)};"

    def update(self, place: str) -> str:
        return self.element.update.format(place) + ";"

    def touch(self, place: str) -> str:
        return self.mix(place) + (" " + self.update(place) if self.writable else "")


@dataclass(frozen=True)
class Scope:
    case: Case
    arrays: tuple[Array, ...] = ()
    counters: tuple[tuple[str, int], ...] = ()  # Loop variables, each with its exclusive bound.
    may_wait: bool = False  # Every thread that has not exited gets here together.
    in_kernel: bool = False
    depth: int = 0
    shared: tuple[Callable[["Scope"], Node], ...] = ()  # Makers of statements on shared memory.

    def chance(self, probability: float) -> bool:
        return self.case.random.random() < probability

    def pick(self, *choices: T) -> T:
        return self.case.random.choice(choices)

    def between(self, low: int, high: int) -> int:
        return self.case.random.randint(low, high)

    def inner(self, counter: tuple[str, int] | None = None, uniform: bool = True) -> "Scope":
        counters = (*self.counters, counter) if counter else self.counters
        waits = self.may_wait and uniform
        return replace(self, counters=counters, may_wait=waits, depth=self.depth + 1)

    def bits(self) -> str:
        return f"(h >> {self.between(0, 20)})"

    def condition(self) -> str:
        return self.pick(f"h & {1 << self.between(0, 31)}u", f"{self.bits()} % 3", "t & 1")

    def index(self, bound: int) -> str:
        """An expression from 0 up to but excluding `bound`, in one of several widths."""
        varying = f"{self.bits()} % {bound}"
        choices = [varying] * 4 + [
            str(self.between(0, bound - 1)),
            f"{self.bits()} & {(1 << bound.bit_length() - 1) - 1}",
            f"({self.pick('u8', 'u16', 'i16', 'i32', 'i64')})({self.bits()} % {min(bound, 256)})",
            f"(u64)h * {bound} >> 32",
            f"min(h >> 26, {bound - 1}u)",
            f"in[{self.between(0, 99)}] % {bound}",
            f"(h & 64 ? {self.between(0, bound - 1)} : {self.between(0, bound - 1)})",
            f"{bound - 1} + (i8)-(i32)({self.bits()} % {min(bound, 100)})",
        ]
        for name, limit in self.counters:
            choices += [name, f"{bound - 1} - {name}"] if limit <= bound else [f"{name} % {bound}"]
        return f"({self.pick(*choices)})"
