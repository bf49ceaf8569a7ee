"""ltlfc check on recorded signals: one run in a table, and cases that have signals."""

import json
import re

import pytest

SPEC = """double speed, limit
time t in ms
bool brake
let fast = speed > limit + 5
rule brakes: G(fast -> F[0..200ms] brake)
rule smooth: G(abs(speed - prev(speed, 100)) <= 10)
rule ends_slow: F G !fast
"""
HEADER = ["t", "speed", "limit", "brake"]
ROWS = [
    [0, 100.5, 100, 0],
    [100, 106.25, 100, 0],  # the brake comes 300 ms later
    [200, 107, 100, 0],
    [400, 108, 100, 1],
    [500, 90, 100, 0],  # a leap
]


def table(rows=ROWS, header=HEADER, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in [header, *rows])


@pytest.fixture
def run(ltlfc, tmp_path):
    def check(text, *options, spec=SPEC, status=1):
        (tmp_path / "spec.ltlf").write_text(spec)
        (tmp_path / "run.csv").write_bytes(text.encode())
        return ltlfc("check", "spec.ltlf", "run.csv", *options, status=status, cwd=tmp_path)

    return check


def failures(result):
    return [rule["failures"] for rule in json.loads(result.stdout)["constraints"]]


def test_failures_have_their_step_time_and_values(run):
    result = json.loads(run(table(), "--json").stdout)
    assert (result["traces"], result["events"], result["violated"]) == (1, 5, 1)
    brakes, smooth, ends_slow = result["constraints"]
    assert (brakes["failures"], brakes["activations"], brakes["violated"]) == (1, 3, 1)
    values = {"speed": 106.25, "limit": 100, "brake": False}
    assert brakes["first_failures"] == [{"step": 2, "line": 3, "time": 100, "values": values}]
    assert [failure["step"] for failure in smooth["first_failures"]] == [5]
    assert (ends_slow["failures"], ends_slow["satisfied"]) == (None, 1)
    assert "step 5 (line 6, t = 500 ms): speed = 90.0 (was 108.0)" in run(table()).stdout


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + table().replace("\n", "\r\n"),
        "Test drive\n\n" + table(),
        "# " + table(header=["T", "Speed", "LIMIT", "Brake"]),
        table(separator=";").replace(".", ","),
        table([[t, f"{v:e}", f"{m}.0", str(bool(b))] for t, v, m, b in ROWS], separator="\t"),
        table(
            [[f"2024-02-29T23:59:59.{t:03}Z", *rest] for t, *rest in ROWS],
            ["timestamp", *HEADER[1:]],
        ),
        table(
            [["2024-02-29", f"10:00:00.{t:03}", *rest] for t, *rest in ROWS],
            ["date", "time", *HEADER[1:]],
        ),
    ],
)
def test_other_ways_to_save_it_give_the_same(run, text):
    assert failures(run(text, "--json")) == [1, 1, None]


def test_a_run_comes_from_a_pipe_and_needs_no_clock(ltlfc):
    text = "time,valve,pump\n0.0,0,0\n0.5,1,0\n0.7,0,1\n"
    result = ltlfc.json("check", "-f", "G(valve -> F pump)", "-", input=text)
    assert (result["traces"], result["satisfied"], result["missing_activities"]) == (1, 1, [])


@pytest.mark.parametrize(
    "row, message",
    [
        ("600,fast,100,0", "speed is 'fast', which is no number"),
        ("600,90,100,2", "brake is '2', but a Boolean is"),
        ("600,90,100,", "brake has no value"),
        ("600.5,90,100,0", "t is '600.5', but a clock counts whole units"),
        ("NA,90,100,0", "t has no value"),
        ('600,"1,234",100,0', "the comma in a number like 1,234"),
    ],
)
def test_a_bad_cell_is_named(run, row, message):
    assert f"run.csv:7: {message}" in run(table() + row + "\n", status=2).stderr


def test_a_missing_column_is_named(run):
    result = run(table(header=["t", "sped", "limit", "brake"]), status=2)
    assert "run.csv:1: no column for speed; is it 'sped'?" in result.stderr
    assert "no rows" in run(table([]), status=2).stderr


def test_no_comparison_holds_of_a_missing_real(run):
    spec = "double x\nrule G(x > 0)\nrule G(x != 1)\nrule G !(x <= 0)"
    result = run("x,note\n2,a\n,b\nNaN,c\ninf,d\n", "--json", spec=spec)
    assert failures(result) == [2, 2, 0]
    assert "run.csv:3: warning: a signal has no value (2 cells in all)" in result.stderr


def test_a_clock_that_runs_backwards_stands_still(run):
    spec = "time t in s\nbool a, b\nrule G(a -> F[0..0s] b)"
    result = run("t,a,b\n5,1,0\n3,0,1\n", spec=spec, status=0)
    assert "run.csv:3: warning: the clock runs backwards" in result.stderr


DEADLINE = "time t in s\nbool a, b\nrule G(a -> F[0..60s] b)"


@pytest.mark.parametrize("case", [[], ["case"]])
@pytest.mark.parametrize(
    "header, first, last, form, message",
    [
        ("date,hour", "2024-01-01,10", "2024-01-01,17", None, "hour has no time of day"),
        ("date,at", "2024-01-01,10:00", "2024-01-01,17:00", None, "'at' is not part of the time"),
        ("time", "10:00:00", "10:00:01", "%T", "has no date"),
        ("time", "2024-01-01 10:00 IST", "2024-01-01 10:00 UTC", "%F %R %Z", "counts as UTC"),
        ("date,time", "01/02/2024,10:00", "05/02/2024,10:00", "%R", "with the date '01/02/2024'"),
    ],
)
def test_a_clock_rests_on_no_part_of_a_time_silently(run, case, header, first, last, form, message):
    text = table([[*case, first, 1, 0], [*case, last, 0, 1]], [*case, header, "a", "b"])
    options = ["--time-format", form] if form else []
    assert run(text, *options, spec=DEADLINE, status=None).stderr.count(message) == 1


