#!/usr/bin/env python3
"""Fits the cost model's constants to timed candidates, and judges the fit on other kernels.

candidates.py FOLDER         builds them, with no GPU
run.py FOLDER --rounds 3     times them
fit.py FOLDER                prints the constants, and changes no file; needs SciPy and no GPU
"""

import argparse
import contextlib
import json
import math
import re
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import candidates
import results
from results import Kernel

ROOT = Path(__file__).resolve().parent.parent.parent
KEPT_OUT = "unseen"
FOLDS = 4
# The guesses behind the likeliest estimate. What calibrate.cu measures stays as measured.
FITTED = """GLOBAL_CYCLES OVERLAPPED_SHARE LEAST_HIDING_WARPS USUAL_HIDING_WARPS TURN_SHARE
    LOCAL_MISS_FACTOR THRASHING_FACTOR GATHER_CACHE_SHARE GATHER_MISS_CYCLES UNKNOWN_TRIPS
    RAGGED_TRIPS SHARE_OF_MAX_TRIPS RAGGED_SHARE LEAST_LANE_SHARE COUNTER_SPREAD
    STREAMED_GATHER_SHARE""".split()  # noqa: SIM905
USUAL_ERROR = (
    0.2  # In the logarithm of a gain. Far larger ones are of things that no constant sees.
)
PRIOR_WEIGHT = 1.0  # So that a constant on which few kernels depend stays near its value.

Constants = dict[str, float]


@dataclass(frozen=True)
class Timing:
    candidate: int
    threads: int
    gain: float


@dataclass(frozen=True)
class Score:
    error: float  # The mean size of those of one kernel.
    share_of_best: float


