"""What `check` says of a violation: the event that activated it, and how late the answer was."""

import json

import pytest


def timed(events):
    """'a0 b5' is an a at second 0 and a b at second 5."""
    rows = "".join(f"1,{word[0]},2024-06-01 12:00:{int(word[1:]):02}\n" for word in events.split())
    return "case,activity,time\n" + rows


def story(case):
    (violation,) = case["violations"]
    numbers = [violation[key] and violation[key]["event"] for key in ("activation", "answer")]
    return violation["event"], *numbers, violation["late_seconds"]


@pytest.mark.parametrize(
    "model, events, expected",
    [
        ("Response[a, b]", "a0 b1 a2 a3", (None, 3, None, None)),
        ("Alternate Response[a, b]", "a0 b1 a2 c3 a4", (5, 3, None, None)),
        ("Not Response[a, b]", "b0 a1 a2 b3", (4, 2, None, None)),
        ("Not Precedence[a, b]", "b0 a1 a2 b3", (4, 4, None, None)),
        ("Co-Existence[a, b]", "c0 b1", (None, 2, None, None)),
        ("Absence[a]", "c0 a1", (2, None, None, None)),
        ("Response[a, b] | | |0,5,s", "a0 b4 a10 c17 b22 b30", (4, 3, 5, 7)),
        ("Response[a, b] | | |3,5,s", "a0 b1", (None, 1, 2, -2)),
        ("Response[a, b] | | |0,5,s", "a0 c9", (2, 1, None, None)),
        ("Precedence[a, b] | | |0,5,s", "a0 a3 b10", (3, 3, 2, 2)),
        ("Existence[b] | |0,5,s", "a0 b9", (2, None, 2, 4)),
        ("Succession[a, b] | | |1,5,s", "a0 b3 b9", (3, 3, 1, 4)),
        ("Succession[a, b] | | |1,5,s", "a0 a8 b9", (2, 1, 3, 4)),
        ("Co-Existence[a, b] | | |0,5,s", "b0 a3 a9", (None, 3, 1, 4)),
    ],
)
def test_a_model(cases, model, events, expected):
    assert story(cases(model, timed(events))["1"]) == expected


def test_a_window_on_both_directions_can_hold(check):
    check("Succession[a, b] | | |1,5,s\nNot Succession[a, b] | | |0,1,s", timed("a0 b3"), status=0)


@pytest.mark.parametrize(
    "formula, events, expected",
    [
        ("G(a -> F b)", "a0 b1 a2 a3", (None, 3)),
        ("G(a -> X X b)", "a0 a1 b2 c3", (4, 2)),
        ("G(a | c -> Y b)", "b0 a1 b2 c3 a4", (5, 5)),
        ("Precedence[a, b]", "c0 b1 b2", (2, 2)),
        ("F z", "a0", (None, None)),
    ],
)
def test_a_formula(cases, formula, events, expected):
    result = cases(formula, timed(events), "--exclusive", spec="spec.ltlf")
    assert story(result["1"])[:2] == expected


def test_the_terminal_and_the_page_tell_it_too(check, tmp_path):
    result = check("Response[a, b] | | |0,5,s", timed("a0 b59"), "--html", "out.html", status=1)
    assert "activated by event 1 (a, line 2); event 2 (b, line 3) is 54 s late" in result.stdout
    page = (tmp_path / "out.html").read_text()
    data = json.loads(page.split('id="data">')[1].split("</script>")[0])
    times = ["2024-06-01 12:00:00", "2024-06-01 12:00:59"]
    assert data["details"] == [[times, [[1, 2, "54 s late"]]]]
    assert "max-height" not in page


def test_many_rules_over_many_activities_take_little_memory(check):
    model = "".join(f"Response[t{i}, t{i + 1}]\n" for i in range(10000))
    log = "case,activity\n1,t7\n1,t8\n"
    result = json.loads(check(model, log, "--json", "--max-memory", 16, status=1).stdout)
    assert [rule["line"] for rule in result["constraints"] if rule["violated"]] == [9]
