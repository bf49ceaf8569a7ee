"""The layer's kernels and their C launcher, against the CPU's layer."""

import functools
import json
import re
from typing import NamedTuple

import gpu
import pytest


class Case(NamedTuple):
    spec: str
    widths: str  # each variable's columns
    options: tuple = ()
    givens: int = 0  # a bit for each variable
    effort: tuple = (7, 5, 1)  # the arguments of compare_layer
    trials: int = 36


def responses(count, values=0):
    names = [f"s{i}" for i in range(max(2 * count, values))]
    rules = " & ".join(f"G(s{2 * i} -> F s{2 * i + 1})" for i in range(count))
    return Case(f"oneof x {{ {', '.join(names)} }}\nrule r: {rules}", str(len(names)))


MIXED = """
oneof light { red, amber, green }
given bool door
bool alarm, idle
rule cycle: G(red -> X[!] !green | last) & G(door & amber -> F alarm) & (!alarm U green)
"""
DISTANT = "oneof x { a, b, c }\nrule r: G(a -> X[12] !b)"
CASES = {
    "unrolled": Case("bool a, b\nrule r: G(a -> F b) & G !(a & b)", "1, 1"),
    "levels": Case(MIXED, "3, 1, 1, 1", ("--style", "table"), givens=2),
    "registers": responses(4),
    "crowded": Case("oneof x { a, b, c }\nrule r: G(a -> X[5] b)", "3", ("--style", "table")),
    "unrolled levels": Case(MIXED, "3, 1, 1, 1", ("--style", "unrolled"), givens=2),
    "product": Case(MIXED, "3, 1, 1, 1", ("--semantics", "product"), trials=3),
    "godel": Case("bool a, b\nrule r: a U b", "1, 1", ("--semantics", "godel"), trials=3),
    "stay past shared memory": responses(8)._replace(effort=(3, 3, 7), trials=6),
    "past shared memory": Case(DISTANT, "3", effort=(2, 15, 7), trials=6),
    "many values": responses(1, 1030)._replace(effort=(2, 2, 16), trials=2),
}
QUICK = ("unrolled", "levels")


def cases(*names):
    return [pytest.param(it, marks=() if it in QUICK else gpu.thorough) for it in names or CASES]


@pytest.fixture(scope="module")
def emitted(ltlfc, tmp_path_factory):
    @functools.cache
    def emit(name):
        case, folder = CASES[name], tmp_path_factory.mktemp("layer")
        arguments = ("--target", "layer", "--cuda", "--name", "tested", *case.options)
        ltlfc("emit", "-", *arguments, "-o", folder, input=case.spec)
        return folder

    return emit


@pytest.fixture(scope="module")
def comparer(emitted, program):
    @functools.cache
    def build(name):
        case, folder = CASES[name], emitted(name)
        flags = [f"-I{folder}", f"-I{gpu.ROOT}/runtime", f"-I{gpu.runtime_headers()}", "-c"]
        flags += [f"-DTESTED_WIDTHS={case.widths}", f"-DTESTED_GIVENS={case.givens}"]
        sources = folder / "tested.c", gpu.ROOT / "tests/cuda/compare_layer.c"
        gpu.run("cc", "-DLTLFC_SCALAR", *flags, *sources, cwd=folder)
        objects = folder / "tested.o", folder / "compare_layer.o"
        gpu.link(folder / "compare", folder / "tested_cuda.cu", *objects)
        return program(folder / "compare")

    return build


def compare(comparer, *arguments, order=0):
    return json.loads(comparer(*arguments, env=gpu.environment(order=order)).stdout)


def plan_of(folder):
    source = (folder / "tested_cuda.cu").read_text()
    return {name: int(n) for name, n in re.findall(r"constexpr int (\w+) = (\d+);", source)}


@pytest.mark.parametrize("name", cases())
def test_answers_and_gradients_are_the_cpus_in_any_order_of_threads(comparer, name):
    first, second = (compare(comparer(name), *CASES[name].effort, order=it) for it in (1, 2))
    assert first["trials"] >= CASES[name].trials
    assert first == second


@gpu.thorough
@pytest.mark.parametrize("name", ["unrolled", "levels"])
def test_more_sequences_than_a_warp_and_their_samples(comparer, name):
    assert compare(comparer(name), 35, 3, 3, "sample")["trials"] == 12


@pytest.mark.parametrize("name", cases("levels", "registers"))
def test_sequences_past_floats_and_past_the_staged_steps(comparer, name):
    assert compare(comparer(name), 2, 150, 4)["trials"] == 9


@gpu.thorough
@pytest.mark.parametrize("name", ["unrolled", "crowded"])
def test_ten_thousand_steps(comparer, name):
    assert compare(comparer(name), 1, 10_000, 1 if gpu.REAL else 11)["trials"] >= 4


def test_the_cases_take_the_forms_that_they_are_named_for(emitted):
    plans = {name: plan_of(emitted(name)) for name in CASES}
    assert {name for name, plan in plans.items() if plan["UNROLLED"]} >= {
        "unrolled",
        "unrolled levels",
    }
    assert not plans["levels"]["UNROLLED"] and plans["levels"]["LEVEL_COUNT"] == 4
    assert not plans["registers"]["UNROLLED"] and plans["registers"]["HELD_ARCS"] > 0
    assert "/* none */" not in (emitted("crowded") / "tested_cuda.cu").read_text()
    roomy = plans["stay past shared memory"]
    assert roomy["WIDEST"] <= roomy["SHARED_SLOTS"] < roomy["WIDEST"] * roomy["MEMORIES"]
    assert plans["past shared memory"]["SHARED_SLOTS"] == 0
    assert not plans["many values"]["STAGES_WEIGHTS"]


@gpu.emulated
def test_every_launch_is_on_the_callers_stream(comparer, tmp_path):
    comparer("unrolled")(1, 2, 1, env=gpu.environment(trace=tmp_path / "trace"))
    launches = gpu.read_trace(tmp_path / "trace", "launch")
    assert {words[-1] for words in launches} == {"16"}
    first = ["weigh", "forward_unrolled", "backward_unrolled", "finish"]
    assert [words[0] for words in launches[:4]] == first


@gpu.sanitizer
@pytest.mark.parametrize("tool", gpu.SANITIZERS, ids=lambda tool: tool[-1])
@pytest.mark.parametrize("name", ["unrolled", "levels", "crowded", "stay past shared memory"])
def test_compute_sanitizer_finds_nothing(comparer, name, tool):
    gpu.run(*tool, comparer(name).path, 7, 5, 2)


@gpu.thorough
@gpu.needs_toolkit
@pytest.mark.parametrize(
    "name", ["unrolled", "levels", "registers", "product", "past shared memory"]
)
def test_nvcc_compiles_every_form(emitted, name):
    architectures = gpu.ARCHITECTURES if name == "registers" else gpu.OLDEST_AND_NEWEST
    report = gpu.compile_with_nvcc(emitted(name) / "tested_cuda.cu", architectures)
    assert all(f"for 'sm_{it}'" in report for it in architectures)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (("--target", "monitor"), 2, "--cuda is for trainers and layers"),
        (("--target", "layer", "--semantics", "godel", "--style", "table"), 3, "needs an unrolled"),
    ],
)
def test_what_a_gpu_cannot_run_is_refused(ltlfc, tmp_path, arguments, status, message):
    result = ltlfc("emit", "-f", "a U b", "--cuda", *arguments, "-o", tmp_path, status=status)
    assert message in result.stderr
    assert list(tmp_path.iterdir()) == []