class Probe:
    """One kernel's timings, and a compiler that stands ready to estimate them."""

    def __init__(self, kernel: Kernel, args: argparse.Namespace, scratch: Path) -> None:
        self.name, self.group = kernel["name"], kernel["group"]
        builds = {
            name: build
            for name, build in kernel["builds"].items()
            if name.startswith(candidates.PREFIX)
        }
        self.timings = [
            Timing(number, int(threads), gain)
            for threads in kernel["runs"]
            for number, name in enumerate(builds)
            if (gain := results.speedup(kernel, name, block=int(threads)))
        ]
        plan = scratch / f"{self.name}.json"
        entries = [build["entry"] for build in builds.values()]
        plan.write_text(json.dumps({"format": "onchip-plan", "version": 1, "kernels": entries}))
        bitcode = args.folder / self.name / "front-end.bc"
        self.process = subprocess.Popen(
            [args.clang, "-O3", "-w", "--target=nvptx64-nvidia-cuda", f"-march={args.arch}"]
            + [f"-fpass-plugin={args.probe}", "-S", bitcode, "-o", scratch / f"{self.name}.ptx"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        stock = kernel["builds"]["stock"]
        grid = int(re.findall(r"threads=(\d+)", kernel["launch"])[0])
        lines = [str(plan), f"{stock['registers']} {stock['stack']} {len(self.timings)}"]
        for timing in self.timings:
            build = list(builds.values())[timing.candidate]
            slab = build["shared"] - stock["shared"]
            blocks = math.ceil(grid / timing.threads / args.multiprocessors)
            lines.append(
                f"{timing.candidate} {build['registers']} {slab} {timing.threads} {blocks}"
            )
        self.send(lines)

    def send(self, lines: list[str]) -> None:
        assert self.process.stdin
        # Where no array reaches the model, the compile ends without asking.
        with contextlib.suppress(BrokenPipeError):
            print(*lines, sep="\n", file=self.process.stdin, flush=True)

    def receive(self) -> list[float]:
        assert self.process.stdout
        return [float(word) for word in self.process.stdout.readline().split()]


def estimate(probes: list[Probe], constants: Constants) -> list[list[float]]:
    for probe in probes:
        probe.send([*(f"{name} {value}" for name, value in constants.items()), "estimate 0"])
    return [probe.receive() for probe in probes]


def errors_of(probe: Probe, gains: list[float]) -> list[float]:
    return [math.log(gain / timing.gain) for gain, timing in zip(gains, probe.timings, strict=True)]


def fit(probes: list[Probe], start: Constants) -> Constants:
    from scipy.optimize import least_squares  # type: ignore[import-not-found,import-untyped,unused-ignore]

    def constants_at(logs: Any) -> Constants:
        return {name: start[name] * math.exp(x) for name, x in zip(start, logs, strict=True)}

    def softened(error: float) -> float:
        return math.copysign(math.sqrt(math.log1p((error / USUAL_ERROR) ** 2)), error)

    def residuals(logs: Any) -> list[float]:
        """Each kernel weighs the same, however many candidates it has."""
        return [
            softened(error) / math.sqrt(len(gains))
            for probe, gains in zip(probes, estimate(probes, constants_at(logs)), strict=True)
            for error in errors_of(probe, gains)
        ] + [PRIOR_WEIGHT * x for x in logs]

    most = [-math.log(value) if "SHARE" in name else 2 for name, value in start.items()]
    found = least_squares(residuals, [0.0] * len(start), bounds=(-2, most), ftol=1e-3)
    return {name: float(f"{value:.2g}") for name, value in constants_at(found.x).items()}


def share_of_best(probe: Probe, gains: list[float]) -> float:
    """What the best-estimated of stock and the candidates reaches, knowing the block size."""
    rivals: dict[int, list[tuple[float, float]]] = defaultdict(lambda: [(1, 1)])
    for gain, timing in zip(gains, probe.timings, strict=True):
        rivals[timing.threads].append((gain, timing.gain))
    return statistics.geometric_mean(
        max(each, key=lambda pair: pair[0])[1] / max(timed for _, timed in each)
        for each in rivals.values()
    )


def score(probes: list[Probe], constants: Constants) -> list[Score]:
    return [
        Score(statistics.mean(map(abs, errors_of(probe, gains))), share_of_best(probe, gains))
        for probe, gains in zip(probes, estimate(probes, constants), strict=True)
    ]


def cross_validate(probes: list[Probe], start: Constants) -> list[Score]:
    """Scores each kernel under constants that were fitted on the other folds."""
    folds = [probes[first::FOLDS] for first in range(FOLDS)]
    return [
        each
        for fold in folds
        for each in score(fold, fit([probe for probe in probes if probe not in fold], start))
    ]


def row_of(kernels: str, constants: str, scores: list[Score]) -> list[str]:
    error = math.exp(statistics.mean(each.error for each in scores))
    share = statistics.geometric_mean(each.share_of_best for each in scores)
    return [f"{len(scores)} {kernels}", constants, f"{error:.2f}", f"{share:.3f}"]


def read_constants() -> Constants:
    text = (ROOT / "passes/model/constants.h").read_text()
    defined = dict(re.findall(r"#define (\w+) +([\d.]+)", text))
    return {name: float(defined[name]) for name in FITTED}


def start_probes(args: argparse.Namespace, scratch: Path, constants: Constants) -> list[Probe]:
    kernels = json.loads((args.folder / "results.json").read_text())["kernels"]
    probes = []
    for kernel in kernels:
        if (args.folder / kernel["name"] / "front-end.bc").exists():
            probe = Probe(kernel, args, scratch)
            if estimate([probe], constants)[0]:
                probes.append(probe)
            elif probe.timings and probe.process.wait():
                sys.exit(f"{probe.name}: the probe failed")
    return probes


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--probe", type=Path, default=ROOT / "build/test/probe.so")
    parser.add_argument("--clang", default="clang-22")
    parser.add_argument("--arch", default="sm_90")
    parser.add_argument("--multiprocessors", type=int, default=132, help="default: an H200's")
    parser.add_argument("--judge", action="store_true", help="only judge the present constants")
    args = parser.parse_args()
    if not (args.folder / "results.json").is_file():
        parser.error(f"{args.folder} has no results.json: run candidates.py and run.py first")
    present = read_constants()
    with tempfile.TemporaryDirectory() as scratch:
        probes = start_probes(args, Path(scratch), present)
    seen = [probe for probe in probes if probe.group != KEPT_OUT]
    unseen = [probe for probe in probes if probe.group == KEPT_OUT]
    if not seen or not unseen:
        sys.exit(f"the results need candidates both in and outside the group '{KEPT_OUT}'")
    rows = [row_of("seen", "present", score(seen, present))]
    rows += [row_of(KEPT_OUT, "present", score(unseen, present))]
    if not args.judge:
        fitted = fit(seen, present)
        values = [[name, f"{present[name]:g}", f"{fitted[name]:g}"] for name in FITTED]
        print(*results.aligned([["constant", "present", "fitted"], *values]), "", sep="\n")
        rows += [row_of("seen", "fitted", score(seen, fitted))]
        rows += [row_of("seen", "fitted on other folds", cross_validate(seen, present))]
        rows += [row_of(KEPT_OUT, "fitted", score(unseen, fitted))]
    heading = ["kernels", "constants", "error", "share of the best"]
    print(*results.aligned([heading, *rows]), sep="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
