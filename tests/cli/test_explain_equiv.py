"""ltlfc explain and ltlfc equiv."""

import pytest

DOOR = """
bool open, locked, alarm
rule safe:   G(locked -> !open)
rule locks:  G locked
rule closed: G !open
"""


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def test_explain_shows_the_reading_and_examples(ltlfc):
    text = ltlfc("explain", "-f", "a & b U c -> X d").stdout
    assert "(a & (b U c)) -> X d" in text
    assert "a shortest accepted trace is '-'" in text
    assert "a shortest rejected trace is 'a,c'" in text


def test_explain_finds_idle_symbols_dead_ones_and_implied_rules(ltlfc):
    found = ltlfc.json("explain", "-f", DOOR)
    assert (found["satisfiable"], found["valid"], found["states"]) == (True, False, 3)
    assert found["shortest_accepted"] == "locked"
    assert found["irrelevant"] == ["alarm"]
    assert found["dead"] == ["open"]
    assert found["implied"] == [
        {"rule": "safe", "by": ["closed"]},
        {"rule": "closed", "by": ["safe", "locks"]},
    ]
    assert found["rules"][1] == {"name": "locks", "line": 4, "formula": "G locked"}
    assert found["unknown"] == {}
    assert "closed follows from safe and locks" in ltlfc("explain", "-f", DOOR).stdout


def test_explain_finds_a_minimal_conflict(ltlfc):
    spec = "rule a: F p\nrule b: F q\nrule c: G(p -> X r)\nrule d: G(q -> s)\nrule e: G !r"
    found = ltlfc.json("explain", "-f", spec)
    assert found["satisfiable"] is False
    assert found["shortest_accepted"] is None
    assert found["conflict"] == ["a", "c", "e"]
    assert "c (line 3)" in ltlfc("explain", "-f", spec).stdout


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("oneof x { a, b } Response[a, b]", {"groundable": True, "maps": []}),
        ("oneof x { a, b } Not Co-Existence[a, b]", {"groundable": False, "swapped": [["a", "b"]]}),
        ("oneof x { 0..3 } G(0 -> F 1)", {"groundable": False, "merged": [["2", "3"]]}),
        ("bool p, q F p & F !p", {"groundable": False, "negated": ["p"], "free": ["q"]}),
    ],
)
def test_explain_says_whether_labels_fix_the_symbols(ltlfc, spec, expected):
    found = ltlfc.json("explain", "-f", spec)
    assert {key: found[key] for key in expected} == expected


def test_explain_finds_a_models_dead_and_idle_activities(ltlfc, write):
    model = "activity idle\nResponse[pay, ship goods]\nAbsence[ship goods]\nExistence[order]\n"
    found = ltlfc.json("explain", write("shop.decl", model))
    assert sorted(found["dead"]) == ["pay", "ship goods"]
    assert found["irrelevant"] == ["idle"]


def test_a_model_is_grounded_as_it_is_trained(ltlfc, write):
    """Training has no "other" activity, which would behave just as b does here."""
    model = write("m.decl", "activity b\nInit[a]\n")
    assert ltlfc.json("explain", model)["groundable"] is True


def large_model(*more):
    """Thirty activities must all occur, so the product has 2^30 states."""
    return "\n".join([*(f"Existence[a{i}]" for i in range(30)), *more, ""])


def test_explain_finds_a_conflict_in_a_large_model(ltlfc, write):
    model = write("m.decl", large_model("Response[a7, z]", "Absence[z]"))
    found = ltlfc.json("explain", model, "--max-states", 1000)
    assert found["conflict"] == ["Existence[a7]", "Response[a7, z]", "Absence[z]"]


def test_explain_says_what_it_cannot_tell_of_a_large_model(ltlfc, write):
    model = write("m.decl", large_model("Response[y, z]", "Absence[z]", "Choice[a1, y]"))
    found = ltlfc.json("explain", model, "--max-states", 1000, "--max-memory", 1)
    assert (found["satisfiable"], found["states"], found["groundable"]) == (True, None, "unknown")
    ltlfc("check", model, "--trace", found["shortest_accepted"])
    assert found["dead"] == ["y", "z"]
    assert {"rule": "Choice[a1, y]", "by": ["Existence[a1]"]} in found["implied"]
    assert "--max-" in found["unknown"]["states"]
    assert "shorter" in found["unknown"]["shortest_accepted"]


