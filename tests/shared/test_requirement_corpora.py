"""FRET's requirements, the Timescales patterns and the LTLZinc tasks, each as it is written."""

import array
import ast
import csv
import itertools
import json
import random
import re
import zipfile

import pytest
from direct import holds, truths


def verdicts(ltlfc, folder, spec, traces):
    """Whether `check` accepts each trace, all from one table."""
    names = list(traces[0][0])
    with (folder / "runs.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["case", *names])
        for case, trace in enumerate(traces):
            table.writerows([case, *(step[name] + 0 for name in names)] for step in trace)
    (folder / "spec").write_text(spec)
    result = ltlfc("check", folder / "spec", folder / "runs.csv", "--cases", "--json", status=None)
    assert result.returncode < 2, result.stderr
    cases = json.loads(result.stdout)["cases"]
    accepted = {int(case["name"]): not case["violations"] for case in cases}
    return [accepted[case] for case in range(len(traces))]


def assert_run_agrees(ltlfc, spec, formula, trace):
    """With no column for the case, no rule is judged by an automaton."""
    rows = [trace[0], *([value + 0 for value in step.values()] for step in trace)]
    table = "".join(",".join(map(str, row)) + "\n" for row in rows)
    result = ltlfc.json("check", "-f", spec, "-", input=table, status=None)
    [rule] = result["constraints"]
    assert (result["events"], rule["satisfied"]) == (len(trace), holds(formula, trace)), formula
    if rule["failures"] is not None:
        assert formula[0] == "G", formula
        assert rule["failures"] == truths(formula[1:], trace).count(False), formula


def as_text(trace):
    return ";".join(",".join(f"{name}={value + 0}" for name, value in s.items()) for s in trace)


def random_trace(rng, choices, length):
    """Each variable changes at a rate of its own, so that long stretches are common."""
    rates = {name: rng.choice([0, 0.002, 0.03, 0.3, 1]) for name in choices}
    trace = [{name: rng.choice(values) for name, values in choices.items()}]
    while len(trace) < length:
        changed = {n: rng.choice(choices[n]) for n in choices if rng.random() < rates[n]}
        trace.append(trace[-1] | changed)
    return trace


def test_fret(ltlfc, shared, tmp_path):
    with (shared / "data/requirements/fret.tsv").open(newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) == 173
    rng, outcomes = random.Random(1), []
    for row in rows:
        formula, spec = row["formula"], f"{row['declarations']} rule {row['formula']}"
        written = [float(number) for number in re.findall(r"\b\d+\.\d+", formula)]
        numbers = [0.0, 1.0, *written, *(number + 1 for number in written)]
        choices = {}
        for kind, names in re.findall(r"(bool|double) (\w+(?:, \w+)*)", row["declarations"]):
            choices |= dict.fromkeys(
                names.split(", "), [False, True] if kind == "bool" else numbers
            )
        traces = [random_trace(rng, choices, length) for length in [1, 2, 3, 5, 8, 20, 110] * 2]
        expected = [holds(formula, trace) for trace in traces]
        assert verdicts(ltlfc, tmp_path, spec, traces) == expected, row["id"]
        for trace in traces[:7:2]:
            assert_run_agrees(ltlfc, spec, formula, trace)
        by_automaton = ltlfc.json("check", "-f", spec, "--trace", as_text(traces[4]), status=None)
        assert by_automaton["accepted"] == expected[4], row["id"]
        explained = ltlfc.json("explain", "-f", spec)
        assert explained["satisfiable"] is True, row["id"]
        ltlfc("check", "-f", spec, "--trace", explained["shortest_accepted"])
        outcomes += expected
    assert 0.2 < sum(outcomes) / len(outcomes) < 0.8


PAST = [
    *(f"O[0..B] q -> {p} S q" for p in ("!p", "p")),
    *(f"r -> H[0..B] {p}" for p in ("!p", "p")),
    *(f"r & !q & O q -> {p} S[A..B] q" for p in ("!p", "p")),
    "r & !q & O q -> O[0..B](p | q) S q",
    "O[0..B] p",
    "r & !q & O q -> ((s -> O[A..B] p) & !(!s S[B..] p)) S q",
    "(s -> O[A..B] p) & !(!s S[B..] p)",
]
FUTURE = [
    *(f"q -> G[0..B] {p}" for p in ("!p", "p")),
    *(f"F[0..B] r -> {p} U r" for p in ("!p", "p")),
    *(f"q & !r & F r -> {p} U[A..B] r" for p in ("!p", "p")),
    "q & !r & F r -> F[0..B](p | r) U r",
    "F[0..B] p",
    "q & !r & F r -> (p -> F[A..B] s) U r",
    "p -> F[A..B] s",
]


@pytest.mark.parametrize("scale", [1, 10, 100])
def test_timescales(ltlfc, tmp_path, scale):
    """The traces are short ones, stretched with the bounds and then shaken."""
    rng, outcomes = random.Random(scale), []
    for pattern in PAST + FUTURE:
        formula = f"G({pattern.replace('A', str(3 * scale)).replace('B', str(10 * scale))})"
        choices = {name: [False, True] for name in sorted(set(re.findall("[pqrs]", formula)))}
        traces = []
        for _ in range(200 // scale + 4):
            short = random_trace(rng, choices, rng.randrange(1, 16))
            traces.append([step for step in short for _ in range(scale + rng.randrange(2))])
        expected = [holds(formula, trace) for trace in traces]
        spec = f"bool {', '.join(choices)} rule {formula}"
        assert verdicts(ltlfc, tmp_path, spec, traces) == expected, formula
        for trace in traces[:4]:
            assert_run_agrees(ltlfc, spec, formula, trace)
        if scale < 100:
            result = ltlfc.json("check", "-f", formula, "--trace", as_text(traces[0]), status=None)
            assert result["accepted"] == expected[0], formula
        outcomes += expected
    assert 0.2 < sum(outcomes) / len(outcomes) < 0.9


FASHION = "oneof y, z { 0..9 } oneof v, w, x { 5..9 } like y let p = y < z let q = v = w & w = x"
DISTINCT = "let p = x != y & y != z & x != z let q = x < y + z rule F p & (q U X p)"
LTLZINC = {
    1: f"{FASHION} rule G(p <-> X X q)",
    2: f"{FASHION} rule G(p & X p & X X p -> X X X q)",
    3: f"oneof x, y, z {{ 0..9 }} {DISTINCT}",
    4: f"oneof x {{ 1..10 }} oneof y, z {{ 1..10 }} {DISTINCT}",
    5: "oneof w, x, y, z { 0..9 } let p = w + x = y + z rule G(p <-> WX !p)",
    6: "oneof x, y, z { 0..9 } rule G(x + y = z <-> X(x + y = 2 * z))",
}


def load(archive, name):
    """A flat list from one of the archive's NumPy files."""
    content = archive.read(f"{name}.npy")
    start = 10 + int.from_bytes(content[8:10], "little")
    kind = ast.literal_eval(content[10:start].decode())["descr"]
    if kind == "<U1":
        return list(content[start:].decode("utf-32-le"))
    return array.array({"|u1": "B", "<i4": "i"}[kind], content[start:]).tolist()


@pytest.mark.parametrize("task", LTLZINC)
def test_ltlzinc(ltlfc, shared, tmp_path, task):
    spec = LTLZINC[task]
    ltlfc("show", "-f", spec, "-o", tmp_path / "task.json")
    with zipfile.ZipFile(shared / "data/ltlzinc/symbols.npz") as archive:
        sets = [
            name[:-11] for name in archive.namelist() if re.match(f"task{task}_.*_values", name)
        ]
        assert len(sets) >= 5
        for name in sets:
            streams = load(archive, f"{name}_streams")
            values = [value + (task == 4) for value in load(archive, f"{name}_values")]
            rows = zip(*[iter(values)] * len(streams), strict=True)
            steps = [dict(zip(streams, row, strict=True)) for row in rows]
            traces = [steps[a:b] for a, b in itertools.pairwise(load(archive, f"{name}_offsets"))]
            labels = [bool(label) for label in load(archive, f"{name}_accepted")]
            assert verdicts(ltlfc, tmp_path, spec, traces) == labels, name
            automaton = (tmp_path / "task.json").read_text()
            assert verdicts(ltlfc, tmp_path, automaton, traces) == labels, name
