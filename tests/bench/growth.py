"""Runs jobs whose cost could outgrow them at one and at ten times the size."""

import argparse
import random
import resource
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

RUNS = 3


class Run(NamedTuple):
    files: dict[str, str]
    arguments: str
    status: int = 0


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    written: int


def chain(size: int) -> str:
    return "".join(f"Response[task {i}, task {(i + 1) % size}]\n" for i in range(size))


def many_rules(size: int) -> Run:
    log = "case,activity\n1,task 1\n1,task 2\n"
    return Run({"m.decl": chain(size), "log.csv": log}, "check m.decl log.csv", 1)


def many_rules_monitor(size: int) -> Run:
    return Run({"m.decl": chain(size)}, "emit m.decl --target monitor -o out")


def long_case(fields: str, rows: list[tuple[int, int]]) -> Run:
    """Rows of a time and a value: half are a, and then half b, of which only the last suits."""
    half = len(rows) // 2
    log = "".join(f"1,{'ab'[i >= half]},{time},{x}\n" for i, (time, x) in enumerate(rows))
    files = {"m.decl": f"Response[a, b] {fields}", "log.csv": f"case,activity,time,x\n{log}"}
    return Run(files, "check m.decl log.csv --time-format %s")


def different(size: int) -> Run:
    return long_case("| |different x", [(i, i == size - 1) for i in range(size)])


def smaller(size: int) -> Run:
    draw = random.Random(1)
    values = [draw.randrange(1, size) + size * (2 * i >= size) for i in range(size - 1)]
    return long_case("| |T.x < A.x", list(enumerate([*values, 0])))


def backward(size: int) -> Run:
    """Each a has its one b, at a random place."""
    half = size // 2
    answers = random.Random(2).sample(range(half, size), half)
    return long_case(f"| | |{half},{half},s", [(time, 0) for time in [*range(half), *answers]])


def wide_oneof(size: int) -> Run:
    values = ", ".join(f"v{i}" for i in range(size))
    return Run({"s.ltlf": f"oneof x {{ {values} }}\nG(v0 -> F v1)"}, "show s.ltlf --format hoa")


def many_booleans(size: int) -> Run:
    rules = "".join(f"rule F b{i}\n" for i in range(size))
    return Run({"s.ltlf": rules}, "build s.ltlf -o trainer", 3)


JOBS: list[tuple[str, int, Callable[[int], Run]]] = [
    ("check, rules and activities", 1000, many_rules),
    ("monitor, rules and activities", 150, many_rules_monitor),
    ("different x, events", 100_000, different),
    ("T.x < A.x, events", 100_000, smaller),
    ("window, times out of order", 100_000, backward),
    ("HOA, values of a oneof", 300, wide_oneof),
    ("trainer refused, Booleans", 65, many_booleans),
]


def measure(ltlfc: Path, run: Run) -> Cost:
    """GNU time reports the memory: a child of ours would start with our own peak."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, text in run.files.items():
            (folder / file).write_text(text)
        command = ["time", "-q", "-f", "%M", "-o", "peak", str(ltlfc), *run.arguments.split()]
        seconds = []
        for _ in range(RUNS):
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            seconds.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
            if result.returncode != run.status:
                raise SystemExit(f"{run.arguments}: status {result.returncode}\n{result.stderr}")
        written = len(result.stdout) + sum(file.stat().st_size for file in folder.glob("out/*"))
        return Cost(min(seconds), int((folder / "peak").read_text()) / 1024, written)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ltlfc", type=Path)
    ltlfc = parser.parse_args().ltlfc.resolve()
    print("Synthetic inputs, at a size and at ten times that; the best of three runs.")
    print(f"{'':31}{'size':>7}{'CPU s':>16}{'ratio':>7}{'peak MB':>14}{'output kB':>16}")
    for label, size, job in JOBS:
        small, large = (measure(ltlfc, job(n)) for n in (size, 10 * size))
        print(
            f"{label:31}{size:7}{small.seconds:8.3f}{large.seconds:8.3f}"
            f"{large.seconds / small.seconds:7.1f}{small.megabytes:7.1f}{large.megabytes:7.1f}"
            f"{small.written / 1000:8.1f}{large.written / 1000:8.1f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
