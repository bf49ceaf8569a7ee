"""Trains the Real Logic examples on their real data, and prints each one's held-out score.

A seed draws the starting weights, the batches and, except for iris, the split or the points.
"""

import argparse
import csv
import json
import subprocess
from collections import Counter
from pathlib import Path
from statistics import mean
from typing import Any

from make_data import write_data
from runs import markdown

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"

# The measure, and the last figure in LTNtorch's notebook or, for addition, that published for LTN.
MEASURES = {
    "disc": ("accuracy", "0.90"),
    "iris": ("accuracy", "0.933"),
    "crabs": ("accuracy", "0.938"),
    "houses": ("RMSE", "7.7"),
    "clusters": ("purity", ""),
    "addition": ("accuracy", "0.805"),
    "long-addition": ("accuracy", "0.775"),
    "smokers": ("facts fitted", ""),
}


def run(*command: object) -> Any:
    words = [*map(str, command), "--json", "--threads", "1"]
    done = subprocess.run(words, capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    return json.loads(done.stdout)


def purity(trainer: Path, folder: Path) -> float:
    """The share of new points in the cluster that most of their kind are in, which has to be theirs
    alone. It is 1 only for four clean clusters."""
    points = folder / "test.csv"
    rows = run(trainer, "predict", "--model", folder / "model.safetensors", "--data", points)[
        "rows"
    ]
    with open(points) as file:
        origins = [row["origin"] for row in csv.DictReader(file)]
    pairs = Counter(zip(origins, (row["In"] for row in rows.values()), strict=True))
    matched: dict[str, str] = {}
    for (origin, cluster), _ in pairs.most_common():
        if origin not in matched and cluster not in matched.values():
            matched[origin] = cluster
    return sum(pairs[pair] for pair in matched.items()) / len(origins)


def score(name: str, trainer: Path, seed: int, tables: Path, mnist: Path) -> float:
    folder = trainer.with_name(f"{name}-{seed}")
    if name == "smokers":
        result = run(trainer, "train", "--seed", seed)
        return float(result["facts_fitted"] / result["facts"])
    options = write_data(name, folder, seed, tables, mnist)
    test = run(trainer, "train", *options, "--seed", seed, "--out", folder)["test"]
    for pictures in folder.glob("*.idx"):
        pictures.unlink()
    if name == "clusters":
        return purity(trainer, folder)
    return float(test["rmse"]["estimate"] if name == "houses" else test["queries"]["accuracy"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for operand in ("ltlfc", "folder"):
        parser.add_argument(operand, type=Path)
    for option in ("--tables", "--mnist"):
        parser.add_argument(option, type=Path, required=True)
    parser.add_argument("--seeds", type=int, nargs="+", required=True)
    parser.add_argument("--only", action="append", choices=MEASURES)
    arguments = parser.parse_args()
    for variable, folder in (("TABLES", arguments.tables), ("MNIST", arguments.mnist)):
        if not folder.is_dir():
            raise SystemExit(f"There is no folder {folder}: set {variable}.")
    arguments.folder.mkdir(parents=True, exist_ok=True)
    table = [["example", "measure", "mean", "by seed", "LTNtorch"]]
    for name in arguments.only or MEASURES:
        trainer = arguments.folder.resolve() / name
        spec = EXAMPLES / ("smokers" if name == "smokers" else "real-logic") / f"{name}.ltn"
        subprocess.run([arguments.ltlfc, "build", spec, "-o", trainer], check=True)
        scores = [
            score(name, trainer, s, arguments.tables, arguments.mnist) for s in arguments.seeds
        ]
        measure, peer = MEASURES[name]
        each = " ".join(f"{value:.3f}" for value in scores)
        table.append([name, measure, f"{mean(scores):.3f}", each, peer])
    print(markdown(table))


if __name__ == "__main__":
    main()
