"""Public Declare models and event logs, against counts from an independent evaluator."""

import csv

import pytest

PAIRS = [
    "abc_all_templates",
    "bpic2012_all_templates",
    "receipt_all_templates",
    "roadtraffic",
    "sepsis_c4pm",
    "sepsis_conditions",
    "sepsis_discovered",
    "sepsis_local",
    "sepsis_timed",
]
REFUSED = {
    "alloy_example": ":18:9: a count as an argument marks the Alloy dialect",
    "poslan_not_declare": ":13:1: this is the language of Declare4Py's positional log generator",
    "twoway_conditions": ":19:43: Succession works both ways",
    "typo_absense": ":32:1: unknown template 'Absense2'; did you mean 'Absence2'?",
}
READ = {
    "correlation": 360,
    "drive_test": 3,
    "production_1373": 1373,
    "self_loop": 52,
    "sepsis_mixed_bars": 4,
    "shop_cart": 15,
}
DIALECTS = {"alloy_example": 18, "alloy_unmarked": 8, "minerful_university": 43}


@pytest.fixture(scope="module")
def data(shared):
    return shared / "data/declare"


def read_table(path, delimiter="\t"):
    with open(path, newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def test_every_model_has_a_test(data):
    assert [row["model"] for row in read_table(data / "pairs.tsv")] == PAIRS
    assert {path.stem for path in (data / "models").iterdir()} == {
        *PAIRS,
        *REFUSED,
        *READ,
        *DIALECTS,
    }


@pytest.mark.parametrize("model", PAIRS)
def test_counts_match_per_constraint_and_per_case(ltlfc, data, tmp_path, model):
    log = next(row["log"] for row in read_table(data / "pairs.tsv") if row["model"] == model)
    arguments = [data / f"models/{model}.decl", data / "logs" / log, "--csv", tmp_path / "out.csv"]
    result = ltlfc.json("check", *arguments, status=1)

    expected = read_table(data / f"expected/{model}.tsv")
    for got, row in zip(result["constraints"], expected, strict=True):
        counted = row["activations"] != "-"
        assert got == {
            "name": row["constraint"].rstrip("| "),
            "line": got["line"],
            "satisfied": int(row["traces_satisfied"]),
            "violated": int(row["traces_violated"]),
            "vacuous": int(row["traces_vacuous"]) if counted else 0,
            "activations": int(row["activations"]) if counted else None,
        }

    cases = read_table(data / f"expected/{model}.traces.tsv")
    assert result["traces"] == len(cases)
    assert [(row["case"], row["violations"]) for row in read_table(tmp_path / "out.csv", ",")] == [
        (row["case"], row["constraints_violated"]) for row in cases
    ]


@pytest.mark.parametrize("model", REFUSED)
def test_other_dialects_and_slips_are_refused_by_line(ltlfc, data, model):
    log = data / "logs/roadtraffic100traces.csv"
    result = ltlfc("check", data / f"models/{model}.decl", log, status=2)
    assert REFUSED[model] in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize("model", READ)
def test_no_constraint_is_dropped(ltlfc, data, model):
    log = data / "logs/roadtraffic100traces.csv"
    result = ltlfc.json("check", data / f"models/{model}.decl", log, status=None)
    assert len(result["constraints"]) == READ[model]


@pytest.mark.parametrize("model", [name for name in READ if name != "correlation"])
def test_models_without_time_or_correlation_give_monitors(ltlfc, cc, data, tmp_path, model):
    ltlfc("emit", data / f"models/{model}.decl", "--target", "monitor", "-o", tmp_path)
    cc("-std=c99", "-Wall", "-Werror", "-fsyntax-only", tmp_path / f"{model}.c")


@pytest.mark.parametrize("model, line", [("correlation", 45), ("sepsis_timed", 55)])
def test_the_others_are_for_check_alone(ltlfc, data, model, line):
    message = ltlfc("stats", data / f"models/{model}.decl", status=2).stderr
    assert f"{model}.decl:{line}:" in message and "beyond a finite automaton" in message


def test_sorting_by_time_keeps_ties_in_file_order(ltlfc, data):
    arguments = [data / "models/sepsis_discovered.decl", data / "logs/sepsis.xes.gz"]
    in_file_order = ltlfc.json("check", *arguments, status=1)
    assert ltlfc.json("check", *arguments, "--sort-by-time", status=1) == in_file_order


@pytest.mark.parametrize("model", DIALECTS)
def test_other_dialects_are_read_whole(ltlfc, data, model):
    (path,) = (data / "models").glob(f"{model}.*")
    options = ["--dialect", "alloy"] if model.startswith("alloy") else []
    result = ltlfc.json("check", path, data / "logs/receipt.csv", *options, status=None)
    assert len(result["constraints"]) == DIALECTS[model]
