"""Monitors for FRET's requirements and the Timescales patterns."""

import csv
import resource

from test_requirement_corpora import FUTURE, PAST

STRICT = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-Werror"]


def processor_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def emit_all(ltlfc, cc, specs, folder):
    for number, spec in enumerate(specs):
        before = processor_seconds()
        ltlfc("emit", "-f", spec, "--target", "monitor", "--name", f"m{number}", "-o", folder)
        assert processor_seconds() - before < 1, spec
    (folder / "all.c").write_text("".join(f'#include "m{n}.c"\n' for n in range(len(specs))))
    cc(*STRICT, "-fsyntax-only", folder / "all.c")


def test_fret(ltlfc, cc, shared, tmp_path):
    with (shared / "data/requirements/fret.tsv").open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) == 173
    emit_all(ltlfc, cc, [f"{row['declarations']} rule {row['formula']}" for row in rows], tmp_path)


def test_timescales(ltlfc, cc, tmp_path):
    specs = [
        f"G({pattern.replace('A', str(3 * scale)).replace('B', str(10 * scale))})"
        for pattern in PAST + FUTURE
        for scale in (1, 10, 100)
    ]
    assert len(specs) == 60
    emit_all(ltlfc, cc, specs, tmp_path)
