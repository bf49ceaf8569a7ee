"""Usage: paper.py LIST FOLDER   Writes results.csv and report.html for the runs in LIST."""

import csv
import io
import math
import sys
from html import escape
from pathlib import Path
from statistics import mean
from string import Template

from chart import Curve, chart
from runs import Result, Setting, forgiving, markdown, percent, read_runs

Runs = dict[Setting, list[Result]]

DATA_SETS = ["complete", "restricted", "non-exclusive"]
KEPT = 0.8
COLUMNS = [
    ("automaton", "sequences"),
    ("lstm", "sequences"),
    ("automaton", "images"),
]
HEADER = [
    "data set",
    *(f"{method} {measure}: paper / strict" for method, measure in COLUMNS),
    "automaton ahead / level / behind",
]


def score(epoch: Result, data: str, measure: str, strict: bool) -> float:
    if measure == "sequences":
        return epoch["sequence_accuracy"]
    if strict:
        return epoch["image_accuracy"]
    return forgiving(epoch) if data == "non-exclusive" else 0.5 + abs(epoch["image_accuracy"] - 0.5)


def curves(
    runs: Runs, specs: list[str], data: str, method: str, measure: str, strict: bool = False
) -> list[Curve]:
    """The curves of these formulas' seeds: all of them, or each formula's best."""
    kept = []
    for spec in specs:
        found = [
            [score(epoch, data, measure, strict) for epoch in result["history"]]
            for result in runs[Setting(spec, data, method)]
        ]
        found.sort(key=lambda curve: -curve[-1])
        kept += found if strict else found[: math.ceil(KEPT * len(found))]
    return kept


def final(found: list[Curve]) -> float:
    return mean(curve[-1] for curve in found)


def standing(runs: Runs, specs: list[str], data: str) -> str:
    """Counts formulas by their lead in sequence accuracy, rounded to a tenth of a point."""
    leads = [
        round(
            final(curves(runs, [spec], data, "automaton", "sequences"))
            - final(curves(runs, [spec], data, "lstm", "sequences")),
            3,
        )
        for spec in specs
    ]
    return f"{sum(x > 0 for x in leads)} / {leads.count(0)} / {sum(x < 0 for x in leads)}"


def summary(runs: Runs, specs: list[str]) -> list[list[str]]:
    rows = [HEADER]
    for data in DATA_SETS:
        cells = [
            " / ".join(
                percent(final(curves(runs, specs, data, method, measure, strict)))
                for strict in (False, True)
            )
            for method, measure in COLUMNS
        ]
        rows.append([data, *cells, standing(runs, specs, data)])
    return rows


def html_table(rows: list[list[str]]) -> str:
    lines = [
        "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"
        for tag, row in [("th", rows[0]), *(("td", row) for row in rows[1:])]
    ]
    return '<div class="scroll"><table>' + "\n".join(lines) + "</table></div>\n"


def section(runs: Runs, title: str, specs: list[str]) -> str:
    rows = summary(runs, specs)
    text = f'<h2 id="{escape(title)}">{escape(title)}</h2>\n'
    text += html_table(rows if len(specs) > 1 else [row[:-1] for row in rows])
    for measure in ("sequences", "images"):
        text += '<div class="charts">\n'
        for data in DATA_SETS:
            series = {"strict": curves(runs, specs, data, "automaton", measure, strict=True)}
            for method in [method for method, shown in COLUMNS[::-1] if shown == measure]:
                series[method] = curves(runs, specs, data, method, measure)
            text += chart(f"{measure.capitalize()}, {data}", series)
        text += "</div>\n"
    return text


def page(runs: Runs, specs: list[str]) -> str:
    results = [result for results in runs.values() for result in results]
    sections = [section(runs, "Overall", specs), *(section(runs, spec, [spec]) for spec in specs)]
    return Template(Path(__file__).with_name("page.html").read_text()).substitute(
        runs=len(results),
        minutes=f"{sum(result['processor_seconds'] for result in results) / 60:.1f}",
        contents="\n".join(f'<a href="#{escape(spec)}">{escape(spec)}</a>' for spec in specs),
        sections="".join(sections),
    )


def results_csv(runs: Runs) -> str:
    measures = ["sequence_accuracy", "image_accuracy", "image_accuracy_up_to_maps"]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["formula", "data", "method", "seed", *measures])
    for setting, results in runs.items():
        for result in results:
            writer.writerow([*setting, result["settings"]["seed"], *map(result.get, measures)])
    return text.getvalue()


def write_whole(path: Path, text: str) -> None:
    temporary = path.with_suffix(".tmp")
    temporary.write_text(text)
    temporary.replace(path)
    print(f"Wrote {path}")


def main() -> None:
    listing, folder = map(Path, sys.argv[1:])
    runs = read_runs(listing.read_text().split())
    specs = sorted({setting.spec for setting in runs})
    print(markdown(summary(runs, specs)))
    write_whole(folder / "results.csv", results_csv(runs))
    write_whole(folder / "report.html", page(runs, specs))


if __name__ == "__main__":
    main()