def test_explain_stops_at_a_rule_that_is_too_large(ltlfc):
    spec = "rule small: F a rule huge: F(a & X[12] b)"
    result = ltlfc("explain", "-f", spec, "--max-states", 100, status=3)
    assert "huge" in result.stderr
    assert "--max-states" in result.stderr


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("!X a", "WX !a"),
        ("G F a", "F G a"),
        ("bool b, a a U b", "bool a, c, b a U b & (c | !c)"),
        ("oneof x { a, b } G a", "oneof x { b, a } !F b"),
        ("oneof x { a, b, c } F(a | b)", "!G c"),
        ("rule G a rule G b", "G(a & b)"),
        ("Precedence[a, b]", "G(b -> O a)"),
        ("F[1..2] a", "X(a | X a)"),
        ("G[1..2] a", "WX(a & WX a)"),
    ],
)
def test_equiv_knows_specs_that_agree(ltlfc, first, second):
    assert ltlfc.json("equiv", "-f", first, "-f", second)["equivalent"] is True


def test_equiv_gives_a_shortest_difference(ltlfc):
    found = ltlfc.json("equiv", "-f", "G(a -> WX b)", "-f", "G(a -> WX F b)", status=1)
    assert found["equivalent"] is False
    assert (found["trace"], found["accepted_by"]) == ("a;-;b", "second")


def test_equiv_takes_files_and_formulas_in_order(ltlfc, write):
    door = write("door.ltlf", DOOR)
    assert "equivalent" in ltlfc("equiv", door, "-f", "G(locked & !open)").stdout
    assert ltlfc.json("equiv", door, "-f", "true", status=1)["accepted_by"] == "second"
    assert ltlfc.json("equiv", "-f", "true", door, status=1)["accepted_by"] == "first"
    assert "by locks (line 4)" in ltlfc("equiv", "-", door, input="G !open", status=1).stdout


def test_equiv_matches_the_activities_of_models(ltlfc, write):
    old = write("old.decl", "Succession[a, b]\n")
    new = write("new.decl", "activity c\nPrecedence[a, b]\nResponse[a, b]\n")
    ltlfc("equiv", old, new)
    ltlfc("equiv", old, "-f", "G(a -> X F b) & !b W a")
    ltlfc("equiv", old, "-f", "G(a -> X F b) & !b W a", "--exclusive")
    stricter = write("stricter.decl", "Succession[a, b]\nAbsence[c]\n")
    assert ltlfc.json("equiv", old, stricter, status=1)["trace"] == "c"


def test_equiv_compares_large_models_rule_by_rule(ltlfc, write):
    old = write("old.decl", large_model("Succession[a1, a2]"))
    ltlfc("equiv", old, write("new.decl", large_model("Response[a1, a2]", "Precedence[a1, a2]")))


def test_equiv_settles_for_a_long_difference_between_large_models(ltlfc, write):
    old, new = write("old.decl", large_model()), write("new.decl", large_model("Response[a1, a2]"))
    found = ltlfc.json("equiv", old, new, "--max-states", 1000, "--max-memory", 1, status=1)
    assert (found["shortest"], found["broken_rule"]) == (False, "Response[a1, a2]")
    ltlfc("check", old, "--trace", found["trace"])
    ltlfc("check", new, "--trace", found["trace"], status=1)


def test_equiv_warns_of_a_value_that_one_spec_lacks(ltlfc):
    result = ltlfc("equiv", "-f", "oneof x { a, b } a", "-f", "oneof x { a, b, c } !b", status=1)
    assert "no value 'c'" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-f", "a"], "give two specs"),
        (["-f", "a", "-f", "b", "-f", "c"], "unexpected 'c'"),
        (["-", "-"], "standard input"),
        (["-f", "a", "-f", "G"], "<second formula>:1:2"),
        (["-f", "x", "-f", "oneof x { a, b } a"], "a Boolean in one spec"),
        (["-f", "a", "-f", "oneof x, y { a, b } x = a"], "several variables"),
    ],
)
def test_equiv_refuses_what_it_cannot_compare(ltlfc, arguments, message):
    assert message in ltlfc("equiv", *arguments, status=2).stderr
