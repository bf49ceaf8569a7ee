"""Signals, arithmetic, windows and automata as specs, through the commands that study them."""

import pytest


def verdict(ltlfc, spec, trace, *options):
    result = ltlfc.json("check", "-f", spec, "--trace", trace, *options, status=None)
    return result["verdict"], result["lost_at"]


def test_explain_knows_the_order_of_thresholds(ltlfc):
    spec = "double speed rule high: G(speed > 120) rule low: G(100 < speed)"
    found = ltlfc.json("explain", "-f", spec)
    assert found["implied"] == [{"rule": "low", "by": ["high"]}]
    assert (found["shortest_accepted"], found["shortest_rejected"]) == ("speed=121", "speed=0")
    assert (found["free_comparisons"], found["unknown"]) == ([], {})
    assert ltlfc.json("explain", "-f", "int n F(4 < n < 5)")["satisfiable"] is False
    assert ltlfc.json("explain", "-f", "float n F(4 < n < 5)")["shortest_accepted"] == "n=4.1"


@pytest.mark.parametrize(
    "spec",
    [
        "double x, y, z G(z = x * cos(y) + 2) & F(x > y + 5)",
        "double v G(abs(v - prev(v, 0)) <= 3) & F(v > 12)",
        "int a, b time t in s a % 7 = 3 & X(b = 2 * a + 1 & t > 4)",
    ],
)
def test_examples_have_values_that_check_confirms(ltlfc, spec):
    found = ltlfc.json("explain", "-f", spec)
    assert found["free_comparisons"]
    assert verdict(ltlfc, spec, found["shortest_accepted"])[0].startswith("satisfied")
    assert verdict(ltlfc, spec, found["shortest_rejected"])[0].startswith("violated")


def test_nothing_is_claimed_from_a_free_boolean(ltlfc):
    found = ltlfc.json("explain", "-f", "double x, y x < y & y < x")
    assert (found["satisfiable"], found["shortest_accepted"]) == ("unknown", None)
    assert ltlfc.json("explain", "-f", "int x, y x < y | x >= y")["valid"] == "unknown"
    assert ltlfc.json("explain", "-f", "time t in s t > 5 & X(t < 5)")["satisfiable"] == "unknown"
    assert "x < y is a free Boolean" in ltlfc("explain", "-f", "int x, y F(x < y)").stdout


def equiv(ltlfc, declarations, first, second, status):
    specs = ("-f", f"{declarations} {first}", "-f", f"{declarations} {second}")
    return ltlfc.json("equiv", *specs, status=status)


def test_equiv_with_signals(ltlfc):
    assert equiv(ltlfc, "int n", "G(n > 4)", "G(n >= 5)", 0)["nan_trace"] is None
    assert equiv(ltlfc, "double x", "G(x > 4)", "G(x >= 5)", 1)["trace"] == "x=4.1"
    assert equiv(ltlfc, "double x", "G(x > 4)", "G !(x <= 4)", 0)["nan_trace"] == "x=nan"
    assert equiv(ltlfc, "double x, y", "F(x > y)", "F(y < x)", 0)["free_comparisons"] == ["x > y"]
    assert equiv(ltlfc, "double x, y", "x > y", "x >= y", 1)["trace"] == "x=0,y=0"
    assert equiv(ltlfc, "int x, y", "x > y", "x - y > 0", 3)["equivalent"] == "unknown"
    assert equiv(ltlfc, "oneof x, y { 0..9 }", "x > y", "x - y > 0", 0)["equivalent"] is True
    assert equiv(ltlfc, "", "matches { a[*]; b; [*] }", "a U b", 0)["equivalent"] is True
    mixed = ltlfc("equiv", "-f", "int x x > 0", "-f", "double x x > 0", status=2)
    assert "different types" in mixed.stderr


def test_given_symbols_are_not_mapped_and_like_keeps_its_values(ltlfc):
    def explain(spec):
        return ltlfc.json("explain", "-f", spec)

    assert explain("oneof x, s { 0..2 } G(x = s)")["groundable"] is False
    assert explain("oneof x { 0..2 } given oneof s { 0..2 } G(x = s)")["groundable"] is True
    like = explain("oneof x { 0..4 } oneof w { 3, 4 } like x G(x = w)")
    assert (like["swapped"], like["merged"]) == ([["3", "4"]], [["0", "1", "2"]])


def test_a_trace_is_checked_where_there_is_no_automaton(ltlfc):
    spec = "double v time t in ms bool stop G(v > 1 -> F[0..200ms] stop)"
    assert verdict(ltlfc, spec, "v=2,t=0;v=0,t=200,stop") == ("satisfied so far", None)
    assert verdict(ltlfc, spec, "v=2,t=0;v=0,t=200") == ("violated so far", None)
    assert verdict(ltlfc, spec, "v=2,t=0;v=0,t=201;v=0,t=202,stop") == ("violated", 2)
    assert verdict(ltlfc, "G(a -> X[60] b)", "a" + ";-" * 70) == ("violated", 61)
    assert verdict(ltlfc, "H(b -> O a)", "-;b", "--at", "last")[0] == "violated"


@pytest.mark.parametrize("extension", ["hoa", "json"])
def test_a_shown_automaton_is_a_spec(ltlfc, tmp_path, extension):
    spec = "oneof x, y { 0..2 } double v G(v > 1 -> F x < y)"
    path = tmp_path / f"shown.{extension}"
    ltlfc("show", "-f", spec, "-o", path)
    ltlfc("equiv", path, "-f", spec)
    assert ltlfc.json("stats", "-", input=path.read_text()) == ltlfc.json("stats", "-f", spec)
    saved_elsewhere = "\ufeff" + path.read_text().replace("\n", "\r\n")
    path.write_bytes(saved_elsewhere.encode())
    ltlfc("emit", path, "--target", "monitor", "-o", tmp_path / "monitor")
    assert "--at last" in ltlfc("stats", path, "--at", "last", status=2).stderr


def test_hoa_grows_with_the_values_of_a_oneof(ltlfc):
    shown = ltlfc("show", "-f", "oneof x { 1..3000 } G(x = 1 -> F x = 2)", "--format", "hoa")
    assert len(shown.stdout) < 300_000


def test_stages_are_dumped_in_order(ltlfc):
    result = ltlfc("stats", "-f", "a U b", "--dump", "dfa,formula,terms,factors")
    assert result.stdout == ltlfc("stats", "-f", "a U b").stdout
    assert result.stderr.startswith(
        "== formula\nbool a, b\nrule rule_1: a U b\n== terms\nt1 := a\nt2 := b\nt3 := t1 U t2\n"
        "== factors\ncluster 0: t3 of rule_1\n== dfa\ns0 rejects"
    )
    assert "formula,terms" in ltlfc("stats", "-f", "a", "--dump", "nfa", status=2).stderr


@pytest.mark.parametrize(
    ("target", "line"), [("monitor", "rule rule_1: 3 states"), ("layer", "exact semantics")]
)
def test_a_plan_is_dumped(ltlfc, tmp_path, target, line):
    result = ltlfc("emit", "-f", "a U b", "--target", target, "-o", tmp_path, "--dump", "plan")
    assert result.stderr.startswith("== plan\n")
    assert line in result.stderr
