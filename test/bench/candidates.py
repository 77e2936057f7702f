#!/usr/bin/env python3
"""Makes the benchmark's tuning builds, and lists each candidate that the cost model can price as a
build of its own. run.py then times them all at every block size, for fit.py.

It needs no GPU. Any other argument goes to build.py.
"""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import build

Build = dict[str, Any]
PREFIX = "candidate-"


def versions(folder: Path, tuning: Build, name: str) -> Iterator[Build]:
    """A kernel's stock code and each of its candidates in a tuning build, with their entries."""
    image = (folder / tuning["cubin"]).read_bytes()
    for lines, text in re.findall(rb"onchip-manifest 1\n([^{]*)([^\0]*)", image):
        symbols = [name, *re.findall(r"^candidate (.*)$", lines.decode(), re.MULTILINE)]
        for symbol, version in zip(symbols, json.loads(text)["versions"], strict=True):
            if version["entry"]["name"] == name:
                figures = {key: version[key] for key in ("registers", "shared", "entry")}
                yield tuning | figures | {"symbol": symbol, "stack": version["frame"]}


def can_be_priced(candidate: Build, stock: Build) -> bool:
    """The model has no price for spills, hot ends, parked values or a factor for loops."""
    choice = candidate["entry"]["choice"]
    return (
        choice != "stock"
        and not choice.keys() & {"hot_bytes", "parked_bytes", "unroll"}
        and not choice["cap"].get("spill_to_shared")
        and candidate["spills"] <= stock["spills"]
    )


def list_candidates(folder: Path, kernel: dict[str, Any]) -> None:
    tuning = kernel["builds"]["tuning"]
    builds = kernel["builds"] = {name: kernel["builds"][name] for name in ("stock", "onchip")}
    log = (folder / f"{tuning['cubin']}.log").read_text()
    for number, candidate in enumerate(versions(folder, tuning, kernel["name"])):
        candidate["spills"] = build.resources(log, candidate["symbol"])["spills"]
        if can_be_priced(candidate, builds["stock"]):
            builds[f"{PREFIX}{number}"] = candidate


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("folder", type=Path)
    args, rest = parser.parse_known_args()
    command = [sys.executable, build.__file__, "-o", args.folder, "--variant=tuning=tune=on", *rest]
    if subprocess.run(command, check=False).returncode:
        return 1
    path = args.folder / "manifest.json"
    manifest = json.loads(path.read_text())
    del manifest["variants"]["tuning"]
    for kernel in manifest["kernels"]:
        list_candidates(args.folder, kernel)
    path.write_text(json.dumps(manifest, indent=1) + "\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
