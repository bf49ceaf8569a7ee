"""Generated against interpreted code, over automaton size: the tables of docs/performance.md."""

import argparse
import json
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ACTIVITIES = 16
BINARY_TEMPLATES = [
    "Response",
    "Precedence",
    "Succession",
    "Alternate Response",
    "Alternate Precedence",
    "Chain Response",
    "Chain Precedence",
    "Responded Existence",
    "Co-Existence",
    "Not Co-Existence",
    "Not Succession",
    "Not Chain Succession",
]


def symbols(count: int, formula: str) -> str:
    return f"oneof s {{ {', '.join(f's{i}' for i in range(count))} }}\n{formula}\n"


def responses(count: int) -> str:
    """One formula whose automaton has a state for each set of open requests."""
    formula = " & ".join(f"G(s{2 * i} -> F s{2 * i + 1})" for i in range(count))
    return symbols(max(2 * count, 4), formula)


def declare_model(rules: int) -> str:
    chance = random.Random(rules)
    lines = [f"activity a{i}" for i in range(ACTIVITIES)]
    every = [
        f"{template}[a{a}, a{b}] | | |"
        for template in BINARY_TEMPLATES
        for a in range(ACTIVITIES)
        for b in range(ACTIVITIES)
        if a != b
    ]
    return "\n".join(lines + chance.sample(every, rules)) + "\n"


# A title, a file's extension and its text.
SPECS = [
    ("1 response", "ltlf", responses(1)),
    ("2 responses", "ltlf", responses(2)),
    ("3 responses", "ltlf", responses(3)),
    ("3 responses, Booleans", "ltlf", "G(a -> F b) & G(c -> F d) & G(e -> F f)"),
    ("deadline of 13", "ltlf", symbols(16, "G(s0 | s1 -> F[0..13] (s2 | s3))")),
    ("4 responses", "ltlf", responses(4)),
    ("5 responses", "ltlf", responses(5)),
    ("6 responses", "ltlf", responses(6)),
    ("8 responses", "ltlf", responses(8)),
    ("delay of 9", "ltlf", symbols(4, "G(s0 | s1 -> WX[9] (s1 | s2))")),
    ("11 responses", "ltlf", responses(11)),
    ("200 Declare rules", "decl", declare_model(200)),
    ("1000 Declare rules", "decl", declare_model(1000)),
]


def run_json(*command: object) -> Any:
    words = [str(word) for word in command] + ["--json"]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    return json.loads(done.stdout)


def print_table(heading: str, columns: list[str], rows: list[list[object]]) -> None:
    cells = [columns] + [[str(cell) for cell in row] for row in rows]
    widths = [max(len(row[i]) for row in cells) for i in range(len(columns))]
    cells.insert(1, ["-" * width for width in widths])
    print(f"\n{heading}\n")
    for row in cells:
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths)) + " |")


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
        ["spec", "states", *timed, "step", "evaluator", "code kB", "cc s"],
        [
            [
                title,
                result["states"] or "-",
                *times(result["monitor"]),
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ltlfc", type=Path)
    parser.add_argument("--only", default="", help="only the specs whose title has this in it")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        results = {}
        for title, extension, text in SPECS:
            if arguments.only in title:
                spec = Path(folder) / f"spec.{extension}"
                spec.write_text(text)
                results[title] = run_json(arguments.ltlfc, "bench", spec)
        print_curves(results)


if __name__ == "__main__":
    main()
