"""How build and emit treat the C compiler, the command line and their output files."""

import os
import re
import signal

import pytest

RESPONSE = ("-f", "G(a -> F b)", "--exclusive")


@pytest.mark.parametrize("target", ["trainer", "monitor", "python"])
def test_a_missing_compiler_is_named_and_leaves_nothing(ltlfc, tmp_path, target):
    env = {"CC": "/nonexistent", "TMPDIR": str(tmp_path)}
    result = ltlfc("build", *RESPONSE, "--target", target, "-o", tmp_path / "x", env=env, status=4)
    assert "/nonexistent" in result.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("target", ["trainer", "python"])
def test_ctrl_c_leaves_nothing(ltlfc, tmp_path, target):
    def as_in_a_terminal():
        os.setsid()
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    # The compiler is in a group of its own, so a terminal's signal reaches ltlfc alone.
    env = {"CC": "sh -c 'kill -INT $PPID; sleep 60'", "TMPDIR": str(tmp_path)}
    arguments = ("build", *RESPONSE, "--target", target, "-o", tmp_path / "x")
    ltlfc(*arguments, env=env, preexec_fn=as_in_a_terminal, status=-signal.SIGINT)
    assert list(tmp_path.iterdir()) == []


def test_a_failed_build_keeps_the_old_program(ltlfc, tmp_path):
    build = ("build", *RESPONSE, "--target", "monitor", "-o", tmp_path / "old")
    ltlfc(*build, env={"CFLAGS": "-O0"})
    old = (tmp_path / "old").read_bytes()
    ltlfc(*build, env={"CFLAGS": "--no-such-flag"}, status=4)
    assert (tmp_path / "old").read_bytes() == old


def test_cc_and_cflags_arrive_as_words_with_no_shell(ltlfc, tmp_path):
    wrapper = tmp_path / "my cc"
    wrapper.write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" >> {tmp_path}/words\nexec cc "$@"\n')
    wrapper.chmod(0o755)
    env = {"CC": f"'{wrapper}'", "CFLAGS": "-O0 '-DNOTE=a b' -DRUN=$(false);x"}
    ltlfc("build", *RESPONSE, "--target", "monitor", "-o", "a $b", env=env, cwd=tmp_path)
    words = (tmp_path / "words").read_text().splitlines()
    assert {"-O0", "-DNOTE=a b", "-DRUN=$(false);x"} <= set(words)
    assert os.access(tmp_path / "a $b", os.X_OK)


def test_the_output_may_not_be_the_spec(ltlfc, tmp_path):
    spec = tmp_path / "door.ltlf"
    spec.write_text("F a")
    assert "overwrite the spec" in ltlfc("build", spec, "-o", spec, status=2).stderr
    assert spec.read_text() == "F a"


@pytest.mark.parametrize(
    ("command", "target", "file"),
    [
        ("emit", "trainer", "main.c"),
        ("emit", "trainer", "Makefile"),
        ("build", "python", "__init__.py"),
        ("build", "python", "pyproject.toml"),
    ],
)
def test_a_users_own_file_is_not_overwritten(ltlfc, tmp_path, command, target, file):
    (tmp_path / file).write_text("mine")
    quickly = {"CFLAGS": "-O0 -DLTLFC_SCALAR"}
    result = ltlfc(command, *RESPONSE, "--target", target, "-o", tmp_path, env=quickly, status=2)
    assert f"{file} is not from ltlfc" in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_an_earlier_trainer_folder_is_replaced(ltlfc, tmp_path):
    for formula in "F a", "F b":
        ltlfc("emit", "-f", formula, "--target", "trainer", "-o", tmp_path)
    assert '"F b' in (tmp_path / "main.c").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("build", "-f", "a"), "-o PATH"),
        (("emit", "-f", "a", "-o", "x"), "--target"),
        (("emit", "-f", "a", "-o", "x", "--target", "monitor", "--name", "a-b"), "try a_b"),
        (("emit", "-f", "a", "-o", "x", "--target", "layer", "--net", "lenet"), "--net is for"),
        (("stats", "G(a -> F b)"), "a formula goes after -f"),
        (("biuld",), "did you mean build?"),
        (("stats", "-f", "a", "--jsno"), "did you mean --json?"),
        (("stats", "missing.ltlf"), "cannot read missing.ltlf"),
    ],
)
def test_bad_usage(ltlfc, tmp_path, arguments, message):
    assert message in ltlfc(*arguments, status=2, cwd=tmp_path).stderr
    assert list(tmp_path.iterdir()) == []


def test_every_command_has_help_with_examples(ltlfc, built, root):
    manual = (root / "packaging/ltlfc.1").read_text().replace("\\-", "-")
    for program in ltlfc, built(*RESPONSE):
        assert re.fullmatch(r"ltlfc \d+\.\d+\.\d+\n", program("--version").stdout)
        listing = program("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
        commands = [line.split()[0] for line in listing.splitlines()]
        assert len(commands) >= 5
        for command in commands:
            assert f" {command} " in program(command, "--help").stdout.split("Examples:")[1]
            assert f"\n.B {command}" in manual
