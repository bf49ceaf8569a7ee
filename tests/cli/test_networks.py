"""The kernels on every kind of machine, and exported classifiers, by running them."""

import platform
import random
import struct
from pathlib import Path

import pytest
from machine import SANITIZED, needs

HERE = Path(__file__).parent
RESPONSE = ("-f", "G(a -> F b)", "--exclusive")
ODD_NET = "conv 7x7x5 pad 3, relu, pool 2, conv 3x3x7 stride 2 pad 1, relu, dense 6"
EVERY_OTHER_KIND = (
    "conv1d 3x4 pad 1, elu, dropout 0.5, pool1d 2, global max, dense 5, tanh, dense 4, sigmoid"
)
STRICT = "-Wall -Wextra -Werror -Wshadow".split()


@pytest.fixture(scope="module")
def includes(root):
    return ["-std=c11", "-D_GNU_SOURCE", f"-I{root}/runtime", f"-I{root}/runtime/include"]


@pytest.fixture(scope="module")
def check_sources(root):
    """check_kernels.c with all that it needs but a backend."""
    names = "base/error base/layers base/memory base/random base/text nn/net nn/pass".split()
    sources = [root / f"runtime/{name}.c" for name in names]
    return [*sources, HERE / "networks/check_kernels.c", root / "tests/unit/plain_net.c"]


def assert_agrees_with_plain_loops(checker):
    rows = [line.split() for line in checker().stdout.splitlines()]
    assert len(rows) == 2
    assert all(float(logits) < 1e-5 and float(gradient) < 1e-4 for logits, gradient in rows), rows


@needs("clang")
@pytest.mark.skipif(SANITIZED, reason="nothing in it is sanitized")
def test_kernels_agree_under_clang(root, program, includes, check_sources, tmp_path):
    backends = root.glob("runtime/nn/backend_*.c")
    clang = program("clang", *includes, *STRICT)
    clang("-O1", "-c", *backends, cwd=tmp_path)
    clang(*check_sources, *tmp_path.glob("*.o"), "-lm", "-o", tmp_path / "check")
    assert_agrees_with_plain_loops(program(tmp_path / "check"))


@needs("aarch64-linux-gnu-gcc", "qemu-aarch64")
@pytest.mark.skipif(SANITIZED, reason="nothing in it is sanitized")
def test_kernels_agree_on_aarch64(root, program, includes, check_sources, tmp_path):
    cross = program("aarch64-linux-gnu-gcc", *includes, *STRICT)
    cross("-O1", "-c", root / "runtime/nn/backend_baseline.c", "-o", tmp_path / "backend.o")
    cross("-static", *check_sources, tmp_path / "backend.o", "-lm", "-o", tmp_path / "check")
    assert_agrees_with_plain_loops(program("qemu-aarch64", tmp_path / "check"))


@needs("qemu-x86_64")
@pytest.mark.skipif(SANITIZED or platform.machine() != "x86_64", reason="emulates a plain build")
def test_a_trainer_runs_on_a_processor_without_avx(built, program):
    trainer = built(*RESPONSE)
    arguments = "train --epochs 1 --sequences 16 --test-sequences 4 --restarts 1".split()
    old = program("qemu-x86_64", "-cpu", "qemu64", trainer.path).json(*arguments)
    assert old["loss"] == pytest.approx(trainer.json(*arguments)["loss"], rel=1e-3)


def test_a_trainer_learns_with_a_layer_list(built):
    trainer = built(*RESPONSE, "--net", "conv 5x5x4 stride 2, relu, pool 2, dense 32, relu")
    result = trainer.json("train", "--recipe", "plain", "--epochs", 4, "--sequences", 2000)
    assert result["image_accuracy"] > 0.9


def test_a_bad_layer_list_is_refused(ltlfc, tmp_path):
    result = ltlfc("build", *RESPONSE, "--net", "pool, conv 5", "-o", tmp_path / "out", status=2)
    assert "layer 2 of the net, 'conv 5'" in result.stderr
    assert not list(tmp_path.iterdir())


