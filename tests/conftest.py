"""Fixtures for the end-to-end tests, which drive ltlfc and its programs as a user would."""

import json
import os
import shlex
import signal
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent

# A shell's background job ignores Ctrl-C, and the programs under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Program:
    """Runs an executable and checks its exit status."""

    def __init__(self, *command):
        self.command = [str(word) for word in command]
        self.path = Path(self.command[0])

    def __call__(self, *arguments, status=0, env=None, timeout=300, **options):
        result = subprocess.run(
            [*self.command, *map(str, arguments)],
            capture_output=True,
            text=True,
            errors="replace",
            env={**os.environ, **(env or {})},
            timeout=timeout,
            **options,
        )
        assert status is None or result.returncode == status, result.stderr + result.stdout
        return result

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared():
    return Path(os.environ.get("SHARED", ROOT.parent / "shared"))


@pytest.fixture(scope="session")
def program():
    """program(path) wraps any executable."""
    return Program


@pytest.fixture(scope="session")
def ltlfc():
    return Program(os.environ.get("LTLFC", ROOT / "build/ltlfc"))


@pytest.fixture(scope="session")
def cc():
    """The C compiler, with the sanitizers of this run."""
    return Program(*shlex.split(os.environ.get("CC", "cc") + " " + os.environ.get("CFLAGS", "")))


@pytest.fixture(scope="session")
def built(ltlfc, tmp_path_factory):
    """built(*arguments) is the program from `ltlfc build`, made once per run."""
    programs = {}

    def build(*arguments):
        if arguments not in programs:
            path = tmp_path_factory.mktemp("built") / "program"
            ltlfc("build", *arguments, "-o", path)
            programs[arguments] = Program(path)
        return programs[arguments]

    return build


@pytest.fixture(scope="session")
def make():
    """make, in the project's root, free of the make that runs the tests."""
    return Program("env", "-u", "MAKEFLAGS", "make", "--no-print-directory", "-C", ROOT)


@pytest.fixture
def check(ltlfc, tmp_path):
    """check(model, log, *options) runs on files with these contents."""

    def run(model, log, *options, name="log.csv", spec="model.decl", status=None):
        (tmp_path / spec).write_text(model)
        (tmp_path / name).write_bytes(log if isinstance(log, bytes) else log.encode())
        result = ltlfc("check", spec, name, *options, status=status, cwd=tmp_path)
        assert result.returncode < 2 or result.stdout == ""
        return result

    return run


@pytest.fixture
def cases(check):
    """The cases of the JSON result, by name."""

    def run(*arguments, **options):
        result = check(*arguments, "--cases", "--json", **options)
        assert result.returncode < 2, result.stderr
        return {case["name"]: case for case in json.loads(result.stdout)["cases"]}

    return run
