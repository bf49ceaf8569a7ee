"""Times the examples of examples/real-logic beside LTNtorch, from the same weights.

Both sides must agree on the satisfaction at the start, and each takes the same number of steps.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import torch
from ltntorch_peer import PROBLEMS, Saved
from make_data import read_rows, write_data, write_rows

EXAMPLES = Path(__file__).resolve().parents[2] / "examples/real-logic"
ADDITION_PAIRS, RATE = 6400, 0.001

# Epochs and batch. The clusters run in the example's batches, and whole as LTNtorch runs them.
RUNS = [
    ("disc", 1000, 64),
    ("iris", 200, 64),
    ("crabs", 100, 64),
    ("houses", 100, 64),
    ("clusters", 30, 25),
    ("clusters", 100, 200),
    ("addition", 1, 32),
]


def train(program: Path, *options: object) -> Any:
    """The result on one thread, with the CPU seconds of the whole process."""
    command = [str(word) for word in (program, "train", "--json", "--threads", 1, *options)]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return result | {"seconds": after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime}


def prepare(name: str, folder: Path, arguments: argparse.Namespace) -> list[str]:
    """Builds the trainer and saves its starting weights. Gives the options for its data."""
    options = write_data(name, folder, 1, arguments.tables, arguments.mnist)
    options = options[: options.index("--test")]
    write_rows(folder / "train.csv", read_rows(folder / "train.csv")[:ADDITION_PAIRS])
    subprocess.run(
        [arguments.ltlfc, "build", EXAMPLES / f"{name}.ltn", "-o", folder / name], check=True
    )
    ours = train(folder / name, *options, "--steps", 0, "--out", folder)["satisfaction"]
    peer = PROBLEMS[name](Saved(folder))
    with torch.no_grad():
        theirs = peer.satisfaction(torch.arange(peer.rows), 1).item()
    peer.rows = min(peer.rows, 200)
    peer.train(1, 200, RATE)  # PyTorch loads more of itself on its first steps
    if abs(ours - theirs) > 1e-3:
        sys.exit(f"{name} starts at satisfaction {ours} in ltlfc, and {theirs} in LTNtorch")
    return options


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ltlfc")
    parser.add_argument("--tables", type=Path)
    parser.add_argument("--mnist", type=Path)
    parser.add_argument("--only", action="append", choices=PROBLEMS)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(1)
    torch.set_flush_denormal(True)
    print("Real Logic, in CPU seconds: all of our process, and LTNtorch's training loop")
    print("example    batch  steps     ltlfc  LTNtorch   ratio   satisfaction reached")
    with tempfile.TemporaryDirectory() as scratch:
        data: dict[str, list[str]] = {}
        for name, epochs, batch in RUNS:
            if arguments.only and name not in arguments.only:
                continue
            folder = Path(scratch) / name
            data[name] = data.get(name) or prepare(name, folder, arguments)
            options = ["--epochs", epochs, "--batch", batch, "--rate", RATE]
            # Ours is short enough for one disturbance to matter, so take the median of three.
            runs = [
                train(folder / name, *data[name], *options, "--schedule", "constant")
                for _ in range(3)
            ]
            ours = sorted(runs, key=lambda run: run["seconds"])[1]
            peer = PROBLEMS[name](Saved(folder))
            seconds = peer.train(epochs, batch, RATE)
            with torch.no_grad():
                reached = peer.satisfaction(torch.arange(peer.rows), 1).item()
            print(
                f"{name:9} {batch:6} "
                f"{ours['steps']:6} {ours['seconds']:9.3f} {seconds:9.3f}"
                f" {seconds / ours['seconds']:6.1f}x   "
                f"{ours['satisfaction']:.3f} and {reached:.3f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
