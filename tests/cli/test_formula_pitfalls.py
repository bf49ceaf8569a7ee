"""Formulas of the kinds that have broken other tools or misled their users."""

import pytest

VERDICTS = [
    # A weak next holds at the end, and a strong one fails.
    ("G(ping -> WX pong)", ["-;ping", "ping;pong"], ["ping;-"]),
    ("G(ping -> X pong)", ["ping;pong"], ["-;ping", "ping;-"]),
    ("WX[2] a", ["-", "-;-", "-;-;a"], ["a;a;-"]),
    ("X[2] a", ["-;-;a"], ["a", "a;a"]),
    ("F[1..2] a", ["-;a", "-;-;a"], ["a", "a;-", "-;-;-;a"]),
    ("G[1..2] a", ["-", "-;a", "-;a;a;-"], ["a;-", "a;a;-"]),
    # Release needs its right side at the releasing step too.
    ("reset R hold", ["hold;hold,reset;-", "hold;hold"], ["hold;reset"]),
    ("reset M hold", ["hold;hold,reset;-"], ["hold;hold", "hold;reset"]),
    # The past is read at the first step, like everything else.
    ("WY a & !Y a & first", ["-", "a;a"], []),
    ("G(ship -> !cancel S pay)", ["pay;-;ship"], ["ship", "pay;cancel;ship"]),
    # A repeated atom is one symbol.
    ("F(red & X red) & F blue", ["red;red;blue"], ["red;blue"]),
    # Capitals are names.
    ("F(Open & !Fault)", ["Open"], ["Open,Fault"]),
    ("G(OFF -> X GO)", ["OFF;GO"], ["OFF"]),
    ("Succession[pay, ship]", ["pay;ship"], ["pay", "ship;pay;ship"]),
]


@pytest.mark.parametrize(("formula", "accepted", "rejected"), VERDICTS)
def test_verdicts(ltlfc, formula, accepted, rejected):
    for trace in accepted + rejected:
        ltlfc("check", "-f", formula, f"--trace={trace}", status=int(trace in rejected))


@pytest.mark.parametrize(
    ("formula", "names"),
    [("F(red & X red) & F blue", ["blue", "red"]), ("F(Open & !Fault)", ["Fault", "Open"])],
)
def test_each_name_is_one_symbol(ltlfc, formula, names):
    assert [each["name"] for each in ltlfc.json("explain", "-f", formula)["variables"]] == names


@pytest.mark.parametrize(
    "formula",
    [
        "G safe & !(safe W halt)",
        "G(F hot & F cold) & G !(hot & cold)",
        "G X true",
        "G(a -> X a) & a",
    ],
)
def test_what_no_finite_trace_satisfies_gets_no_trainer(ltlfc, tmp_path, formula):
    assert ltlfc.json("explain", "-f", formula)["satisfiable"] is False
    for target in "monitor", "layer":
        emitted = ltlfc("emit", "-f", formula, "--target", target, "-o", tmp_path / target)
        assert "unsatisfiable" in emitted.stderr
    refusal = ltlfc("build", "-f", formula, "-o", tmp_path / "trainer", status=2)
    assert "unsatisfiable" in refusal.stderr
    assert not (tmp_path / "trainer").exists()


def test_a_formula_without_atoms_is_valid(ltlfc):
    found = ltlfc.json("explain", "-f", "(G true | F false) & !(false U false)")
    assert (found["valid"], found["variables"], found["shortest_accepted"]) == (True, [], "-")


@pytest.mark.parametrize("target", ["monitor", "layer"])
@pytest.mark.parametrize(
    "formula", ["(G true | F false) & !(false U false)", 'int U ("a*/b" & "x-y" & !x_y)']
)
def test_odd_vocabularies_compile(ltlfc, cc, tmp_path, target, formula):
    ltlfc("emit", "-f", formula, "--target", target, "--name", "odd", "-o", tmp_path)
    cc("-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", tmp_path / "odd.c")


def test_no_atoms_make_a_trainer_that_compiles(ltlfc, cc, tmp_path):
    ltlfc("emit", "-f", "G true | F false", "--target", "trainer", "--name", "odd", "-o", tmp_path)
    runtime = tmp_path / "runtime"
    cc(
        "-Wall",
        "-Werror",
        "-fsyntax-only",
        "-I",
        runtime,
        "-I",
        runtime / "include",
        *tmp_path.glob("*.c"),
    )


def test_a_trailing_operator_names_what_is_missing(ltlfc):
    assert "missing operand" in ltlfc("stats", "-f", "F G", status=2).stderr


def test_a_missing_side_gets_a_caret(ltlfc):
    message, line, caret = ltlfc("stats", "-f", "G(load -> ) & F run", status=2).stderr.splitlines()
    assert ":1:11:" in message
    assert line[caret.index("^") :] == ") & F run"


def test_a_long_ordered_task_has_two_states_a_stage(ltlfc):
    task = "true"
    for stage in range(15):
        task = f"F(shelf{stage} & X(grab{stage} & X {task}))"
    assert ltlfc.json("stats", "-f", task, "--exclusive")["states"] == 2 * 15 + 2


def test_next_must_be_stated_beside_the_marked_form(ltlfc):
    formula = "X a | X[!] b"
    assert "--next" in ltlfc("stats", "-f", formula, status=2).stderr
    ltlfc("check", "-f", formula, "--next", "weak", "--trace=-")
    ltlfc("check", "-f", formula, "--next", "strong", "--trace=-", status=1)


def test_deep_nesting_is_a_limit_and_a_long_chain_is_not(ltlfc):
    assert "limit" in ltlfc("stats", "-", input="(" * 100_000 + "a", status=3).stderr
    assert ltlfc.json("explain", "-", input="!(" * 5000 + "a" + ")" * 5000)["states"] == 3
    assert ltlfc.json("explain", "-", input="F a & " * 50_000 + "F a")["states"] == 2
