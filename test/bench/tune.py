#!/usr/bin/env python3
"""Tunes the benchmark's kernels by both routes, and then times the winners as run.py does.

    tune.py build FOLDER   makes the tuning builds beside the usual ones, and needs no GPU
    tune.py run FOLDER     needs a GPU, numpy and CuPy, but no compiler

Any other argument goes to build.py or to run.py. The group `unseen` is never tuned.
"""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import candidates

HERE = Path(__file__).resolve().parent
GROUPS = "promotion|placement|indirect|packing|unchanged|production"
ROUTES = ("", "nvcc-")  # The prefixes of their builds' names.
AMPLE_SECONDS = 3600  # So that a short kernel's share of the budget suffices.


def build(args: argparse.Namespace, rest: list[str]) -> int:
    command: list[str | Path] = [
        sys.executable,
        HERE / "build.py",
        "-o",
        args.folder,
        "--onchip",
        args.onchip,
    ]
    command += ["--filter", f"^(?=(?:{GROUPS})/).*(?:{args.filter})"]
    command += ["--nvcc-variant", "tuning=tune=on"]
    command += [] if "--nvcc-only" in rest else ["--variant", "tuning=tune=on"]
    return subprocess.run([*command, *rest], check=False).returncode


def chosen_kernels(manifest: dict[str, Any], pattern: str, variant: str) -> list[dict[str, Any]]:
    return [
        kernel
        for kernel in manifest["kernels"]
        if re.fullmatch(GROUPS, kernel["group"])
        and re.search(pattern, f"{kernel['group']}/{kernel['name']}")
        and "cubin" in kernel["builds"].get(variant, {})
    ]


def launch(args: argparse.Namespace) -> int:
    """The program that `onchip tune` runs: each kernel once, at its own block size."""
    import gpu

    manifest = json.loads((args.folder / "manifest.json").read_text())
    for kernel in chosen_kernels(manifest, args.filter, args.variant):
        session = gpu.Session(args.folder, kernel)
        session.start_afresh(args.variant, session.launch.block)
        session.counts.get()
    return 0


def winning_build(folder: Path, tuning: dict[str, Any], entry: dict[str, Any]) -> dict[str, Any]:
    """The candidate in the tuning build, whose code the entry would give."""
    for version in candidates.versions(folder, tuning, entry["name"]):
        if version["entry"]["written"] == entry["written"]:
            return version
    raise LookupError(f"{tuning['cubin']} has no such candidate")


def run(args: argparse.Namespace, rest: list[str]) -> int:
    path = args.folder / "manifest.json"
    manifest = json.loads(path.read_text())
    for route in ROUTES:
        kernels = chosen_kernels(manifest, args.filter, f"{route}tuning")
        if not kernels:
            continue
        plan = args.folder / f"{route}plan.json"
        plan.unlink(missing_ok=True)
        program = [sys.executable, __file__, "launch", args.folder, "--filter", args.filter]
        # clang may fuse otherwise where a kernel states a tolerance; run.py checks each winner.
        lenience = [] if route else ["--keep-differing"]
        command = [args.onchip, "tune", "-o", plan, f"--budget={AMPLE_SECONDS}", *lenience]
        command += ["--", *program]
        if subprocess.run([*command, f"--launched={route}tuning"], check=False).returncode:
            return 1
        entries = {entry["name"]: entry for entry in json.loads(plan.read_text())["kernels"]}
        for kernel in kernels:
            builds, entry = kernel["builds"], entries.get(kernel["name"], {})
            builds[f"{route}tuned"] = (
                winning_build(args.folder, builds[f"{route}tuning"], entry)
                if "choice" in entry
                else builds[f"{route}onchip"]
            )
        if not route:
            manifest["variants"]["tuned"] = f"plan={plan}"
    path.write_text(json.dumps(manifest, indent=1) + "\n")
    command = [sys.executable, HERE / "run.py", args.folder, "--filter", args.filter]
    return subprocess.run([*command, "--variants=(?!.*tuning).*", *rest], check=False).returncode


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("step", choices=["build", "run", "launch"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--onchip", type=Path, default=HERE.parent.parent / "build/bin/onchip")
    parser.add_argument(
        "--filter", default="", metavar="REGEX", help="only kernels whose GROUP/NAME matches"
    )
    parser.add_argument("--launched", dest="variant", help=argparse.SUPPRESS)
    args, rest = parser.parse_known_args()
    if args.step != "build" and not (args.folder / "manifest.json").is_file():
        parser.error(f"{args.folder} has no manifest.json: run the step 'build' first")
    if args.step == "launch":
        return launch(args)
    return build(args, rest) if args.step == "build" else run(args, rest)


if __name__ == "__main__":
    sys.exit(main())