EXPORT_USER = r"""
#include "eye.h"
#include <stdio.h>

int main(void) {
    static eye_workspace workspace;
    INPUT image[EYE_HEIGHT * EYE_WIDTH * EYE_CHANNELS];
    float probabilities[EYE_SYMBOLS];
    bool holds[EYE_SYMBOLS] = {false};
    if (fread(image, sizeof image, 1, stdin) != 1)
        return 1;
    eye_probabilities(&workspace, image, probabilities);
#ifdef EXCLUSIVE
    holds[eye_classify(&workspace, image)] = true;
#else
    eye_classify(&workspace, image, holds);
#endif
    for (int i = 0; i < EYE_SYMBOLS; i++)
        printf("%.9g %d %s\n", probabilities[i], holds[i], eye_symbol_names[i]);
    return 0;
}
"""


@pytest.fixture(scope="module")
def export_net(ltlfc, cc, program, includes, tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "export_net"
    ltlfc("emit", *RESPONSE, "--target", "trainer", "-o", path.parent)
    sources = [HERE / "networks/export_net.c", path.with_name("export-templates.c")]
    cc(*includes, *sources, ltlfc.path.with_name("libltlfc_runtime.a"), "-lm", "-o", path)
    return program(path)


@pytest.mark.parametrize(
    "net, shape, kind, values",
    [
        ("paper", (1, 28, 28), "exclusive", "bytes"),
        (ODD_NET, (3, 11, 14), "boolean", "bytes"),
        ("pool 3, conv 3x3x2, dense 40, relu", (3, 2, 12), "exclusive", "bytes"),
        ("signal", (3, 1, 64), "exclusive", "floats"),
        (EVERY_OTHER_KIND, (2, 1, 17), "boolean", "floats"),
        ("linear", (3, 1, 1), "boolean", "floats"),
    ],
)
def test_an_exported_classifier_agrees_with_its_net(
    net, shape, kind, values, export_net, cc, program, tmp_path
):
    image = tmp_path / "image"
    data = random.Random(1).randbytes(shape[0] * shape[1] * shape[2])
    floats = struct.pack(f"{len(data)}f", *(byte / 100 - 1 for byte in data))
    image.write_bytes(floats if values == "floats" else data)
    with image.open() as stdin:
        output = export_net(net, *shape, kind, values, stdin=stdin, cwd=tmp_path).stdout
    wanted = [float(word) for word in output.split()]

    (tmp_path / "user.c").write_text(EXPORT_USER)
    flags = ["-std=c99", "-pedantic", "-Wconversion", *STRICT, f"-D{kind.upper()}"]
    flags.append("-DINPUT=" + ("float" if values == "floats" else "uint8_t"))
    cc(*flags, "eye.c", "user.c", "-o", "user", cwd=tmp_path)
    with image.open() as stdin:
        lines = program(tmp_path / "user")(stdin=stdin).stdout.splitlines()
    probabilities, holds, names = zip(*(line.split(" ", 2) for line in lines), strict=True)
    assert [float(p) for p in probabilities] == pytest.approx(wanted, rel=1e-4)
    least = max(wanted) if kind == "exclusive" else 0.5
    assert [word == "1" for word in holds] == [p >= least for p in wanted]
    assert names == ("plain", 'a "*/ ??/\\', "café")


@needs("g++", "nm")
def test_an_exported_classifier_needs_no_library(export_net, program, tmp_path):
    export_net("small", 1, 13, 13, "exclusive", "bytes", input="x" * 169, cwd=tmp_path)
    program("cc")("-O2", "-ffreestanding", "-fno-stack-protector", "-c", "eye.c", cwd=tmp_path)
    assert program("nm")("--undefined-only", tmp_path / "eye.o").stdout == ""
    program("g++")(*STRICT, "-fsyntax-only", "-xc++", tmp_path / "eye.c")
