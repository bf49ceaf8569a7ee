"""Usage: recordings.py run TRAINER DATA TASK+METHOD+SEED [OPTION...]  Prints one run's scores.
       recordings.py table RUN.json...                                  Prints a table of runs.

The data is prepare.py's. A method is named after its training table; see docs/results.md.
"""

import csv
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from runs import Result, markdown, percent, read_runs

Row = dict[str, str]

WINDOWS = {"hapt": (128, 64), "ludb": (64, 4)}
ACTIVITIES = "stand sit lie walk down up".split()
STREAMS = "--sampling uniform --lengths 2..10 --sequences 800".split()
# The labelled images of a class: as many as the rarest one has, or as the sequences show.
LABELLED = {"signs": 110, "speech": 200, "fashion": 1800, "mnist": 1800}


def options_for(task: str, method: str, seed: str, data: Path) -> list[object]:
    if task in LABELLED:
        extra = {"labels": f"--labelled {LABELLED[task]}", "plain": "--recipe plain"}
        classes = ["--classes", "1,2,12,13,14,17,25,38"] if task == "signs" else []
        return ["--images", data, *STREAMS, *classes, *extra.get(method, "").split()]
    options: list[object] = ["--stay", 0.95] if task == "clips" else []
    if task in WINDOWS:
        options += ["--window", WINDOWS[task][0], "--hop", WINDOWS[task][1]]
    if method.startswith("bare"):
        method = method.replace("bare", "spec")
        options += ["--augmentation", 0]
    table = f"{method}-{seed}" if method.startswith("few") else method
    return ["--data", data / f"{table}.csv", "--test", test_table(task, method, data), *options]


def test_table(task: str, method: str, data: Path) -> Path:
    digits = method.partition("-")[2] or 1
    return data / (f"test-{digits}.csv" if task == "addition" else "test.csv")


def with_truth(rows: list[Row], task: str, data: Path) -> list[tuple[Row, str]]:
    """Each step with the symbol of its middle sample."""
    window, hop = WINDOWS[task]
    names = {row["sequence"] for row in rows}
    lines = {name: (data / name).with_suffix(".txt").read_text().split("\n") for name in names}
    return [(row, lines[row["sequence"]][int(row["step"]) * hop + window // 2]) for row in rows]


def score_hapt(rows: list[Row], data: Path) -> float:
    def likeliest(row: Row) -> str:
        return max(ACTIVITIES, key=lambda name: float(row["p_" + name]))

    steps = with_truth(rows, "hapt", data)
    return mean(likeliest(row) == truth for row, truth in steps if truth in ACTIVITIES)


def score_ludb(rows: list[Row], data: Path) -> float:
    def wave(symbol: str) -> str:
        return "rest" if symbol in ("pq", "st") else symbol

    steps = with_truth(rows, "ludb", data)
    return mean(wave(row["symbol"]) == wave(truth) for row, truth in steps if truth)


def score_sums(rows: list[Row], table: Path) -> float:
    """The share of sums that the likeliest digits get wholly right."""
    errors: dict[str, int] = defaultdict(int)
    with table.open() as file:
        for row, truth in zip(rows, csv.DictReader(file), strict=True):
            read = sum(int(part.partition("=")[2]) for part in row["symbol"].split(","))
            error = read - int(truth["x_symbol"]) - int(truth["y_symbol"])
            errors[row["sequence"]] += error * 10 ** int(row["step"])
    return mean(error == 0 for error in errors.values())


def run(trainer: str, data: Path, name: str, more: list[str]) -> Result:
    task, method, seed = name.split("+")
    task = task.removesuffix("-lenet5")  # the net is the trainer's
    table = test_table(task, method, data)

    def call(*words: object) -> str:
        command = [trainer, *map(str, words), "--threads", "1"]
        return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout

    with tempfile.TemporaryDirectory() as out:

        def predict(*words: str) -> list[Row]:
            model = Path(out) / "model.safetensors"
            steps = call("predict", "--model", model, "--data", table, "--steps", *words)
            return list(csv.DictReader(steps.splitlines()))

        options = [*options_for(task, method, seed, data), "--test-every", 10**6, *more]
        result: Result = json.loads(call("train", *options, "--seed", seed, "--out", out, "--json"))
        if task in WINDOWS:
            score = score_hapt if task == "hapt" else score_ludb
            result["image_accuracy"] = score(predict(), data)
            result["decoded_accuracy"] = score(predict("--decode"), data)
        if task == "addition":
            result["sequence_accuracy"] = score_sums(predict(), table)
    if task in WINDOWS:  # every recording is accepted
        del result["sequence_accuracy"]
    return result


def summarise(results: list[Result]) -> list[str]:
    def average(key: str) -> str:
        return percent(mean(r[key] for r in results)) if key in results[0] else ""

    def each(key: str) -> str:
        return " ".join(percent(result[key]) for result in results if key in result)

    seconds = [result["processor_seconds"] for result in results]
    keys = "image_accuracy", "sequence_accuracy"
    cells = [cell(key) for key in keys for cell in (average, each)]
    return [*cells, average("decoded_accuracy"), f"{mean(seconds):.1f} ({max(seconds):.1f})"]


def main() -> None:
    if sys.argv[1] == "run":
        print(json.dumps(run(sys.argv[2], Path(sys.argv[3]), sys.argv[4], sys.argv[5:])))
        return
    header = "task,method,steps %,by seed,sequences %,by seed,decoded %,CPU s (most)".split(",")
    runs = read_runs(sys.argv[2:])
    print(markdown([header, *([*setting[1:], *summarise(runs[setting])] for setting in runs)]))


if __name__ == "__main__":
    main()
