"""Monitors with signals, windows and a clock: the program, the package, Declare and the example."""

import json
import os
import random
import sys

import pytest

SPEC = """
time t in ms
double speed
int gear
bool brake
oneof mode { road, track }
let fast = speed > 120 & road
rule brakes: G(fast -> F[0..200ms] brake)
rule gears: G(gear in { 0..6 })
"""
HEADER = "t,speed,gear,brake,mode"
ROWS = ["0,130,1,0,road", "100,125.5,2,0,road", "350,90,9,1,road", "400,130,3,0,road"]
PRINTED = [
    "1: violated so far (brakes)",
    "3: rule brakes failed at step 1 (0 ms)",
    "3: rule brakes failed at step 2 (100 ms)",
    "3: rule gears failed at step 3 (350 ms)",
    "3: violated (brakes; gears)",
    "end: rule brakes failed at step 4 (400 ms)",
    "end: rejected",
]


@pytest.fixture
def watch(built):
    return built("-f", SPEC, "--target", "monitor", "--capacity", "4")


def lines(*rows):
    return "".join(f"{row}\n" for row in rows)


def as_json(row):
    t, speed, gear, brake, mode = row.split(",")
    event = {"t": int(t), "speed": float(speed), "gear": int(gear), "brake": brake == "1"}
    return json.dumps({**event, "mode": mode, "extra": {"a": ["}", 1]}})


def as_names(row):
    return ", ".join(f"{k} = {v}" for k, v in zip(HEADER.split(","), row.split(","), strict=True))


@pytest.mark.parametrize(
    "text",
    [
        lines(HEADER, *ROWS),
        "\ufeff" + lines(HEADER.upper(), ",,,,", *ROWS, "").replace("\n", "\r\n"),
        lines(HEADER, *ROWS).replace(",", ";").replace(".", ","),
        lines(f"note,{HEADER}", *(f'"a, ""b""",{row}' for row in ROWS)),
        lines("Test drive;;;;", "", HEADER, *ROWS),
        lines("Test drive, Monday", "# 10 Hz", HEADER, *ROWS),
        lines(*map(as_json, ROWS)),
        lines(*map(as_names, ROWS)),
    ],
)
def test_every_format_gives_every_failure(watch, text):
    assert watch(input=text, status=1).stdout.splitlines() == PRINTED


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lines("", "t,speed,brake,mode"), "no column 'gear'"),
        (lines("", *ROWS), "no column"),
        (lines("", *ROWS * 9, HEADER), "no column"),
        (lines("", f"{HEADER},speed"), "two columns stand for 'speed'"),
        (lines(HEADER, "0,fast,1,0,road"), "'speed' is a number, and cannot be 'fast'"),
        (lines(HEADER, "0,1,1.5,0,road"), "'gear' is a whole number"),
        (lines(HEADER, "noon,1,1,0,road"), "whole number of ms or a date"),
        (lines(HEADER, "0,1,1,,road"), "'brake' has no value"),
        (lines(HEADER, "0,1,1,0,Road"), "did you mean 'road'"),
        (lines(HEADER, "0,1,1,0"), "has 4 cells"),
        (lines(HEADER, '0,"1,234",1,0,road'), "thousands"),
        (lines(HEADER, '0,"1,1,0,road'), "quotes"),
        (lines(as_json(ROWS[0]), '{"t": 1, "gear": 1'), "no JSON object"),
        (lines(as_json(ROWS[0]), '{"t": 1, "speed": 1, "mode": "road"}'), "gives 'gear' no value"),
    ],
)
def test_a_bad_line_gets_its_number_and_cause(watch, text, cause):
    last = watch(input=text, status=2).stderr.splitlines()[-1]
    assert "<stdin>:2: " in last
    assert cause in last


def test_a_missing_real_and_a_clock_that_runs_backwards_get_warnings(watch):
    result = watch(input=lines(HEADER, "500,130,1,0,road", "100,,1,0,road", "700,1,1,1,road"))
    assert "<stdin>:3: warning: 'speed' has no value" in result.stderr
    assert "<stdin>:3: warning: 't' runs backwards" in result.stderr


def test_a_point_that_may_mark_thousands_is_not_read_silently(watch):
    header, point, comma = HEADER.replace(",", ";"), "0;1.234;1;0;road", "0;70,5;1;0;road"
    assert "<stdin>:2: warning: the point in '1.234'" in watch(input=lines(header, point)).stderr
    for rows in (point, comma), (comma, point):
        last = watch(input=lines(header, *rows), status=2).stderr.splitlines()[-1]
        assert "<stdin>:3: " in last and "thousands" in last
    assert watch(input=lines(HEADER, point.replace(";", ","))).stderr == ""


def test_a_monitor_for_each_key_up_to_a_limit(watch):
    text = lines(f"car,{HEADER}", "A,0,130,1,0,road", "B,50,1,1,1,road", "A,300,1,1,1,road")
    printed = watch("--key", "car", input=text, status=1).stdout.splitlines()
    assert "A: 2: rule brakes failed at step 1 (0 ms)" in printed
    assert printed[-2:] == ["A: end: rejected", "B: end: accepted"]
    assert "--max-keys" in watch("--key=car", "--max-keys", 1, input=text, status=3).stderr
    assert "no column 'bus'" in watch("--key", "bus", input=text, status=2).stderr


