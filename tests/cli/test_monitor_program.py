"""`ltlfc build --target monitor`, and `ltlfc bench`."""

import subprocess

import pytest

SPEC = """
bool open, "on hold"
oneof x, y { zero, one }
oneof mode { idle, busy }
rule closes: G(open -> F !open)
rule calm: G(busy -> x = zero)
rule stays: G("on hold" -> G open)
"""
REST = "x = zero, y = one, idle"


@pytest.fixture
def watch(built):
    return built("-f", SPEC, "--target", "monitor")


@pytest.fixture
def ticket(built, root):
    return built(root / "examples/stream/ticket.decl", "--target", "monitor")


def test_reports_changes_and_blames_rules(watch):
    events = f"{REST}\n{REST}\nopen, {REST}\n{REST}\nmode = busy, x=one, y=one\n{REST}\n"
    assert watch(input=events, status=1).stdout.splitlines() == [
        "1: satisfied so far",
        "3: violated so far (closes)",
        "4: satisfied so far",
        "5: violated (calm)",
    ]
    assert "5: rule calm: violated\n" in watch("--rules", input=events, status=1).stdout


def test_a_conflict_shows_at_the_earliest_step(watch):
    result = watch(input=f'open, "on hold", {REST}', status=1)
    assert result.stdout == "1: violated (the rules conflict)\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\n \n\n"])
def test_lines_as_people_save_them(watch, ending):
    events = "\ufeff" + ending.join([f"\topen = TRUE ,{REST} ", f"open = 0, -, {REST}"])
    assert watch(input=events).stdout == "1: violated so far (closes)\n2: satisfied so far\n"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"opne, {REST}", "unknown name 'opne'"),
        (f"Open, {REST}", "did you mean 'open'"),
        ("zero, idle", "a value of several variables"),
        ("x = zero, idle", "gives 'y' no value"),
        (f"busy, {REST}", "gives it two"),
        ("x = two", "'two' is no value of 'x'"),
        ("x", "needs a value"),
        ("open;open", "each event has its own line"),
        ('"open', "never closed"),
        ("open,", "a name is missing"),
        ("o\0p", "not UTF-8"),
    ],
)
def test_a_bad_line_is_named(watch, line, cause):
    result = watch(input=f"{REST}\n\n{line}\n", status=2)
    assert result.stdout == "1: satisfied so far\n"
    assert "<stdin>:3: " in result.stderr
    assert cause in result.stderr


def test_no_events_too_long_a_line_and_usage(watch):
    assert "no events" in watch(input="", status=1).stderr
    assert "at most" in watch(input="a" * (2**20 + 1), status=3).stderr
    assert "Example" in watch("--help").stdout
    assert "usage" in watch("events.txt", status=2).stderr


def test_a_verdict_comes_before_the_input_ends(watch):
    pipe = subprocess.PIPE
    with subprocess.Popen(watch.command, stdin=pipe, stdout=pipe, bufsize=0) as process:
        process.stdin.write(f"{REST}\n".encode())
        assert process.stdout.readline() == b"1: satisfied so far\n"
    assert process.returncode == 0


def test_the_stream_example(ticket, root):
    events = (root / "examples/stream/events.txt").read_text()
    assert ticket(input=events, status=1).stdout.splitlines() == [
        "1: violated so far (End[Close])",
        "6: satisfied so far",
        "7: violated (the rules conflict)",
    ]


def test_an_activity_outside_the_model_counts_as_any_other(ticket):
    result = ticket(input="Open\nAssign\nResolve\nClose\nSurvey\nThank\n", status=1)
    assert result.stdout.endswith("4: satisfied so far\n5: violated so far (End[Close])\n")
    assert "no activity 'Survey'" in result.stderr
    assert "2 events" in result.stderr


@pytest.mark.parametrize("line", ["-", "Other", "other"])
def test_other_spellings_of_any_other_activity(ticket, line):
    result = ticket(input=f"Open\nAssign\nResolve\nClose\n{line}\n", status=1)
    assert result.stdout.endswith("5: violated so far (End[Close])\n")


@pytest.mark.parametrize("line", ["Pay, then leave", "Open, age >= 70"])
def test_a_name_that_needs_quotes_is_not_taken_for_another_activity(ticket, line):
    assert "in quotes" in ticket(input=line, status=2).stderr


def test_bench_times_all_three_and_checks_that_they_agree(ltlfc):
    result = ltlfc.json("bench", "-f", "G(a -> F b)", "--exclusive")
    assert result["states"] == 2
    for part in (result["monitor"], result["layer"]):
        assert part["agree"]
        assert part["ratio"] == pytest.approx(part["interpreted_ns"] / part["generated_ns"])
        assert part["code_bytes"] > 100
        assert part["compile_seconds"] > 0
    assert result["monitor"]["evaluator_ns"] > 0


def test_bench_without_a_product_has_no_layer(ltlfc):
    rules = "\n".join(f"rule G(p{i} -> F q{i})" for i in range(20))
    result = ltlfc("bench", "-f", rules)
    assert "no layer is timed" in result.stderr
    assert "NAME_run (slices) against a loop over the rules' tables" in result.stdout
    assert "evaluator" in result.stdout


def test_bench_notices_a_miscompiled_monitor(ltlfc, tmp_path):
    """The interpreter is compiled already, so the flag breaks only the generated code."""
    (tmp_path / "broken.h").write_text("#include <stdbool.h>\n#undef true\n#define true 0\n")
    env = {"CC": f"cc -include {tmp_path / 'broken.h'}"}
    result = ltlfc("bench", "-f", "G(a -> F b)", "--no-layer", env=env, status=4)
    assert "monitor disagree" in result.stderr
