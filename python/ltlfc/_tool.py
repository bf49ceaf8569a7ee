"""Runs the compiler that the package carries."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
import sys
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ._errors import SpecWarning, error_for

_PACKAGE = Path(__file__).resolve().parent
PROGRAM = _PACKAGE / "_native" / "ltlfc"
#: The sweeps over a batch, which every spec's layer shares.
SWEEPS = _PACKAGE / "_native" / "sweeps.so"

_ERROR_PREFIX = "ltlfc: error: "


class Output(NamedTuple):
    result: str
    notes: list[str]


def flags(options: Mapping[str, object]) -> list[str]:
    """`time_column="t", open=True` as `--time-column=t --open`. None and False are left out."""
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            words.append(flag)
        elif isinstance(value, (list, tuple)):
            words.append(f"{flag}={','.join(map(str, value))}")
        elif value is not None and value is not False:
            words.append(f"{flag}={value}")
    return words


def run(
    arguments: Sequence[str],
    folder: Path | None = None,
    piped: bytes = b"",
    environment: Mapping[str, str] | None = None,
) -> Output:
    """Raises an error unless the command has an answer, which may be no."""
    done = subprocess.run(
        [PROGRAM, *arguments],
        cwd=folder,
        input=piped,
        capture_output=True,
        env={**os.environ, **(environment or {})},
    )
    said = done.stderr.decode(errors="replace")
    if done.returncode not in (0, 1):
        before, _, message = said.rpartition(_ERROR_PREFIX)
        raise error_for(done.returncode, f"{message}{before}".rstrip())
    # The lines that show a caret are indented.
    return Output(done.stdout.decode(errors="replace"), re.findall(r"^\S.*(?:\n .*)*", said, re.M))


def warn(messages: Iterable[str]) -> None:
    """Blames the nearest caller outside this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for message in messages:
        warnings.warn(message, SpecWarning, stacklevel=level)


def has_c_compiler() -> bool:
    return shutil.which((shlex.split(os.environ.get("CC", "")) or ["cc"])[0]) is not None


def version() -> str:
    return run(["--version"]).result.split()[-1]
