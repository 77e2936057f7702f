"""Runs the kernels that export.py left beside this file, and compares each place with stock clang.

Needs CuPy, and ptxas unless the export holds cubins.
"""

# mypy: disable-error-code="import-not-found,import-untyped"

import json
import lzma
import math
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import cupy as cp
import numpy as np

BLOCKS = 4
OUTPUT_WORDS = BLOCKS * 1024
UNWRITTEN = 0xDEAD
STACK_BYTES = 8192  # The driver can't work out what recursion needs.


def unpack(packed: Path, scratch: Path, arch: str) -> Path:
    """Returns the cubin."""
    code = scratch / packed.stem
    code.write_bytes(lzma.decompress(packed.read_bytes()))
    cubin = code.with_suffix(".cubin")
    if code != cubin:
        ptxas = shutil.which("ptxas") or "/usr/local/cuda/bin/ptxas"
        subprocess.run([ptxas, f"-arch={arch}", code, "-o", cubin], check=True)
    return cubin


def run_module(cubin: Path, launches: list[str], words: Any) -> Any:
    """Returns a row of output for each launch, left unwritten if the block is too large."""
    module = cp.RawModule(path=str(cubin))
    source = cp.asarray(words)
    parameter = np.frombuffer(words[:32].tobytes(), np.dtype([("words", np.uint32, 32)]))
    outputs = cp.full((len(launches), OUTPUT_WORDS), UNWRITTEN, cp.uint32)
    for row, launch in enumerate(launches):
        name, *rest = launch.split()
        settings = dict(setting.split("=") for setting in rest)
        block = tuple(int(extent) for extent in settings["block"].split(","))
        arguments = (source, outputs[row], np.int32(settings["args"].split(",")[2]), parameter)
        try:
            kernel = module.get_function(name)
            if math.prod(block) <= kernel.max_threads_per_block:
                kernel((BLOCKS,), block, arguments, shared_mem=int(settings.get("dynamic", 0)))
            cp.cuda.Device().synchronize()
        except RuntimeError as error:
            # After a fault, the context runs nothing more.
            sys.exit(f"{launch} in {cubin.name}: {error}")
    return outputs.get()


def main() -> int:
    folder = Path(__file__).resolve().parent
    batches = sorted(folder.glob("*.json"), key=lambda path: int(path.stem))
    arch = f"sm_{cp.cuda.Device().compute_capability}"
    cp.cuda.runtime.deviceSetLimit(cp.cuda.runtime.cudaLimitStackSize, STACK_BYTES)
    words = np.random.default_rng(1).integers(0, 2**32, 65536, dtype=np.uint32)
    kernels = skipped = comparisons = failures = 0
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = {
            batch: {
                packed.name.split(".")[1]: pool.submit(unpack, packed, Path(scratch), arch)
                for packed in sorted(folder.glob(f"{batch.stem}.*.xz"))
            }
            for batch in batches
        }
        for batch, versions in jobs.items():
            launches = json.loads(batch.read_text())
            expected = run_module(versions.pop("stock").result(), launches, words)
            # A launch that stock clang's registers don't allow has no reference.
            rows = [row for row, output in enumerate(expected) if (output != UNWRITTEN).any()]
            kernels += len(rows)
            skipped += len(launches) - len(rows)
            for version, job in versions.items():
                outputs = run_module(job.result(), launches, words)
                for row in rows:
                    comparisons += 1
                    if (outputs[row] != expected[row]).any():
                        ran = (outputs[row] != UNWRITTEN).any()
                        fault = "differs from stock" if ran else "no longer launches"
                        print(f"{launches[row]}: place={version} {fault}")
                        failures += 1
    print(f"{kernels} kernels ({skipped} skipped), {comparisons} comparisons, {failures} failures")
    return 1 if failures or not comparisons else 0


if __name__ == "__main__":
    sys.exit(main())
