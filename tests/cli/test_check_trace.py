"""`ltlfc check --trace` and `ltlfc templates`."""

import pytest


@pytest.mark.parametrize(
    "formula, trace, verdict, lost_at",
    [
        ("F done", "-;done;-", "satisfied", None),
        ("G(ping -> WX pong)", "-;ping", "satisfied so far", None),
        ("G(ping -> X pong)", "-;ping", "violated so far", None),
        ("G(ping -> WX pong)", "ping;-;ping;pong", "violated", 2),
        ("Succession[pay, ship]", "pay;ship", "satisfied so far", None),
        ("Succession[pay, ship]", "pay", "violated so far", None),
        ("Succession[pay, ship]", "ship;pay;ship", "violated", 1),
    ],
)
def test_verdicts(ltlfc, formula, trace, verdict, lost_at):
    accepted = verdict.startswith("satisfied")
    arguments = ["check", "-f", formula, "--trace", trace]
    result = ltlfc.json(*arguments, status=0 if accepted else 1)
    assert (result["accepted"], result["verdict"], result["lost_at"]) == (
        accepted,
        verdict,
        lost_at,
    )
    text = ltlfc(*arguments, "--open", status=1 if lost_at else 0).stdout
    assert text.startswith(f"{'accepted' if accepted else 'rejected'}: {verdict}")


def test_a_conflict_shows_before_any_rule_is_lost(ltlfc):
    arguments = [
        "check",
        "-f",
        "rule answer: G(a -> F b)\nrule mute: G(c -> G !b)",
        "--trace",
        "a;c",
    ]
    result = ltlfc.json(*arguments, status=1)
    assert (result["lost_at"], result["product"]) == (2, True)
    assert [(rule["name"], rule["verdict"]) for rule in result["rules"]] == [
        ("answer", "violated so far"),
        ("mute", "satisfied so far"),
    ]
    assert "After step 2 the rules conflict" in ltlfc(*arguments, status=1).stdout


def test_rules_too_many_for_a_product_are_judged_side_by_side(ltlfc):
    spec = "\n".join(f"rule G(a{i} -> F b{i})" for i in range(40))
    result = ltlfc.json("check", "-f", spec, "--trace", "a7", "--max-states", 100, status=1)
    assert (result["verdict"], result["product"]) == ("violated so far", False)


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([], "give one log or one --trace"),
        (["log.csv", "--trace", "a"], "give one log or one --trace"),
        (["--trace", "a", "--cases"], "does not go with --trace"),
        (["--trace", "a;;a"], "<trace>:1:3"),
    ],
)
def test_bad_usage(ltlfc, arguments, message):
    assert message in ltlfc("check", "-f", "F a", *arguments, status=2).stderr


def test_each_listed_formula_is_its_template(ltlfc):
    templates = ltlfc.json("templates")["templates"]
    assert len(templates) == 29
    claims = [
        f"({each['name']}[{'a, b' if each['arity'] == 2 else 'a'}] <-> ({each['formula']}))"
        for each in templates
    ]
    counts = ltlfc.json("stats", "-f", " & ".join(claims), "--count", 5)["accepted"]
    assert counts == [4**length for length in range(1, 6)]


@pytest.mark.parametrize(
    "spelling, name",
    [
        ("chain_response", "Chain Response"),
        ("NOTCOEXISTENCE", "Not Co-Existence"),
        ("Existence 3", "Existence3"),
        ("AtMost2", "Absence3"),
        ("AtMostOne", "Absence2"),
        ("exactly_one", "Exactly"),
        ("Participation", "Existence"),
        ("altprecedence", "Alternate Precedence"),
        ("nonchainsuccession", "Not Chain Succession"),
    ],
)
def test_spellings(ltlfc, spelling, name):
    assert [each["name"] for each in ltlfc.json("templates", spelling)["templates"]] == [name]


def test_the_manual_lists_every_formula(ltlfc, root):
    manual = (root / "docs/declare.md").read_text().replace("\\|", "|")
    for each in ltlfc.json("templates")["templates"]:
        if "Succession" not in each["name"] and not each["name"].endswith("2"):
            assert f"`{each['formula']}`" in manual
