"""The command's failures, as exceptions."""

from __future__ import annotations

import re


class Error(Exception):
    """The message is the command's: for a spec, it shows the line with a caret under the fault."""

    @property
    def line(self) -> int | None:
        return self._place(1)

    @property
    def column(self) -> int | None:
        return self._place(2)

    def _place(self, part: int) -> int | None:
        found = re.match(r"[^\n]*?:(\d+)(?::(\d+))?: ", str(self))
        return int(found[part]) if found and found[part] else None


class InputError(Error, ValueError):
    """A spec, a log or an option is wrong."""


class LimitError(Error):
    """A stated limit was reached."""


class ToolchainError(Error, OSError):
    """The C compiler, the disk or the memory failed."""


class SpecWarning(UserWarning):
    """One of the command's warnings or notes."""


def error_for(status: int, message: str) -> Error:
    if status < 0:
        return ToolchainError(f"ltlfc was ended by signal {-status}\n{message}".strip())
    return {2: InputError, 3: LimitError}.get(status, ToolchainError)(message)
