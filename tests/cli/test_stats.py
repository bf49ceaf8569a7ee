"""ltlfc stats: sizes, exact counts, and the limits of translation."""

import resource

import pytest


def states(ltlfc, text, *options):
    return ltlfc.json("stats", "-", *options, input=text)["states"]


def test_prints_sizes_and_counts(ltlfc):
    assert ltlfc.json("stats", "-f", "G(a -> F b)", "--count", 3) == {
        "states": 3,
        "accepting_states": 1,
        "nodes": 2,
        "rules": 1,
        "variables": 2,
        "accepted": [3, 11, 43],
    }
    table = ltlfc("stats", "-f", "G(a -> F b)", "--count", 2).stdout
    assert "states     3 (1 accepting)" in table
    assert table.splitlines()[-1].split() == ["2", "11"]


def test_counts_are_exact_past_64_bits(ltlfc):
    spec = "oneof x { 0..6 }\nbool p, unused\nrule F(x = 3 & p)"
    counts = ltlfc.json("stats", "-", "--count", 300, input=spec)["accepted"]
    assert counts == [28**n - 26**n for n in range(1, 301)]


def test_refuses_counts_that_would_take_too_long(ltlfc):
    result = ltlfc("stats", "-f", "G(a -> X[14] b)", "--count", 10000, status=3)
    assert "lower --count" in result.stderr


def chain(operator, count):
    return f" {operator} ".join(f"p{i}" for i in range(count))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        pytest.param(chain("U", 150), 151, id="nested untils"),
        pytest.param(chain("R", 150), 152, id="nested releases"),
        pytest.param(chain("&", 9999), 3, id="wide conjunction"),
        pytest.param(f"G({chain('|', 9999)})", 3, id="wide disjunction"),
        pytest.param(f"F({chain('xor', 2000)})", 2, id="wide parity"),
        pytest.param("G(a -> F[0..500] b)", 503, id="long window"),
        pytest.param("X[100000] a", 100003, id="long delay"),
        pytest.param("!(a & " * 3000 + "F b" + ")" * 3000, 3, id="deep connectives"),
        pytest.param("F(shelf & X(grab & X " * 15 + "true" + "))" * 15, 32, id="ordered task"),
    ],
)
def test_large_formulas_with_small_automata(ltlfc, formula, expected):
    assert states(ltlfc, formula, "--max-memory", 200) == expected


def test_a_rule_is_kept_small_by_the_others(ltlfc):
    spec = "rule echo: G(a -> X[60] b)\nrule once: WX G !a"
    assert states(ltlfc, spec, "--max-states", 5000) == 63


@pytest.mark.parametrize("limit", [("--max-states", 5000), ("--max-memory", 4)])
def test_a_limit_names_the_rule_and_the_flag(ltlfc, limit):
    spec = f"rule calm: F c\nrule echo: G(a -> {'X' * 60} b)\nrule late: G F d"
    message = ltlfc("stats", "-", *limit, input=spec, status=3).stderr
    assert "<stdin>:2: rule echo needs more than" in message
    assert f"raise {limit[0]}" in message


def test_a_limit_says_when_it_is_the_product_that_grew(ltlfc):
    spec = "".join(f"rule r{i}: F p{i}\n" for i in range(20))
    message = ltlfc("stats", "-", "--max-states", 5000, input=spec, status=3).stderr
    assert "together with other rules" in message


def test_a_decision_too_deep_is_refused(ltlfc):
    choices = " | ".join(["{a; b}"] * 13000)
    assert "10000" in ltlfc("stats", "-", input=f"matches {{{choices}}}", status=3).stderr


def test_a_system_short_of_memory_is_a_limit_too(ltlfc, cc):
    if any("sanitize" in word for word in cc.command):
        pytest.skip("sanitizers reserve more address space than the cap")

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (64 << 20, 64 << 20))

    result = ltlfc("stats", "-f", f"G(a -> {'X' * 60} b)", status=3, preexec_fn=cap)
    assert "more memory than the system gives" in result.stderr


@pytest.mark.parametrize(
    ("step", "window"),
    [
        ("q | X({})", "F[0..6] q"),
        ("WX({}) & q", "G[0..6] q"),
        ("q | WX({})", "F[0..6] q | WX[6] false"),
        ("q & X({})", "G[0..6] q & X[6] true"),
    ],
)
def test_a_window_written_out_by_nesting_is_a_window(ltlfc, step, window):
    nested = ["q"]
    for _ in range(60):
        nested.append(step.format(nested[-1]))
    assert states(ltlfc, f"G(p -> ({nested[60]}))", "--max-states", 1000) == 63
    ltlfc("equiv", "-f", nested[6], "-f", window)
