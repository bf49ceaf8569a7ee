"""The files that mk/reproduce.mk leaves: TRAINER/DATA+METHOD+SEED.json."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

Result = dict[str, Any]


class Setting(NamedTuple):
    spec: str
    data: str
    method: str


def read_runs(paths: Iterable[str]) -> dict[Setting, list[Result]]:
    """Each setting's results, one for each seed."""
    runs = defaultdict(list)
    for path in map(Path, paths):
        data, method, _ = path.stem.split("+")
        runs[Setting(path.parent.stem, data, method)].append(json.loads(path.read_text()))
    return runs


def forgiving(scores: Result) -> float:
    """Image accuracy up to the maps that no label can detect."""
    key = "image_accuracy_up_to_maps"
    return scores[key if key in scores else "image_accuracy"]


def percent(share: float) -> str:
    return f"{100 * share:.1f}"


def markdown(rows: list[list[str]]) -> str:
    """A table whose first row is its header."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    ruled = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "".join("| " + " | ".join(map(str.ljust, row, widths)) + " |\n" for row in ruled)
