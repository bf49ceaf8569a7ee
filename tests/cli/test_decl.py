"""The .decl format, and Declare models in the commands other than `check`."""

import pytest


@pytest.fixture
def model(tmp_path):
    def write(text):
        path = tmp_path / "model.decl"
        path.write_bytes(text.encode())
        return path

    return write


def rule_names(ltlfc, path):
    result = ltlfc.json("check", path, "--trace", "other", status=None)
    return [rule["name"] for rule in result["rules"]]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_every_kind_of_line(ltlfc, model, ending):
    lines = [
        "\ufeff# a comment",
        "// another",
        "  Activity\ta  ",
        "bind a: org:group, x",
        "org:group: A, ?",
        "x, y: float between 0.2 and 14.9",
        "",
        "existence[a]",
        "Absence2[a] |",
        "Exactly1[a] | | |",
        "Chain Response[a,b]||",
        "NotCoExistence [ a , b ] | | | # why",
        "Precedence[a, b]|A.x<=2||",
    ]
    assert rule_names(ltlfc, model(ending.join(lines))) == [
        "existence[a]",
        "Absence2[a]",
        "Exactly1[a]",
        "Chain Response[a,b]",
        "NotCoExistence [ a , b ]",
        "Precedence[a, b]|A.x<=2",
    ]


@pytest.mark.parametrize(
    "text, first, second",
    [
        ("Chain Response[Turn & Mill. - 5, it's (late)]", "Turn & Mill. - 5", "it's (late)"),
        ("Chain Response[file,, close, b]", "file, close", "b"),
        ('Chain Response["a, b", "c, d"]', "a, b", "c, d"),
        ("Chain Response[a, b, c [x]]\nactivity a, b\nactivity c [x]", "a, b", "c [x]"),
        ("Chain Response[step: one, other]", "step: one", "other"),
        ("Chain Response[pay\u00a0now, b]", "pay now", "b"),
    ],
)
def test_odd_activity_names(ltlfc, model, text, first, second):
    path = model(text)
    assert ltlfc("check", path, "--trace", f'"{first}";"{second}"').stderr == ""
    ltlfc("check", path, "--trace", f'"{first}";unheard of', status=1)


@pytest.mark.parametrize(
    "line, message",
    [
        ("Responce[a, b]", ":2:1: unknown template 'Responce'; did you mean 'Response'?"),
        ("Response2[a, b]", "takes no number"),
        ("Absence0[a]", "counts from 1"),
        ("Response[a]", "takes two activities"),
        ("Init[a, b]", "takes one activity"),
        ("Response[x, y, z]", "declare a name that has a comma"),
        ("Response[a, ]", "expected an activity"),
        ("Response[a, b", "expected the activities"),
        ("Response(a, b)", "expected a constraint such as"),
        ("Init[a] End[b]", "a line holds one constraint"),
        ("note: Response[a, b]", "unknown template"),
        ('"Response[a, b] | | |"', "as a spreadsheet saves"),
        ("Response[a, {b, c}]", "a set of activities"),
        ("Absence[a, 2]", "Alloy dialect"),
        ("Absence[a A] | A.x > 1", "Alloy dialect"),
        ("Response[a, b] | | B.x > 1", "Alloy dialect"),
        ("trace Price: integer between 1 and 2", "Alloy dialect"),
        ("!pos(a, 1, _), payload(x, 2, _)", "positional log generator"),
        ("Succession[a, b] |A.x is 1", "Succession works both ways"),
        ("Choice[a, b] | |T.x is 1", "has no target"),
        ("Response[a, b] |T.x is 1", "reads only the activating event"),
        ("Response[a, b] | | | |", "three bars at most"),
        ("Response[a, b] | | |1,0,h", "min <= max"),
        ("Response[a, b] | | |0,1,w", "the unit s, m, h or d"),
        ("Response[a, b] |x is 1", ":2:17: expected A.attribute"),
        ("Response[a, b] |A.x", "expected is, is not"),
        ("Response[a, b] |A.x > big", "expected a number"),
        ("Response[a, b] |(A.x is 1", "expected ')'"),
        ("Response[a, b] |A.x in (1, 2", "expected ',' or ')'"),
        ("Response[a, b] |A.x is 'open", "quote is not closed"),
        ("Response[a, b] |A.x is K # why", "no arithmetic or comment"),
        ("Response[a, b] | |T.x > A.x + 1", "no arithmetic or comment"),
        ("Response[a, b] | | |0,1,h", ":2:21: a time window is beyond a finite automaton"),
        ("Response[a, b] | |same x", ":2:19: a condition that relates two events is beyond"),
        ("", "has no constraints"),
    ],
)
def test_no_line_is_dropped(ltlfc, model, line, message):
    assert message in ltlfc("stats", model(f"activity a\n{line}\n"), status=2).stderr


@pytest.mark.parametrize(
    "line",
    [
        "Existence1001[a]",
        f"Init[{'a' * 1001}]",
        f"Init[a] |{'(' * 100000}",
        f"Init[a] |{'true or ' * 1001}",
        "End[a]\n" * 100001,
    ],
    ids=["cardinality", "name", "nesting", "terms", "constraints"],
)
def test_limits(ltlfc, model, line):
    assert "at most" in ltlfc("stats", model(line), status=3).stderr


def test_warnings(ltlfc, model):
    warnings = ltlfc("stats", model("/rules\nactivity login\nInit[logic]")).stderr
    assert ":1:1: warning: a comment after one slash suggests the Alloy dialect" in warnings
    assert ":3:6: warning: 'logic' is not declared; did you mean 'login'?" in warnings


@pytest.mark.parametrize(
    "line", ["Init: a", "r1: Respnse[a, b]", "r2: Response(a, b)", "Response(a, b): why"]
)
def test_a_constraint_in_the_form_of_a_domain_gets_a_warning(ltlfc, model, line):
    warnings = ltlfc("stats", model(f"size: small, large (XL)\nEnd[a]\n{line}")).stderr
    assert warnings.count("warning") == 1
    assert ":3:1: warning: this line is read as an attribute's values" in warnings


def test_conditions_are_booleans_of_a_monitor(ltlfc, cc, program, model, tmp_path):
    path = model("Response[scan, treat] |A.Age>=70 |T.org:group in (A, B)")
    ltlfc("emit", path, "--target", "monitor", "--name", "care", "-o", tmp_path)
    (tmp_path / "main.c").write_text("""
        #include "care.h"
        int main(void) {
            care_monitor m;
            care_init(&m);
            care_event scan = {.activity = CARE_ACTIVITY_SCAN, .Age_ge_70 = true};
            care_event elsewhere = {.activity = CARE_ACTIVITY_OTHER, .org_group_in_A_B = true};
            care_event treat = {.activity = CARE_ACTIVITY_TREAT, .org_group_in_A_B = true};
            return care_step(&m, scan) != CARE_VIOLATED_SO_FAR ||
                   care_step(&m, elsewhere) != CARE_VIOLATED_SO_FAR ||
                   care_step(&m, treat) != CARE_SATISFIED_SO_FAR;
        }""")
    cc(tmp_path / "main.c", tmp_path / "care.c", "-o", tmp_path / "care")
    program(tmp_path / "care")()
    refusal = ltlfc("emit", path, "--target", "trainer", "-o", tmp_path / "trainer", status=2)
    assert ":1:24: a classifier sees activities and no attributes" in refusal.stderr


def test_any_other_activity_may_occur(ltlfc, model):
    assert ltlfc.json("stats", model("Response[a, b]"), "--count", 2)["accepted"] == [2, 5]
