"""Shows that generated kernels catch faults, by planting each in a scratch copy of the passes."""

import argparse
import shutil
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent / "runner"))

from batch import Failure, check, in_modules, recipe_for
from faults import FAULTS, Fault
from kernels import generate
from toolchain import TESTS, Toolchain, ToolError, call, default_build


def copy_sources(tools: Toolchain, copy: Path) -> Toolchain:
    """Builds the plugin alone there, and returns a toolchain that loads it."""
    # Fresh time stamps, so that no object of an earlier fault is kept.
    for folder in ("passes", "include", "tools/cmake"):
        source = TESTS.parent / folder
        shutil.copytree(source, copy / folder, copy_function=shutil.copy, dirs_exist_ok=True)
    shutil.copy(TESTS.parent / "CMakeLists.txt", copy)
    settings = [
        f"-DLLVM_DIR={tools.llvm_dir}",
        "-DONCHIP_BUILD_TOOLS=OFF",
        "-DONCHIP_BUILD_TESTS=OFF",
    ]
    call(["cmake", "-S", copy, "-B", copy / "build", *settings])
    tools.plugin = copy / "build/lib" / tools.plugin.name
    return tools


def first_failure(tools: Toolchain, copy: Path, count: int) -> tuple[Failure | None, int]:
    """Also returns how many kernels were tried."""
    call(["cmake", "--build", copy / "build", "--target", "onchip_plugin"])
    for batch in in_modules(range(count)):
        cases = [generate(seed) for seed in batch]
        failures = check(tools, cases, recipe_for(batch[0]), copy / "batch").failures
        if failures:
            return failures[0], batch[-1] + 1
    return None, count


def is_caught(tools: Toolchain, copy: Path, fault: Fault, count: int) -> bool:
    path = copy / "passes" / fault.file
    text = path.read_text()
    if text.count(fault.right) != 1:
        raise ToolError(f"{fault.file} has changed: update '{fault.name}' in faults.py")
    path.write_text(text.replace(fault.right, fault.wrong))
    try:
        failure, tried = first_failure(tools, copy, count)
    finally:
        path.write_text(text)
    # Only a wrong result in a kernel counts, not a plugin that the fault has made crash.
    if not failure or failure.seed is None or not failure.version:
        why = failure.message.splitlines()[0] if failure else f"{tried} kernels pass"
        print(f"MISSED {fault.name}: {why}", flush=True)
        return False
    message = failure.message.split(", at:")[0]
    print(f"caught {fault.name}, within {tried} kernels: k{failure.seed}: {message}", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="of the faults to plant; default: all")
    parser.add_argument("--count", type=int, default=2000, help="kernels to try, at most")
    parser.add_argument("--build", type=Path, default=default_build())
    arguments = parser.parse_args()
    unknown = set(arguments.names) - {fault.name for fault in FAULTS}
    if unknown:
        parser.error(f"no such fault: {', '.join(sorted(unknown))}")
    faults = [fault for fault in FAULTS if fault.name in arguments.names or not arguments.names]
    copy = arguments.build / "planted"
    try:
        tools = copy_sources(Toolchain(arguments.build), copy)
        caught = sum(is_caught(tools, copy, fault, arguments.count) for fault in faults)
    except (ToolError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(f"{caught} of {len(faults)} faults caught")
    return 0 if caught == len(faults) else 1


if __name__ == "__main__":
    sys.exit(main())
