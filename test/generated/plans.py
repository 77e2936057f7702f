"""Checks generated kernels under random legal plans, and under mutated plan files."""

import argparse
import json
import math
import re
import shutil
import sys
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

sys.path.append(str(Path(__file__).resolve().parent.parent / "runner"))

import random_plans
from batch import Module, count_remarks, in_modules
from kernels import generate
from random_plans import MAX_THREADS, WARP, Freedom, Json, document, entry_with, placement
from toolchain import Toolchain, ToolError, default_build, exit_status

LEAST_FOLLOWED = 0.9
KERNELS_IN_A_MUTATION = 4
# Remarks, and the paths that a launch really takes.
REMARKS = ("place local", "place selects", "place packed", "place shared", "how unroll")
PARKED_BYTES = (4, 16, 64, 256)
PATHS = ("runs in turns", "runs the second body", "runs on a slab of no whole warps")
TO_COVER = (*REMARKS, "how parked", *PATHS)
UNUSED = re.compile(r"the plan for '(\w+)' is not used: ([^;]*)")


class Campaign:
    def __init__(self, tools: Toolchain) -> None:
        self.tools = tools
        self.counts: Counter[str] = Counter()
        self.causes: Counter[str] = Counter()
        self.fired: dict[str, set[int]] = defaultdict(set)
        self.failures = 0

    def fail(self, plan: Path, message: object) -> None:
        self.failures += 1
        print(f"{plan}: {message}", flush=True)


class Batch:
    """One module, and the plans that are tried on it."""

    def __init__(self, campaign: Campaign, seeds: range, folder: Path) -> None:
        self.campaign = campaign
        self.random = Random(f"plans {seeds[0]}")
        flags = self.random.choice([(), (), ("-g",), ("-fcuda-short-ptr",)])
        self.module = Module(campaign.tools, [generate(seed) for seed in seeds], flags, folder)
        self.own, _ = self.build(self.save("own", []))
        self.open = [entry for entry in self.own.values() if entry["candidates"]]
        self.freedoms = self.find_freedoms()
        self.with_lots = self.find_lots()

    def save(self, name: str, entries: list[Json]) -> Path:
        plan = self.module.folder / f"{name}.json"
        plan.write_text(json.dumps(document(entries), indent=1))
        return plan

    def build(self, plan: Path) -> tuple[dict[str, Json], list[tuple[str, str]]]:
        """Returns what was done, by kernel, and each kernel that got a warning with its cause."""
        done = plan.with_suffix(".done.json")
        done.unlink(missing_ok=True)
        warnings = self.campaign.tools.onchip(
            self.module.simplify(),
            plan.with_suffix(".bc"),
            "onchip",
            f"plan={plan};write-plan={done}",
            f"-pass-remarks-output={plan.with_suffix('.yaml')}",
            "-pass-remarks-filter=onchip",
        )
        entries = json.loads(done.read_text())["kernels"]
        return {entry["name"]: entry for entry in entries}, UNUSED.findall(warnings)

    def find_freedoms(self) -> dict[str, Freedom]:
        """Given only a slab's threads, onchip adds turns where it may."""
        probes = []
        for entry in self.open:
            fitting = [each for each in entry["candidates"] if "shared" in each["cycles"]]
            arrays = [placement(candidate, "shared") for candidate in fitting[:1]]
            probes.append(entry_with(entry, {"arrays": arrays, "slab": {"threads": WARP}}))
        done, _ = self.build(self.save("probe", probes))
        source = (self.module.folder / "kernels.cu").read_text()
        bounds = {
            name: int(bound) for bound, name in re.findall(r"bounds__\((\d+)\) void (\w+)", source)
        }
        return {
            name: Freedom(bounds.get(name, MAX_THREADS), slab_of(entry).get("serves", 0) > WARP)
            for name, entry in done.items()
        }

    def find_lots(self) -> dict[str, Json]:
        """The entries of the kernels that park values, whose candidates then have the lot too."""
        probes = [
            entry_with(entry, {"parked_bytes": self.random.choice(PARKED_BYTES)})
            for entry in self.open
        ]
        done, _ = self.build(self.save("lots", probes))
        return {name: entry for name, entry in done.items() if "parked_bytes" in entry["choice"]}

    def random_entry(self, written: Json) -> Json:
        name, parking = written["name"], {}
        if name in self.with_lots and self.random.random() < 0.3:
            written = self.with_lots[name]
            parking = {"parked_bytes": written["choice"]["parked_bytes"]}
        choice = random_plans.random_choice(self.random, written, self.freedoms[name])
        return entry_with(written, choice | parking)

    def compare(self, plan: Path, entries: list[Json]) -> None:
        names = {entry["name"] for entry in entries}
        launches = [launch for launch in self.module.launches if launch.split()[0] in names]
        modules = [self.module.source, plan.with_suffix(".bc")]
        for fault in self.campaign.tools.compare(launches, modules):
            self.campaign.fail(plan, fault)

    def check_refusals(
        self, plan: Path, done: dict[str, Json], unused: list[tuple[str, str]]
    ) -> None:
        for name, warnings in Counter(name for name, _ in unused).items():
            if warnings > 1 or done[name]["choice"] != self.own[name]["choice"]:
                self.campaign.fail(plan, f"{name} must get one warning and the model's choice")

    def note_paths(self, name: str, slab: Json) -> None:
        launch = next(launch for launch in self.module.launches if launch.split()[0] == name)
        threads = math.prod(map(int, re.findall(r"block=(\S+)", launch)[0].split(",")))
        if threads > slab["serves"]:
            path = "runs the second body"
        elif threads > slab["threads"]:
            path = "runs in turns if the grid is large" if slab["least_blocks"] else "runs in turns"
        else:
            path = (
                "runs on a slab of no whole warps" if slab["threads"] % WARP else "runs on a slab"
            )
        self.campaign.fired[path].add(int(re.findall(r"\d+", name)[0]))

    def try_legal(self, number: int) -> None:
        entries = [self.random_entry(written) for written in self.open]
        plan = self.save(f"legal-{number}", entries)
        done, unused = self.build(plan)
        self.check_refusals(plan, done, unused)
        self.campaign.causes.update(re.sub(r"^array \S+ ", "", cause) for _, cause in unused)
        for entry in entries:
            made = done[entry["name"]]
            self.campaign.counts["legal plans"] += 1
            if entry["name"] in dict(unused):
                continue
            self.campaign.counts["followed"] += 1
            # Unrolling for one array may free another.
            if not places_in(made) <= places_in(entry):
                self.campaign.fail(plan, f"{entry['name']} silently got {made['choice']}")
            if slab_of(made):
                self.note_paths(entry["name"], slab_of(made))
        count_remarks(plan.with_suffix(".yaml"), self.campaign.fired)
        self.compare(plan, entries)

    def try_mutation(self, number: int) -> None:
        chosen = self.random.sample(self.open, min(KERNELS_IN_A_MUTATION, len(self.open)))
        entries = [self.random_entry(written) for written in chosen]
        # The other kernels would only take time. Those of one seed may share a callee.
        seeds = {entry["name"].split("_")[0] for entry in entries}
        idle = [
            {"name": name, "choice": "stock"}
            for name in self.own
            if name.split("_")[0] not in seeds
        ]
        plan = self.module.folder / f"mutated-{number}.json"
        plan.write_bytes(random_plans.mutated(self.random, entries, idle))
        counts = self.campaign.counts
        counts["mutated files"] += 1
        try:
            done, unused = self.build(plan)
        except ToolError as error:
            if not str(error).startswith(f"opt ended with status 1\nerror: onchip: plan {plan}: "):
                self.campaign.fail(plan, error)
            counts["refused with an error"] += 1
            return
        counts["accepted with a warning" if unused else "accepted"] += 1
        self.check_refusals(plan, done, unused)
        self.compare(plan, entries)


