"""Generated against interpreted code, over automaton size: the tables of docs/performance.md."""

import argparse
import itertools
import json
import random
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

# It never forgets when the trace began: the worst case for NAME_run.
CLOCK = "s6 & G(s6 -> WX[101] s6) & G(s6 -> G[1..100] !s6)"
# All of them hold on the activities in order, so that no model is a contradiction.
TEMPLATES = [
    "Response[{first}, {second}]",
    "Precedence[{first}, {second}]",
    "Succession[{first}, {second}]",
    "Alternate Response[{first}, {second}]",
    "Alternate Precedence[{first}, {second}]",
    "Responded Existence[{first}, {second}]",
    "Responded Existence[{second}, {first}]",
    "Co-Existence[{first}, {second}]",
    "Not Succession[{second}, {first}]",
    "Not Chain Succession[{second}, {first}]",
]


def symbols(count: int, formula: str) -> str:
    return f"oneof s {{ {', '.join(f's{i}' for i in range(count))} }}\n{formula}\n"


def responses(count: int, least_symbols: int = 4) -> str:
    """One formula whose automaton has a state for each set of open requests."""
    formula = " & ".join(f"G(s{2 * i} -> F s{2 * i + 1})" for i in range(count))
    return symbols(max(2 * count, least_symbols), formula)


def declare_model(rules: int, activities: int = 16) -> str:
    chance = random.Random(rules)
    lines = [f"activity a{i}" for i in range(activities)]
    every = [
        template.format(first=f"a{a}", second=f"a{b}")
        for template in TEMPLATES
        for a, b in itertools.combinations(range(activities), 2)
    ]
    return "\n".join(lines + chance.sample(every, rules)) + "\n"


# A title, a file's extension and its text.
SPECS = [
    ("1 response", "ltlf", responses(1)),
    ("3 responses", "ltlf", responses(3)),
    ("3 responses, Booleans", "ltlf", "G(a -> F b) & G(c -> F d) & G(e -> F f)"),
    ("deadline of 13", "ltlf", symbols(16, "G(s0 | s1 -> F[0..13] (s2 | s3))")),
    ("4 responses", "ltlf", responses(4)),
    ("5 responses", "ltlf", responses(5)),
    ("6 responses", "ltlf", responses(6)),
    ("8 responses", "ltlf", responses(8)),
    ("delay of 9", "ltlf", symbols(4, "G(s0 | s1 -> WX[9] (s1 | s2))")),
    ("a clock and 3 responses", "ltlf", f"{responses(3, 7)} & {CLOCK}"),
    ("11 responses", "ltlf", responses(11)),
    ("200 Declare rules", "decl", declare_model(200)),
    ("200 Declare rules, 100 activities", "decl", declare_model(200, 100)),
    ("1000 Declare rules", "decl", declare_model(1000)),
]


def run_json(*command: object) -> Any:
    words = [str(word) for word in command] + ["--json"]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    return json.loads(done.stdout)


def print_table(heading: str, columns: list[str], rows: list[list[object]]) -> None:
    if not rows:
        return
    cells = [columns] + [[str(cell) for cell in row] for row in rows]
    widths = [max(len(row[i]) for row in cells) for i in range(len(columns))]
    cells.insert(1, ["-" * width for width in widths])
    print(f"\n{heading}\n")
    for row in cells:
        print("| " + " | ".join(cell.ljust(widths[i]) for i, cell in enumerate(row)) + " |")


def times(part: dict[str, Any]) -> list[object]:
    return [
        part["method"],
        f"{part['generated_ns']:.2f}",
        f"{part['interpreted_ns']:.2f}",
        f"{part['ratio']:.1f}",
    ]


def costs(part: dict[str, Any]) -> list[object]:
    return [f"{part['code_bytes'] / 1000:.1f}", f"{part['compile_seconds']:.2f}"]


def print_curves(results: dict[str, Any]) -> None:
    timed = ["method", "generated", "interpreted", "ratio"]
    print_table(
        "Monitors: ns per event",
        ["spec", "states", *timed, "one table", "step", "evaluator", "code kB", "cc s"],
        [
            [
                title,
                result["states"] or "-",
                *times(result["monitor"]),
                f"{ns:.2f}" if (ns := result["monitor"]["one_table_ns"]) else "",
                f"{result['monitor']['step_ns']:.1f}",
                f"{result['monitor']['evaluator_ns']:.0f}",
                *costs(result["monitor"]),
            ]
            for title, result in results.items()
        ],
    )
    layers = [(title, result) for title, result in results.items() if result["layer"]]
    print_table(
        "Layers: ns per step of one sequence, forward and backward",
        ["spec", "states", "edges", *timed, "code kB", "cc s"],
        [
            [title, result["states"], result["edges"]]
            + times(result["layer"])
            + costs(result["layer"])
            for title, result in sorted(layers, key=lambda layer: layer[1]["edges"])
        ],
    )


def print_share(ltlfc: Path, folder: Path) -> None:
    """The layer's time per step of a sequence, against a whole training step's per image."""
    spec, trainer = folder / "response.ltlf", folder / "trainer"
    spec.write_text(responses(2))
    layer = run_json(ltlfc, "bench", spec)["layer"]
    rows: list[list[object]] = []
    for net in ["paper", "small"]:
        build = [str(word) for word in (ltlfc, "build", spec, "--net", net, "-o", trainer)]
        subprocess.run(build, check=True, capture_output=True)
        training = "--recipe plain --epochs 2 --sequences 2000 --test-sequences 64 --threads 1"
        for engine in ["generated", "interpreted"]:
            result = run_json(trainer, "train", "--engine", engine, *training.split())
            image_ns, layer_ns = 1e9 / result["images_per_second"], layer[f"{engine}_ns"]
            share = f"{100 * layer_ns / image_ns:.3f}%"
            rows.append([net, engine, f"{image_ns:.0f}", f"{layer_ns:.1f}", share])
    print_table(
        "Training on 2 responses, one thread: ns per image",
        ["net", "engine", "whole step", "layer", "share"],
        rows,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ltlfc", type=Path)
    parser.add_argument("--only", default="", help="a pattern for the titles of specs, or training")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        results = {}
        for title, extension, text in SPECS:
            if re.search(arguments.only, title):
                spec = Path(folder) / f"spec.{extension}"
                spec.write_text(text)
                only_monitor = ["--no-layer"] if extension == "decl" else []
                results[title] = run_json(arguments.ltlfc, "bench", spec, *only_monitor)
        print_curves(results)
        if re.search(arguments.only, "training"):
            print_share(arguments.ltlfc, Path(folder))


if __name__ == "__main__":
    main()
