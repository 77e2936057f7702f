"""Reduces a failure to one kernel, and that kernel to the statements that the failure needs."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from batch import Failure, Recipe, check
from model import Case, Node
from toolchain import Toolchain


def kind_of(failure: Failure) -> str:
    """The message without the numbers and names that change as the kernel shrinks."""
    first_line = failure.message.split(", at:")[0].split("\n")[0]
    return re.sub(r"0x\w+|\S*\d\S*", "N", first_line)


def prune(nodes: list[Node], still_fails: Callable[[], bool]) -> bool:
    """Goes backwards, since a declaration can go only after its uses."""
    shrank = False
    for at in reversed(range(len(nodes))):
        node = nodes.pop(at)
        if still_fails():
            shrank = True
        else:
            nodes.insert(at, node)
            shrank |= prune(node.children, still_fails)
    return shrank


def shrink(
    tools: Toolchain, cases: list[Case], recipe: Recipe, failure: Failure, folder: Path
) -> list[Case]:
    """Leaves the reduced source, and its modules before and after the passes, in `folder`."""
    recipe = replace(recipe, versions=(failure.version,) if failure.version else ())

    def fails(kept: list[Case]) -> bool:
        found = check(tools, kept, recipe, folder).failures
        return any(f.version == failure.version and kind_of(f) == kind_of(failure) for f in found)

    alone = [case for case in cases if case.seed == failure.seed]
    if alone and fails(alone):
        cases = alone
    while len(cases) > 1:
        halves = cases[: len(cases) // 2], cases[len(cases) // 2 :]
        smaller = next((half for half in halves if fails(half)), None)
        if not smaller:
            break
        cases = smaller
    while len(cases) == 1 and prune(cases[0].nodes, lambda: fails(cases)):
        pass
    fails(cases)
    return cases
