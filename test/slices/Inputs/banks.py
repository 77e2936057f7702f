"""Reads the slices' addresses from straight-line IR, and counts the bank conflicts in each warp."""

import operator
import random
import re
import sys
from collections import Counter

BANKS = WARP = 32
OPERATIONS = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "shl": operator.lshift,
    "lshr": operator.rshift,
    "udiv": operator.floordiv,
    "urem": operator.mod,
}
VALUE = r"(%[\w.]+|@[\w.]+|-?\d+)"


def accesses(lines: list[str], thread: int, threads: int) -> list[tuple[int, int]]:
    """The offset and the size of each access to the slab, where memory holds random words."""
    values: dict[str, int] = {}
    found = []

    def value(name: str) -> int:
        return values.get(name, 0) if name[0] in "%@" else int(name)

    for line in lines:
        name, _, text = line.strip().rpartition(" = ")
        words = re.findall(r"(?<![\w(.])" + VALUE, text.split(", !")[0])
        opcode = text.partition(" ")[0]
        if opcode in ("load", "store") and (shared := re.search(r"\(3\) " + VALUE, text)):
            bits = re.findall(r" i(\d+)", text)[0]
            found.append((value(shared[1]), int(bits) // 8))
        elif opcode == "load":
            values[name] = random.getrandbits(16)
        elif register := re.search(r"sreg\.(\w+\.\w)", text):
            known = {"tid.x": thread, "ntid.x": threads, "ntid.y": 1, "ntid.z": 1}
            values[name] = known.get(register[1], 0)
        elif opcode in OPERATIONS:
            values[name] = OPERATIONS[opcode](value(words[0]), value(words[1]))
        elif step := re.match(r"getelementptr [a-z ]*\[(\d+) x i8\]", text):
            values[name] = value(words[-2]) + int(step[1]) * value(words[-1])
        elif opcode in ("getelementptr", "zext", "sext", "trunc", "freeze"):
            values[name] = sum(map(value, words))
    return found


def main() -> None:
    threads = int(sys.argv[1])
    random.seed(1)
    for name, body in re.findall(r"^define [^@]*@(\w+)(.*?)^}", sys.stdin.read(), re.M | re.S):
        lanes = [accesses(body.splitlines()[1:], thread, threads) for thread in range(threads)]
        conflicts = 0
        for access in zip(*lanes, strict=True):
            # One wavefront serves 128 bytes, so wide accesses go by half warps.
            size = access[0][1]
            together = WARP * 4 // max(size, 4)
            for first in range(0, threads, together):
                words = {
                    (offset + byte) // 4
                    for offset, _ in access[first : first + together]
                    for byte in range(size)
                }
                conflicts += max(Counter(word % BANKS for word in words).values()) - 1
        distinct = len({lane[0] for lane in lanes})
        print(f"{name}: {distinct} addresses, {conflicts} conflicts")


if __name__ == "__main__":
    main()
