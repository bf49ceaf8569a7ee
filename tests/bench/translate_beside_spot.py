"""Whole-process CPU time and peak memory of `ltlfc stats`, beside Spot's ltlf2dfa at its best.

corpus    the instances of bench.tsv, with Spot in the mode that the table lists as its best
families  other sizes and families from Spot's genltl, with Spot in whichever mode wins
unsolved  instances that Spot gave up on, for ltlfc alone
"""

import argparse
import csv
import json
import math
import re
import resource
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

SECONDS_ALLOWED = 60
SPOT_MODES = ["compositional/ap", "compositional/size", "direct"]
FAMILIES = [
    "and-f=15",
    "ccj-alpha=120",
    "ccj-beta=250",
    "chomp-mealy=2,4",
    "gh-q=12",
    "kr-n=2",
    "pps-arbiter-standard=7",
    "r-left=14",
    "rv-counter-linear=8",
    "tv-double-counters-mealy=4",
    "tv-nim-mealy=3,4",
    "tv-uu=10",
    "u-left=13",
]
RAISED_LIMITS = ["--max-states", "100000000", "--max-memory", "8192"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_once(command: list[str | Path], text: str, seconds: int) -> tuple[float, str] | None:
    """The CPU time and the output, or None if it fails or takes too long."""
    before = children_seconds()
    result = subprocess.run(
        command,
        input=text,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds)),
    )
    return None if result.returncode else (children_seconds() - before, result.stdout)


def measure(command: list[str | Path], text: str, seconds: int = SECONDS_ALLOWED) -> Cost | None:
    """The best of three runs, or the only one if it takes over a second.

    The first is under GNU time, for the memory: a child of ours would start with our own peak.
    """
    with tempfile.NamedTemporaryFile("r") as peak:
        first = run_once(["time", "-q", "-f", "%M", "-o", peak.name, *command], text, seconds)
        if first is None:
            return None
        megabytes = int(peak.read()) / 1024
    again = [run_once(command, text, seconds) or first for _ in range(2 if first[0] < 1 else 0)]
    best, output = min([first, *again])
    return Cost(best, megabytes, output)


def measure_spot(spot: Path, formula: str, modes: list[str]) -> Cost:
    costs: list[Cost] = []
    for mode in modes:
        options = map("--{}={}".format, ["translation", "composition"], mode.split("/"))
        command: list[str | Path] = [spot / "ltlf2dfa", *options, "--mtdfa-stats", "-F", "-"]
        seconds = math.ceil(min(costs).seconds) if costs else SECONDS_ALLOWED
        if cost := measure(command, formula.replace("WX", "X"), seconds):
            costs.append(cost)
    if not costs:
        raise SystemExit(f"Spot did not translate {formula[:60]}")
    return min(costs)


class Instance(NamedTuple):
    name: str
    formula: str
    modes: list[str]
    states: int | None = None


def corpus(folder: Path) -> list[Instance]:
    with (folder / "bench.tsv").open(newline="") as file:
        return [
            Instance(
                row["name"],
                (folder / "bench" / f"{row['name']}.ltlf").read_text(),
                [row["spot_mode"]],
                int(row["states"]),
            )
            for row in csv.DictReader(file, delimiter="\t")
        ]


def generated(spot: Path, family: str) -> Instance:
    formula = subprocess.check_output([spot / "genltl", f"--{family}", "-p"], text=True)
    return Instance(family, re.sub(r"X(?!\[)", "WX", formula), SPOT_MODES)


def compare(ltlfc: Path, spot: Path, title: str, instances: list[Instance]) -> None:
    print(f"\n{title:28}{'states':>8}{'ms':>8}{'Spot':>8}{'faster':>8}{'MB':>6}{'Spot':>6}")
    speedups, savings = [], []
    for name, formula, modes, expected in instances:
        ours = measure([ltlfc, "stats", "-", "--json"], formula)
        states = ours and json.loads(ours.output)["states"]
        if ours is None or expected not in (None, states):
            raise SystemExit(f"{name}: ltlfc gave {states} states, not {expected}")
        theirs = measure_spot(spot, formula, modes)
        speedups.append(theirs.seconds / ours.seconds)
        savings.append(theirs.megabytes / ours.megabytes)
        print(
            f"{name:28}{states:8}{1e3 * ours.seconds:8.1f}{1e3 * theirs.seconds:8.0f}"
            f"{speedups[-1]:7.1f}x{ours.megabytes:6.0f}{theirs.megabytes:6.0f}",
            flush=True,
        )
    print(
        f"geometric mean: {geometric_mean(speedups):.1f}x faster (at least {min(speedups):.1f}x),"
        f" in {1 / geometric_mean(savings):.2f} of the memory"
    )


def try_unsolved(ltlfc: Path, folder: Path) -> None:
    print(f"\n{'unsolved':28}{'states':>8}{'ms':>8}{'MB':>6}")
    paths, finished = sorted((folder / "unsolved").glob("*.ltlf")), 0
    for path in paths:
        cost = measure([ltlfc, "stats", "-", "--json", *RAISED_LIMITS], path.read_text())
        if cost is None:
            print(f"{path.stem:28}  not finished", flush=True)
            continue
        finished += 1
        states = json.loads(cost.output)["states"]
        print(f"{path.stem:28}{states:8}{1e3 * cost.seconds:8.0f}{cost.megabytes:6.0f}", flush=True)
    print(f"{finished} of {len(paths)} within {SECONDS_ALLOWED} s, with {' '.join(RAISED_LIMITS)}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("ltlfc", type=Path)
    parser.add_argument("spot", type=Path, help="the folder with ltlf2dfa and genltl")
    parser.add_argument("folder", type=Path, help="the folder with bench.tsv")
    parser.add_argument("sets", nargs="+", choices=["corpus", "families", "unsolved"])
    given = parser.parse_args()

    small = Instance("G(a -> F b)", "G(a -> F b)", SPOT_MODES, 3)
    compare(given.ltlfc, given.spot, "a small formula", [small])
    for name in given.sets:
        if name == "families":
            instances = [generated(given.spot, family) for family in FAMILIES]
            compare(given.ltlfc, given.spot, name, instances)
        elif not given.folder.is_dir():
            print(f"\n{name}: not run, since there is no {given.folder}; set SHARED")
        elif name == "corpus":
            compare(given.ltlfc, given.spot, name, corpus(given.folder))
        else:
            try_unsolved(given.ltlfc, given.folder)


if __name__ == "__main__":
    main()
