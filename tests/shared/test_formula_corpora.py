"""The translator against corpora whose sizes and counts other tools agreed on."""

import csv

import pytest


def rows_of(path):
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert rows
    return rows


@pytest.mark.parametrize("table", ["formulas.tsv", "past.tsv"])
def test_states_and_trace_counts(ltlfc, shared, table):
    for row in rows_of(shared / "data/formulas" / table):
        accepted = [int(row[column]) for column in row if column.startswith("accepted_len")]
        stats = ltlfc.json("stats", "-f", row["formula"], "--count", len(accepted))
        assert (stats["states"], stats["accepted"]) == (int(row["states"]), accepted), row["id"]


def test_states_of_the_hard_instances(ltlfc, shared):
    folder = shared / "data/formulas"
    for row in rows_of(folder / "bench.tsv"):
        stats = ltlfc.json("stats", folder / "bench" / f"{row['name']}.ltlf")
        assert stats["states"] == int(row["states"]), row["name"]
