"""Runs the kernels that export.py left beside this file, and compares each place with stock.

Needs CuPy, and ptxas unless the export holds cubins.
"""

# mypy: disable-error-code="import-not-found,import-untyped"

import json
import lzma
import math
import multiprocessing
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cupy as cp
import numpy as np

LAUNCH_SECONDS = 5
WITNESS = "stock at -O0"  # ptxas has faults of its own, which leave a launch with no reference.
BLOCKS = 4
OUTPUT_WORDS = BLOCKS * 1024
UNWRITTEN = 0xDEAD
STACK_BYTES = 8192  # The driver can't work out what recursion needs.

modules: list[Any] = []  # Unloading one would wait for a kernel that never ends.


@dataclass
class Fault:
    version: str
    launch: str
    message: str


class FaultError(Exception):
    """Its arguments are the launch and the driver's message."""


def run_ptxas(code: Path, level: str, arch: str) -> Path:
    cubin = code.with_suffix(f".{level}.cubin")
    ptxas = shutil.which("ptxas") or "/usr/local/cuda/bin/ptxas"
    subprocess.run([ptxas, f"-arch={arch}", f"-{level}", code, "-o", cubin], check=True)
    return cubin


def assemble(batch: Path, arch: str, scratch: Path) -> dict[str, Path]:
    cubins = {}
    for packed in batch.parent.glob(f"{batch.stem}.*.xz"):
        code = scratch / packed.stem
        code.write_bytes(lzma.decompress(packed.read_bytes()))
        version = code.name.split(".")[1]
        cubins[version] = run_ptxas(code, "O3", arch) if code.suffix == ".ptx" else code
        if version == "stock" and code.suffix == ".ptx":
            cubins[WITNESS] = run_ptxas(code, "O0", arch)
    return cubins


def await_launch() -> None:
    deadline = time.monotonic() + LAUNCH_SECONDS
    while not cp.cuda.Stream.null.done:
        if time.monotonic() > deadline:
            raise RuntimeError(f"it runs for more than {LAUNCH_SECONDS} s")


def run_module(cubin: Path, launches: list[str], words: Any) -> Any:
    """Returns a row of output for each launch, left unwritten if the block is too large."""
    module = cp.RawModule(path=str(cubin))
    modules.append(module)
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
            await_launch()
        except RuntimeError as error:
            raise FaultError(launch, str(error)) from None
    return outputs.get()


def has_run(output: Any) -> bool:
    return bool((output != UNWRITTEN).any())


def run_versions(cubins: dict[str, Path], launches: list[str]) -> tuple[int, list[str]] | Fault:
    """Returns how many launches had a reference and the failures, or else the first fault."""
    cp.cuda.runtime.deviceSetLimit(cp.cuda.runtime.cudaLimitStackSize, STACK_BYTES)
    words = np.random.default_rng(1).integers(0, 2**32, 65536, dtype=np.uint32)
    outputs = {}
    for version in sorted(cubins, key=lambda name: (name != "stock", name != WITNESS)):
        try:
            outputs[version] = run_module(cubins[version], launches, words)
        except FaultError as error:
            return Fault(version, *error.args)
        if version == WITNESS:
            for launch, one, other in zip(
                launches, outputs["stock"], outputs.pop(WITNESS), strict=True
            ):
                if has_run(one) and has_run(other) and (one != other).any():
                    return Fault("stock", launch, "its results at -O3 are not those at -O0")
    expected = outputs.pop("stock")
    # A launch that the stock build's registers don't allow has no reference.
    rows = [row for row, output in enumerate(expected) if has_run(output)]
    return len(rows), [
        f"{launches[row]}: place={version} "
        + ("differs from stock" if has_run(output[row]) else "no longer launches")
        for version, output in outputs.items()
        for row in rows
        if (output[row] != expected[row]).any()
    ]


class Runner:
    """After a fault a context runs nothing more, so its process gives way to a new one."""

    def __init__(self) -> None:
        self.process = multiprocessing.get_context("spawn").Pool(1)

    def run(self, cubins: dict[str, Path], launches: list[str]) -> tuple[int, list[str]] | Fault:
        result = self.process.apply(run_versions, (cubins, launches))
        if isinstance(result, Fault):
            self.process.terminate()
            self.process = multiprocessing.get_context("spawn").Pool(1)
        return result


def run_batch(runner: Runner, batch: Path, cubins: dict[str, Path]) -> tuple[int, int, int]:
    """Counts the launches compared, those skipped, and the failures, which it prints at once."""
    launches = json.loads(batch.read_text())
    total = len(launches)
    faults = 0
    while isinstance(result := runner.run(cubins, launches), Fault):
        launches.remove(result.launch)
        is_ours = result.version not in ("stock", WITNESS)
        faults += is_ours
        who = f"place={result.version}" if is_ours else "skipped, as the stock build"
        print(f"{result.launch}: {who} faults: {result.message}", flush=True)
    compared, failures = result
    print(*failures, f"{batch.stem}: {compared} launches compared", sep="\n", flush=True)
    return compared, total - compared, faults + len(failures)


def main() -> int:
    folder = Path(__file__).resolve().parent
    batches = sorted(folder.glob("*.json"), key=lambda path: int(path.stem))
    arch = f"sm_{cp.cuda.Device().compute_capability}"
    runner = Runner()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        assembled = pool.map(lambda batch: assemble(batch, arch, Path(scratch)), batches)
        results = [run_batch(runner, *pair) for pair in zip(batches, assembled, strict=True)]
    runner.process.terminate()
    launches, skipped, failures = (sum(result[i] for result in results) for i in range(3))
    print(f"{launches} launches ({skipped} skipped), {failures} failures")
    return 1 if failures or not launches else 0


if __name__ == "__main__":
    sys.exit(main())
