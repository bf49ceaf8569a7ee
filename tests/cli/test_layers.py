"""`emit --target layer` on other compilers and processors, and what it and its kin have to say."""

import json
import math
import platform
import re
from pathlib import Path

import pytest
from machine import SANITIZED, needs

DRIVER = Path(__file__).parent / "layers/driver.c"
STRICT = "-std=c99 -pedantic -Wall -Wextra -Wconversion -Wshadow -Werror".split()
PARITY = " xor ".join(f"p{i}" for i in range(24))


@pytest.fixture(scope="module")
def folder(ltlfc, root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("layer")
    ltlfc("emit", root / "examples/pytorch/handshake.ltlf", "--target", "layer", "-o", folder)
    return folder


def compile_driver(compiler, folder, name, *flags):
    """No -lm: a layer needs no library. Not even a note may come from the compiler."""
    sources = [DRIVER, folder / "handshake.c"]
    assert compiler(*STRICT, *flags, f"-I{folder}", *sources, "-o", folder / name).stderr == ""
    return folder / name


def results(driver):
    return [float(line) for line in driver().stdout.split()]


@pytest.fixture(scope="module")
def expected(cc, program, folder):
    plain = results(program(compile_driver(cc, folder, "plain", "-DLTLFC_SCALAR")))
    assert plain[:2] == pytest.approx([math.log(15 / 16), math.log(1 / 16)])
    assert plain[19] == pytest.approx(sum(math.log((1 + t % 3) / 16) for t in range(101)))
    assert plain[-102] == pytest.approx(1 / 16)
    return pytest.approx(plain, rel=1e-4, abs=1e-6)


@needs("clang")
def test_clang(program, folder, expected):
    assert results(program(compile_driver(program("clang"), folder, "clang", "-O0"))) == expected


@needs("aarch64-linux-gnu-gcc", "qemu-aarch64")
@pytest.mark.skipif(SANITIZED, reason="nothing in it is sanitized")
def test_aarch64(program, folder, expected):
    driver = compile_driver(program("aarch64-linux-gnu-gcc"), folder, "arm", "-O1", "-static")
    assert results(program("qemu-aarch64", driver)) == expected


@needs("qemu-x86_64")
@pytest.mark.skipif(SANITIZED or platform.machine() != "x86_64", reason="emulates a plain build")
def test_one_binary_runs_with_and_without_avx2(cc, program, folder, expected):
    driver = compile_driver(cc, folder, "x86", "-O2")
    for limit in "avx2", "avx512":
        assert results(program("env", f"LTLFC_SIMD={limit}", driver)) == expected
    assert results(program("qemu-x86_64", "-cpu", "qemu64", driver)) == expected
    assert "vfmadd" in program("objdump")("-d", driver).stdout


@pytest.mark.skipif(SANITIZED, reason="sanitizers add symbols")
def test_the_filter_alone_is_small_and_needs_no_library(cc, program, folder):
    flags = ["-Os", "-ffreestanding", "-DLTLFC_FILTER_ONLY", "-c", "-o", folder / "filter.o"]
    cc(*STRICT, *flags, folder / "handshake.c")
    assert set(program("nm")("-uj", folder / "filter.o").stdout.split()) <= {"memset"}
    assert int(program("size")(folder / "filter.o").stdout.split()[6]) < 4096


def test_a_deadline_in_time_is_refused_by_line(ltlfc, tmp_path):
    (tmp_path / "timed.ltlf").write_text("time t in ms\nbool a\nrule G(a -> F[0..5ms] !a)\n")
    arguments = ["emit", "timed.ltlf", "--target", "layer", "-o", "."]
    assert "timed.ltlf:3" in ltlfc(*arguments, cwd=tmp_path, status=2).stderr


def emit(ltlfc, folder, formula, *options, target="layer", status=0):
    arguments = ["emit", "-f", formula, "--target", target, "-o", folder, *options]
    return ltlfc(*arguments, status=status).stderr


@pytest.mark.parametrize("semantics", ["exact", "godel"])
@pytest.mark.parametrize("formula", ["a U (b & X c)", "G(a -> F b) & G(c -> F d) & G(e -> X a)"])
def test_every_edge_carries_its_guard(ltlfc, tmp_path, formula, semantics):
    assert "note" not in emit(ltlfc, tmp_path, formula, "--semantics", semantics)
    code = re.sub(r"\n +\* ", " ", (tmp_path / "spec.c").read_text())
    edges = ltlfc("show", "-f", formula, "--format", "json").stdout
    for edge in json.loads(edges)["edges"]:
        assert "/* {from} -> {to}: {guard} */".format(**edge) in code


def test_tables_take_over_with_a_note(ltlfc, tmp_path):
    def is_unrolled():
        return "/* 0 -> " in (tmp_path / "spec.c").read_text()

    assert "tables: the automaton has more than 300 edges" in emit(
        ltlfc, tmp_path, "G(a -> X[7] b)"
    )
    assert not is_unrolled()
    assert "note" not in emit(ltlfc, tmp_path, "G(a -> X[7] b)", "--style", "unrolled")
    assert is_unrolled()
    assert "note" not in emit(ltlfc, tmp_path, "F a", "--style", "table")
    assert not is_unrolled()
    assert "tables: its guards" in emit(ltlfc, tmp_path, PARITY)
    assert not is_unrolled()


def test_a_fuzzy_guard_too_long_to_write_out_is_refused(ltlfc, tmp_path):
    assert "product semantics" in emit(ltlfc, tmp_path, PARITY, "--semantics", "product", status=3)


@pytest.mark.parametrize(
    ("target", "formula", "message", "status"),
    [
        ("layer", "F a & G !a", "warning: the spec is unsatisfiable", 0),
        ("layer", "F a | G !a", "warning: the spec is always true", 0),
        ("trainer", "F a & G !a", "the spec is unsatisfiable", 2),
        ("trainer", "F a | G !a", "warning: the spec is always true", 0),
        ("trainer", "X true", "warning: only the length of a trace", 0),
        ("trainer", "F a <-> F b", "warning: the spec is not groundable", 0),
    ],
)
def test_specs_that_cannot_teach(ltlfc, tmp_path, target, formula, message, status):
    assert message in emit(ltlfc, tmp_path, formula, target=target, status=status)


def test_a_trainer_keeps_arithmetic_in_tables(ltlfc, tmp_path):
    spec = "oneof w, x, y, z { 0..9 }\nrule G(w + x = y + z <-> WX !(w + x = y + z))"
    trainer = ("emit", "-f", spec, "--target", "trainer", "-o", tmp_path)
    assert "the layer uses tables" in ltlfc(*trainer).stderr
    assert "the layer uses tables" not in ltlfc(*trainer, "--style", "unrolled").stderr