def test_dates_beside_the_clocks_own_column_get_no_warning(run):
    text = "case,t,date,at,a,b\n1,0,2024-01-01,10:00,1,1\n"
    assert run(text, spec=DEADLINE, status=0).stderr == ""


def test_a_column_of_a_like_name_is_not_taken_silently(run):
    text = "timestamp,T,a,b\n0,20,1,0\n500,21,0,1\n"
    assert "is read from 'timestamp'" in run(text, spec=f"double T {DEADLINE} rule G(T > 0)").stderr
    assert "is read from 'T'" in run(text, spec=DEADLINE, status=0).stderr
    rivals = run("Speed,SPEED\n1,200\n", spec="double speed rule G(speed < 9)", status=2)
    assert "speed may be the column 'Speed' or 'SPEED'" in rivals.stderr


@pytest.mark.parametrize("other", ["note", "case"])
def test_a_point_between_semicolons_may_group_thousands(run, other):
    result = run(f"{other};n\na;2.000\na;3.000\n", spec="int n rule G(n > 500)")
    assert result.stderr.count("if it groups thousands") == 1


def test_an_empty_row_that_could_be_a_step_gets_a_warning(run):
    spec = "double x rule G(x < 5)"
    assert ":3: warning: an empty row" in run('x\n1\n""\n2\n', spec=spec, status=0).stderr
    assert run("x,note\n1,a\n\n2,b\n", spec=spec, status=0).stderr == ""


def test_the_monitor_program_finds_the_same_failures(ltlfc, built, root):
    spec, drive = root / "examples/brakes/brakes.ltlf", root / "examples/brakes/drive.csv"
    text = drive.read_text() + "750,NaN,100,0\n800,120,100,0\n900,121,100,0\n"
    printed = built(spec, "--target", "monitor")(input=text, status=1).stdout
    rules = ltlfc.json("check", spec, "-", input=text, status=1)["constraints"]
    assert [rule["failures"] for rule in rules] == [3, 2]
    for rule in rules:
        steps = re.findall(rf"rule {rule['name']} failed at step (\d+)", printed)
        assert [failure["step"] for failure in rule["first_failures"]] == [*map(int, steps)]


def test_an_open_run_has_failed_only_where_its_deadline_has_passed(run):
    assert failures(run(table(ROWS[:3]), "--json")) == [2, 0, None]
    assert failures(run(table(ROWS[:3]), "--json", "--open", status=0)) == [0, 0, None]
    assert failures(run(table(ROWS[:4]), "--json", "--open")) == [1, 0, None]


def test_cases_are_runs_of_their_own(run):
    rows = [[case, *row] for row in ROWS for case in ("x", "y") if case == "x" or row[0] != 100]
    checked = run(table(rows, ["case", *HEADER]), "--json", "--cases")
    assert failures(checked) == [1, 2, None] and "warning" not in checked.stderr
    result = json.loads(checked.stdout)
    assert result["constraints"][0]["first_failures"][0]["case"] == "x"
    late = result["cases"][0]["violations"][0]
    assert (late["event"], late["activation"]["event"]) == (4, 2)


def test_an_event_log_gives_the_clock_its_times(run):
    spec = "time t in s\nbool order, ship\nrule G(order -> F[0..60s] ship)"
    log = "case,activity,timestamp\n" + "".join(
        f"{case},order,2024-01-01 10:00:00\n{case},ship,2024-01-01 10:{end}\n"
        for case, end in (("a", "01:00"), ("b", "01:01"))
    )
    assert failures(run(log, "--json", spec=spec)) == [1]


@pytest.mark.parametrize("case", ["", "1,"])
def test_a_window_with_no_small_automaton_is_checked(run, case):
    rows = [f"{case}{int(step in (0, 60))},{int(step == 30)}\n" for step in range(200)]
    text = ("case," if case else "") + "a,b\n" + "".join(rows)
    assert failures(run(text, "--json", spec="G(a -> F[20..50] b)")) == [1]


def test_the_tables_of_a_run_name_the_step_that_lost_it(run, tmp_path):
    [case] = json.loads(run(table(), "--json", "--cases", "--csv", "out.csv").stdout)["cases"]
    assert [violation["event"] for violation in case["violations"]] == [4, 5]
    assert "violated at 4,violated at 5,satisfied" in (tmp_path / "out.csv").read_text()


def test_the_page_stays_small_and_keeps_a_single_spike(run, tmp_path):
    spec = 'double "<b>"\nrule "<i>": G("<b>" < 50)'
    rows = "".join(f"{99 if step == 77_777 else step % 7}\n" for step in range(100_000))
    for _ in range(2):
        run("<b>\n" + rows, "--html", "run.html", spec=spec)
    page = (tmp_path / "run.html").read_text()
    assert len(page) < 100_000 and "<i>" not in page and "&#60;b&#62; = 99.0" in page
    whole = page[page.index("<svg") : page.index("</svg>")]
    assert ">99</text>" in whole
    [mark] = re.findall(r'class="failed" d="M(\d+) [^M]*"', whole)
    assert (int(mark) - 84) / 960 == pytest.approx(0.778, abs=0.003)
