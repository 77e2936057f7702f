"""Compiles generated kernels for a GPU, into a folder that runs where there is no LLVM.

There, `python3 FOLDER/run_on_gpu.py` compares each place with stock clang.
"""

import argparse
import json
import lzma
import os
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent / "runner"))

from batch import Module, Version, in_modules
from kernels import generate
from toolchain import PLACES, Toolchain, ToolError, call, default_build


def export(tools: Toolchain, seeds: range, folder: Path, arch: str | None) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        module = Module(tools, [generate(seed, for_gpu=True) for seed in seeds], (), scratch)
        versions = {"stock": scratch / "stock.bc"}
        tools.stock(module.source, versions["stock"])
        for place in PLACES:
            versions[place] = module.build(Version("default<O3>", f"place={place}"))
        for version, bitcode in versions.items():
            code = scratch / "code.ptx"
            tools.ptx(bitcode, code)
            if arch:
                call(["ptxas", f"-arch={arch}", code, "-o", code.with_suffix(".cubin")])
                code = code.with_suffix(".cubin")
            packed = lzma.compress(code.read_bytes(), preset=1)
            (folder / f"{seeds[0]}.{version}{code.suffix}.xz").write_bytes(packed)
        # Written last, so that an export that was cut short still runs.
        (folder / f"{seeds[0]}.json").write_text(json.dumps(module.launches))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="must be new or empty")
    parser.add_argument("--count", type=int, default=2000, help="default: %(default)s kernels")
    parser.add_argument("--seed", type=int, default=0, help="of the first kernel")
    parser.add_argument("--build", type=Path, default=default_build())
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--cubins", metavar="sm_NN", help="assemble here, not beside the GPU")
    arguments = parser.parse_args()
    folder: Path = arguments.folder
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    try:
        tools = Toolchain(arguments.build)
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise ToolError(f"{folder} is not empty")
        shutil.copy(Path(__file__).with_name("run_on_gpu.py"), folder)
        with ThreadPoolExecutor(arguments.jobs) as pool:
            jobs = [
                pool.submit(export, tools, batch, folder, arguments.cubins)
                for batch in in_modules(seeds)
            ]
            for job in jobs:
                job.result()
    except (ToolError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(f"{len(seeds)} kernels in {folder}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
