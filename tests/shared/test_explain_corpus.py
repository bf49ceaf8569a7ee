"""explain against trace counts that other tools computed, and on real Declare models."""

import csv

import pytest


def first_length(counts):
    return next((length for length, count in enumerate(counts, 1) if count), None)


@pytest.mark.parametrize("table", ["formulas.tsv", "past.tsv"])
def test_examples_are_as_short_as_the_counts_allow(ltlfc, shared, table):
    with (shared / "data/formulas" / table).open() as rows:
        for row in csv.DictReader(rows, delimiter="\t"):
            found = ltlfc.json("explain", "-f", row["formula"])
            accepted = [int(row[key]) for key in row if key.startswith("accepted_len")]
            rejected = [2 ** (int(row["atoms"]) * n) - count for n, count in enumerate(accepted, 1)]
            for key, counts in ("shortest_accepted", accepted), ("shortest_rejected", rejected):
                length = found[key] and found[key].count(";") + 1
                within = length if length and length <= len(counts) else None
                assert within == first_length(counts), row["id"]


@pytest.mark.parametrize("name", ["sepsis_c4pm", "sepsis_discovered", "production_1373"])
def test_a_real_models_conflict_is_minimal(ltlfc, shared, tmp_path, name):
    model = shared / "data/declare/models" / f"{name}.decl"
    found = ltlfc.json("explain", model)
    lines = model.read_text().splitlines()
    conflict = {lines[r["line"] - 1] for r in found["rules"] if r["name"] in found["conflict"]}

    def states(constraints):
        (tmp_path / "part.decl").write_text("\n".join(constraints))
        return ltlfc.json("stats", tmp_path / "part.decl")["states"]

    assert states(conflict) == 1
    assert all(states(conflict - {dropped}) > 1 for dropped in conflict)