def test_a_full_queue_keeps_the_verdict_and_reports_lost_counts(watch):
    requests = [f"{n * n},130,1,0,road" for n in range(14)]
    assert watch(input=lines(HEADER, *requests, "200,1,1,1,road")).stderr == ""
    assert "--capacity" in watch(input=lines(HEADER, *requests, "201,1,1,1,road"), status=1).stderr


def test_a_table_of_booleans_is_told_from_a_line_of_names(built):
    watch = built("-f", "G(a -> F[0..20] b)", "--target", "monitor")
    assert watch(input="a,b\n1,0\n", status=1).stdout.splitlines()[1:] == [
        "end: rule rule_1 failed at step 1",
        "end: rejected",
    ]
    assert watch(input="a,b\nb\n").stdout == "1: satisfied so far\n"


def test_declare_windows_agree_with_check(ltlfc, built, tmp_path):
    unary = ["Existence", "Existence2", "Absence", "Exactly", "Init", "End"]
    binary = [
        f"{kind}{name}"
        for name in ["Response", "Precedence", "Succession"]
        for kind in ["", "Alternate ", "Chain ", "Not ", "Not Chain "]
    ] + ["Responded Existence", "Not Responded Existence", "Co-Existence"]
    rules = [f"{name}[a] | |1,4,s" for name in unary] + ["Choice[a, b] | |0,2,s"]
    rules += [f"{name}[a, b] | | |{least},4,s" for least in (0, 2) for name in binary]
    (tmp_path / "model.decl").write_text(lines(*rules))
    draw, rows = random.Random(1), ["case,activity,timestamp"]
    for case in range(150):
        second = 0
        for _ in range(draw.randint(1, 6)):
            second += draw.choice([0, 1, 2, 3, 5])
            rows.append(f"c{case},{draw.choice('aabbc')},2024-02-29T10:00:{second:02}Z")
    (tmp_path / "log.csv").write_text(lines(*rows))
    checked = ltlfc.json("check", "model.decl", "log.csv", "--cases", cwd=tmp_path, status=1)
    watch = built(tmp_path / "model.decl", "--target", "monitor")
    broken = {f"c{case}": {} for case in range(150)}
    for line in watch("--key", "case", "--rules", input=lines(*rows), status=1).stdout.splitlines():
        case, _, rule, *verdict = line.split(": ")
        if verdict:
            broken[case][rule.removeprefix("rule ")] = verdict[0].startswith("violated")
    for case in checked["cases"]:
        ours = {rule for rule, is_broken in broken[case["name"]].items() if is_broken}
        assert ours == {rules[violation["constraint"]] for violation in case["violations"]}


def test_the_python_monitor(ltlfc, program, tmp_path):
    build = ["build", "-f", SPEC, "--target", "python", "-o", tmp_path / "car"]
    built = ltlfc(*build, env={"CFLAGS": "-O0"})  # Python cannot load a sanitised library
    assert "no layer" in built.stderr
    script = """if True:
        import car
        m = car.Monitor()
        print(m.step("road", t=0, speed=130, gear=1).name, m.finish(), m.failures("brakes"))
        print(m.failures("brakes", at_end=True), m.advance(200).name, m.advance(201).name)
        print(m.last_failure("brakes"), m.last_failure(1), m.overflowed, hasattr(car, "Layer"))
        m.reset("brakes")
        print(m.run([{"mode": "road", "t": 300, "speed": None, "gear": 2}]).name)
        for event in [{"t": 1, "speed": 1}, {"t": 1, "speed": 1, "gear": 2**31}]:
            try:
                m.step(event, mode="road")
            except ValueError as error:
                print(error)
    """
    assert program(sys.executable)("-c", script, cwd=tmp_path).stdout.splitlines() == [
        "VIOLATED_SO_FAR False 0",
        "1 VIOLATED_SO_FAR VIOLATED",
        "Moment(step=1, time=0) None False False",
        "SATISFIED_SO_FAR",
        "the event gives no value to gear",
        "gear is a whole number of 32 bits, and cannot be 2147483648",
    ]


def test_the_pump_example(ltlfc, program, root, tmp_path):
    make = program("make", "-s", "-C", root / "examples/pump")
    settings = [f"LTLFC={ltlfc.path.resolve()}", f"BUILD={tmp_path}"]
    assert make(*settings, "run", "cortex-m", env={"MAKEFLAGS": ""}).stdout.splitlines()[:3] == [
        "450 ms: no_spikes failed for the reading at 450 ms",
        "1310 ms: relieves failed for the reading at 1100 ms",
        "1310 ms: pump stopped",
    ]
    needed = program("arm-none-eabi-nm")("-u", tmp_path / "cortex-m4.o").stdout.split()[1::2]
    assert needed == ["board_log_failure", "board_stop_pump"]


@pytest.mark.parametrize(
    "spec",
    [
        f"{SPEC}rule G(brake -> F[0..9ms] G[2..30] O[5..9ms] fast) "
        "rule G(fast -> O[2..40] F brake)",
        "rule G(q & !r & F r -> (p -> F[3..10] s) U r) rule G(p -> s U[2..30] r) "
        "rule G(p -> F q) rule G(p -> X[40] s) rule G(F[0..20] r -> !p U r)",
    ],
)
def test_bench_interprets_the_same_plan(ltlfc, spec):
    quickly = {"CFLAGS": os.environ.get("CFLAGS", "") + " -O0"}
    monitor = ltlfc.json("bench", "-f", spec, "--no-layer", env=quickly)["monitor"]
    assert (monitor["agree"], monitor["interpreter"]) == (True, "the interpreted plan")