def slab_of(entry: Json) -> Json:
    return {} if entry["choice"] == "stock" else dict(entry["choice"].get("slab", {}))


def places_in(entry: Json) -> set[tuple[str, str]]:
    return {(part["array"], part["place"]) for part in entry["choice"]["arrays"]}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=500, help="default: %(default)s kernels")
    parser.add_argument("--seed", type=int, default=0, help="of the first kernel")
    parser.add_argument("--plans", type=int, default=3, help="legal ones for each kernel")
    parser.add_argument("--mutations", type=int, default=50, help="for each module of 50 kernels")
    parser.add_argument("--build", type=Path, default=default_build())
    parser.add_argument("--scratch", type=Path, help="default: BUILD/plans")
    arguments = parser.parse_args()
    if arguments.count < 1 or min(arguments.seed, arguments.plans, arguments.mutations) < 0:
        parser.error("--count must be positive, and the other numbers not negative")
    return arguments


def run(arguments: argparse.Namespace) -> bool:
    campaign = Campaign(Toolchain(arguments.build))
    scratch: Path = arguments.scratch or arguments.build / "plans"
    for seeds in in_modules(range(arguments.seed, arguments.seed + arguments.count)):
        folder, failures = scratch / f"batch-{seeds[0]}", campaign.failures
        batch = Batch(campaign, seeds, folder)
        for number in range(arguments.plans):
            batch.try_legal(number)
        for number in range(arguments.mutations):
            batch.try_mutation(number)
        if campaign.failures == failures:
            shutil.rmtree(folder)

    counts = campaign.counts
    if counts["followed"] < LEAST_FOLLOWED * counts["legal plans"]:
        campaign.fail(scratch, "too few legal plans were followed")
    for name in TO_COVER if arguments.plans else ():
        counts[f"kernels: {name}"] = len(campaign.fired[name])
        if not campaign.fired[name]:
            campaign.fail(scratch, f"no kernel has '{name}'")
    for name, count in counts.items():
        print(f"{count:6} {name}")
    for cause, count in campaign.causes.most_common():
        print(f"{count:6} not followed: {cause}")
    print(f"{arguments.count} kernels, {campaign.failures} failures")
    return not campaign.failures


if __name__ == "__main__":
    sys.exit(exit_status(lambda: run(parse_arguments())))
