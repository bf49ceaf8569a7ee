"""build --static, for machines that lack our libraries."""

import os

import pytest

RESPONSE = ("-f", "G(a -> F b)", "--exclusive")
BRIEFLY = ("--sequences", 16, "--test-sequences", 4, "--epochs", 1)

sanitized = pytest.mark.skipif(
    "-fsanitize" in os.environ.get("CFLAGS", ""), reason="sanitizers are shared libraries"
)


def needed_libraries(program, path):
    lines = program("readelf")("--dynamic", path).stdout.splitlines()
    return {line.split("[")[1].split(".so")[0] for line in lines if "(NEEDED)" in line}


@sanitized
def test_a_static_trainer_needs_no_library(built, program, tmp_path):
    trainer = built(*RESPONSE, "--static")
    assert needed_libraries(program, trainer.path) == set()
    trainer("train", *BRIEFLY, "--out", tmp_path)
    assert (tmp_path / "model.safetensors").exists()


def test_a_package_cannot_be_static(ltlfc, tmp_path):
    arguments = ("build", *RESPONSE, "--target", "python", "--static", "-o", tmp_path / "x")
    assert "--static is for programs" in ltlfc(*arguments, status=2).stderr
