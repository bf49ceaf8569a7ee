"""Declare as other tools write it: the Alloy dialect, and MINERful's JSON."""

import json

import pytest
from logs import satisfied

ALLOY = ("--dialect", "alloy")


def log_of(*traces):
    """'a1 b' is an a whose x is 1, and then a b."""
    rows = [
        f"{number},{word[0]},{word[1:]}\n"
        for number, trace in enumerate(traces)
        for word in trace.split()
    ]
    return "case,activity,x\n" + "".join(rows)


@pytest.mark.parametrize(
    "model, traces, expected",
    [
        ("Precedence[b, a]", ["a b", "b a"], "0"),
        ("NotChainPrecedence[b, a]", ["a b", "b a"], "1"),
        ("/why\ntrace k: 1, 2\nAbsence[a, 2]", ["a a", "a a a"], "0"),
        ("Existence[a, 2]\nExactly[b, 1]", ["a b", "a a b", "a a b b"], "1"),
        ("Absence[a A, 1] | A.x > 5", ["a6 a1", "a6 a7"], "0"),
        ("Precedence[b A, a B] | A.x = 1 | B.x = 2", ["a2 b1", "a1 b1", "b2"], "02"),
        (
            "activity a\nactivity b\nResponse[a p, b q] | p.x > 0 | q.x > p.x",
            ["a1 b2", "a2 b1"],
            "0",
        ),
        ("NotResponse[a A, a B] || same x", ["a1 a2", "a1 a1"], "0"),
        ("NotResponse[a, a]", ["a", "a b a"], "0"),
    ],
)
def test_the_alloy_dialect(cases, model, traces, expected):
    assert satisfied(cases(model, log_of(*traces), *ALLOY)) == expected


def test_every_command_takes_the_dialect(ltlfc, tmp_path):
    (tmp_path / "alloy.decl").write_text("Precedence[b, a]\nAbsence[a, 1]")
    assert "--dialect alloy" in ltlfc("stats", tmp_path / "alloy.decl", status=2).stderr
    ltlfc("check", tmp_path / "alloy.decl", *ALLOY, "--trace", "a;b")
    ltlfc("emit", tmp_path / "alloy.decl", *ALLOY, "--target", "monitor", "-o", tmp_path)
    assert "is for Declare" in ltlfc("stats", "-f", "F a", *ALLOY, status=2).stderr


def test_a_log_that_fits_only_the_reverse_gets_a_hint(check):
    arguments = "Precedence[b, a]\nPrecedence[c, b]", log_of("a b c")
    assert "--dialect alloy" in check(*arguments, status=1).stderr
    assert check(*arguments, "--dialect", "standard", status=1).stderr == ""
    assert check(arguments[0], log_of("a b c", "c b a"), status=1).stderr == ""


def minerful(*constraints):
    entries = [{"template": name, "parameters": sets, "support": 1} for name, *sets in constraints]
    return json.dumps({"name": "mined", "tasks": ["a", "b"], "constraints": entries}, indent=1)


def test_minerful(ltlfc, check, cases, tmp_path):
    model = minerful(("AtMost1", ["a"]), ("response", ["a"], ["b", "c"]))
    log = log_of("a b", "a c", "a", "a a b")
    assert satisfied(cases(model, log, spec="m.json")) == "01"
    rules = json.loads(check(model, log, "--json", spec="m.json").stdout)["constraints"]
    assert [(rule["name"], rule["line"]) for rule in rules] == [
        ("AtMost1[a]", 9),
        ("response[a, {b, c}]", 18),
    ]
    ltlfc("check", tmp_path / "m.json", "--trace", "a;c")


@pytest.mark.parametrize(
    "model, message",
    [
        (
            minerful(("Init", ["a"]), ("Responce", ["a"], ["b"])),
            ":18: constraint 2: unknown template",
        ),
        (minerful(("Response", ["a"])), "Response takes a list of 2 parameters"),
        (minerful(("Init", "a")), "a parameter is a list of activities"),
        (minerful(("Init", [3])), "expected an activity's name"),
        (minerful(), "has no constraints"),
        (minerful(("Init", ["a"]))[:-3], "broken JSON"),
    ],
)
def test_bad_json(check, model, message):
    assert message in check(model, log_of("a"), spec="m.json", status=2).stderr


def test_an_attribute_may_have_a_unit(check):
    model = "activity a\nMass [kg]: float between 1 and 9\nInit[a] |A.Mass [kg] > 2"
    assert check(model, "case,activity,Mass [kg]\n1,a,3\n", status=0).stderr == ""
    for slip in "Inti[a]: why", "Respnse[a, b]: why":
        check(f"{model}\n{slip}", log_of("a"), status=2)
