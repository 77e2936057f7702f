#!/usr/bin/env python3
"""Runs each kernel of traps.cu on a GPU, in every build and launch, and compares it with stock.

Needs numpy and CuPy, but no compiler. It stays in one process and launches nothing but the traps,
so it suits: compute-sanitizer --error-exitcode 1 --tool memcheck|racecheck python3 run.py FOLDER
"""

import argparse
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cupy as cp  # type: ignore[import-not-found,import-untyped,unused-ignore]
import numpy as np
from numpy.typing import NDArray

KERNEL = re.compile(r"// LAUNCH:([^\n]*)\n.*?(\w+)\(const unsigned \*", re.DOTALL)
BLOCKS, INPUT_WORDS, STEPS, POISON = 8, 65536, 64, 0xDEAD
PARAMETER = np.dtype([("words", np.uint32, 32)])


@dataclass(frozen=True)
class Launch:
    kernel: str
    block: tuple[int, ...]
    dynamic_bytes: int
    takes_parameter: bool

    def __str__(self) -> str:
        return f"{self.kernel} block={','.join(map(str, self.block))}"


def launches(source: str) -> Iterator[Launch]:
    for line, kernel in KERNEL.findall(source):
        dynamic = re.search(r"dynamic=(\d+)", line)
        for shape in re.findall(r"block=([\d,]+)", line):
            block = tuple(map(int, shape.split(",")))
            yield Launch(kernel, block, int(dynamic[1]) if dynamic else 0, "param" in line.split())


def run(module: Any, launch: Launch, words: NDArray[np.uint32]) -> NDArray[np.uint32]:
    out = cp.asarray(np.full(BLOCKS * 1024, POISON, np.uint32))
    arguments: tuple[Any, ...] = (cp.asarray(words), out, np.int32(STEPS))
    if launch.takes_parameter:
        arguments += (np.frombuffer(words[:32].tobytes(), PARAMETER),)
    function = module.get_function(launch.kernel)
    function((BLOCKS,), launch.block, arguments, shared_mem=launch.dynamic_bytes)
    return np.asarray(out.get(), np.uint32)


def problems(modules: dict[str, Any], launch: Launch, words: NDArray[np.uint32]) -> Iterator[str]:
    outputs = {}
    for build, module in modules.items():
        try:
            outputs[build] = run(module, launch, words)
        except cp.cuda.driver.CUDADriverError as error:
            yield f"does not launch in {build}: {error}"
        except cp.cuda.runtime.CUDARuntimeError as error:
            sys.exit(f"{launch}: faults in {build}, which ends the run: {error}")
    if "stock" in outputs:
        if (outputs["stock"] == POISON).all():
            yield "wrote nothing"
        if wrong := [build for build, out in outputs.items() if (out != outputs["stock"]).any()]:
            yield f"differs in {', '.join(wrong)}"


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="the folder that build.py made")
    parser.add_argument(
        "--filter", default="", metavar="REGEX", help="only kernels whose name matches"
    )
    parser.add_argument(
        "--builds", default=".*", metavar="REGEX", help="only these builds, besides stock"
    )
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if not (args.folder / "stock.cubin").is_file():
        parser.error(f"{args.folder} has no stock.cubin: run build.py first")

    modules = {}
    passed = failed = 0
    for build in (args.folder / "builds.txt").read_text().split():
        cubin = args.folder / f"{build}.cubin"
        if build != "stock" and not re.fullmatch(args.builds, build):
            continue
        if cubin.is_file():
            modules[build] = cp.RawModule(path=str(cubin))
        else:
            print(f"{build}: was not built")
            failed += 1
    words = np.random.default_rng(args.seed).integers(0, 2**32, INPUT_WORDS, dtype=np.uint32)
    for launch in launches(Path(__file__).with_name("traps.cu").read_text()):
        if re.search(args.filter, launch.kernel):
            if found := "; ".join(problems(modules, launch, words)):
                print(f"{launch}: {found}", flush=True)
                failed += 1
            else:
                passed += 1
    print(f"{passed} launches passed and {failed} failed, in {', '.join(modules)}")
    return bool(failed) or not passed


if __name__ == "__main__":
    sys.exit(main())
