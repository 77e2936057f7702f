"""Checks and times one kernel's builds on the GPU."""

import math
import random
import statistics
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cupy as cp  # type: ignore[import-not-found,import-untyped,unused-ignore]
import numpy as np
import spec

POISON_BYTE = 0xCD  # support.cu looks for it in the reference.
SUPPORT_SHAPE = ((2048,), (256,))
HEAD_START_CYCLES = 1_000_000
TIMED_BLOCKS = (32, 64, 128, 256, 512, 1024)
NVCC_BLOCKS = (128, 256)
RAGGED_BLOCK = 77  # Checked but not timed: it fills neither a warp nor the grid's last block.


def device_name() -> str:
    return str(cp.cuda.runtime.getDeviceProperties(0)["name"].decode())


class Session:
    """One kernel's buffers and builds."""

    def __init__(self, folder: Path, kernel: dict[str, Any]) -> None:
        self.folder = folder
        self.kernel = kernel
        self.launch = spec.parse_launch(kernel["launch"], kernel["arguments"])
        self.counts = cp.empty(3, np.uint32)
        self.support = cp.RawModule(path=str(folder / "support.cubin"))
        self.modules: dict[str, Any] = {}
        self.functions: dict[str, Any] = {}
        self.outputs: list[tuple[spec.Buffer, Any]] = []
        self.references: list[Any] = []
        self.arguments = tuple(
            self.make_argument(argument, seed)
            for seed, argument in enumerate(self.launch.arguments)
        )
        self.load("stock")
        if kernel["setup"]:
            self.start(self.modules["stock"].get_function("setup"), spec.DEFAULT_BLOCK)

    def make_argument(self, argument: spec.Buffer | float, seed: int) -> Any:
        if isinstance(argument, int):
            return np.int32(argument)
        if isinstance(argument, float):
            return np.float32(argument)
        memory = cp.empty(argument.bytes, np.uint8)
        if argument.role in ("out", "sum"):
            self.outputs.append((argument, memory))
            return memory
        bounds = (np.float64(argument.low), np.float64(argument.high), np.int32(argument.whole))
        fill = self.support.get_function(f"fill_{argument.type}")
        fill(*SUPPORT_SHAPE, (memory, np.uint64(argument.count), np.uint64(seed), *bounds))
        if argument.role == "value":  # CuPy passes a host array of one record by value.
            record = np.dtype([("words", np.uint32, argument.bytes // 4)])
            return np.frombuffer(memory.get().tobytes(), record)
        return memory

    def load(self, variant: str) -> Any:
        if variant not in self.functions:
            path = self.folder / self.kernel["builds"][variant]["cubin"]
            self.modules[variant] = cp.RawModule(path=str(path))
            symbol = self.kernel["builds"][variant].get("symbol", self.kernel["name"])
            self.functions[variant] = self.modules[variant].get_function(symbol)
        return self.functions[variant]

    def start(self, function: Any, block: tuple[int, ...]) -> None:
        grid = (math.ceil(self.launch.threads / math.prod(block)),)
        function(grid, block, self.arguments, shared_mem=self.launch.shared)

    def start_afresh(self, variant: str, block: tuple[int, ...]) -> None:
        for buffer, memory in self.outputs:
            memory.data.memset(POISON_BYTE if buffer.role == "out" else 0, buffer.bytes)
        self.start(self.load(variant), block)

    def keep_as_reference(self) -> None:
        for buffer, memory in self.outputs:
            self.references.append(cp.empty(buffer.bytes, np.uint8))
            self.references[-1].data.copy_from_device(memory.data, buffer.bytes)
        invalid = self.compare()[2]
        # Random words look like the poison now and then.
        if invalid * 10_000 > sum(buffer.count for buffer, _ in self.outputs):
            raise RuntimeError(f"{invalid} outputs are unwritten or not finite")

    def compare(self) -> list[int]:
        """Counts the wrong elements, the inexact ones, and the reference's invalid ones."""
        self.counts.data.memset(0, self.counts.nbytes)
        for (buffer, memory), reference in zip(self.outputs, self.references, strict=True):
            if buffer.type.startswith("f"):
                kind, count, tolerance = buffer.type, buffer.count, self.launch.tolerance
            else:
                kind, count, tolerance = "words", buffer.bytes // 4, 0.0
            arguments = (memory, reference, np.uint64(count), np.float64(tolerance), self.counts)
            self.support.get_function(f"compare_{kind}")(*SUPPORT_SHAPE, arguments)
        return [int(count) for count in self.counts.get()]

    def check(self, variant: str, block: tuple[int, ...]) -> dict[str, Any]:
        try:
            self.start_afresh(variant, block)
        except cp.cuda.driver.CUDADriverError as error:
            cp.cuda.runtime.deviceSynchronize()  # Raises if the context is lost.
            return {"error": f"does not launch: {error}"}
        wrong, inexact, _ = self.compare()
        return {"error": f"{wrong} outputs differ from stock"} if wrong else {"exact": not inexact}

    def time(self, variants: list[str], block: tuple[int, ...], rounds: int) -> dict[str, float]:
        """Median milliseconds, after a round to warm up.

        Each round has an order of its own, since a launch pays for what the last one left in L2.
        """
        shuffler = random.Random(0)
        order = [
            variant
            for _ in range(rounds + 1)
            for variant in shuffler.sample(variants, len(variants))
        ]
        events = [cp.cuda.Event() for _ in range(len(order) + 1)]
        self.support.get_function("delay")((1,), (1,), (np.int64(HEAD_START_CYCLES),))
        events[0].record()
        for variant, end in zip(order, events[1:], strict=True):
            self.start(self.functions[variant], block)
            end.record()
        events[-1].synchronize()
        times: dict[str, list[float]] = {variant: [] for variant in variants}
        for i, variant in enumerate(order):
            times[variant].append(cp.cuda.get_elapsed_time(events[i], events[i + 1]))
        return {variant: statistics.median(each[1:]) for variant, each in times.items()}

    def blocks(self, largest: int, quick: bool) -> list[tuple[int, ...]]:
        if self.launch.bounded or quick:
            return [self.launch.block]
        sizes = {*TIMED_BLOCKS, RAGGED_BLOCK, largest}
        return [(size,) for size in sorted(sizes) if size <= largest]

    def runs_at(self, variant: str, block: tuple[int, ...]) -> bool:
        if block == self.launch.block:
            return True
        if variant.startswith("nvcc"):
            return block[0] in NVCC_BLOCKS
        return not variant.startswith("hand-")


def measure(
    folder: Path, kernel: dict[str, Any], rounds: int, quick: bool, announce: Callable[[str], None]
) -> dict[str, Any]:
    """Announces each variant before its first launches, so that a fault can be laid at its door."""
    announce("stock")
    session = Session(folder, kernel)
    session.start_afresh("stock", session.launch.block)
    session.keep_as_reference()
    largest = int(session.load("stock").max_threads_per_block)
    variants = [variant for variant, build in kernel["builds"].items() if "error" not in build]
    runs: dict[str, dict[str, dict[str, Any]]] = {}
    for block in session.blocks(largest, quick):
        results = runs[str(math.prod(block))] = {}
        for variant in variants:
            if session.runs_at(variant, block):
                announce(variant)
                results[variant] = session.check(variant, block)
        announce("stock")
        correct = [variant for variant, result in results.items() if "error" not in result]
        if correct and block != (RAGGED_BLOCK,):
            for variant, milliseconds in session.time(correct, block, rounds).items():
                results[variant]["ms"] = milliseconds
    return {"runs": runs, "largest_block": largest}


def launch_once(
    folder: Path, kernel: dict[str, Any], variants: list[str], threads: int | None
) -> None:
    session = Session(folder, kernel)
    block = session.launch.block if session.launch.bounded or not threads else (threads,)
    for variant in variants:
        if block == session.launch.block or not variant.startswith("hand-"):
            print(f"{kernel['name']} {variant}", flush=True)
            cp.cuda.runtime.deviceSynchronize()
            cp.cuda.runtime.profilerStart()
            session.start_afresh(variant, block)
            cp.cuda.runtime.deviceSynchronize()
            cp.cuda.runtime.profilerStop()
