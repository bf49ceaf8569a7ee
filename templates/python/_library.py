"""This package's names and its monitor."""

from __future__ import annotations

from pathlib import Path

from . import _monitor
from ._monitor_library import MonitorLibrary


def _library() -> MonitorLibrary:
    return _LIBRARY


_LIBRARY = MonitorLibrary(Path(__file__).parent, reopen=(_library, ()))
_SPEC = _LIBRARY.description

SOURCE: str = _SPEC["source"]
SEMANTICS: str = _SPEC["semantics"]
STATES: int = _SPEC["states"]
#: The values of each `oneof` variable; None for a Boolean.
VARIABLES = _LIBRARY.variables
#: The type of each signal: "double", "float", "int" or "time".
SIGNALS = _LIBRARY.signals
#: Why the spec has no layer; None if it has one.
NO_LAYER: str | None = _SPEC["no_layer"]
#: The atom whose probability is in each column of a step.
COLUMNS: tuple[str, ...] = tuple(_SPEC["columns"])
WIDTH = len(COLUMNS)


class Monitor(_monitor.Monitor):
    __doc__ = _monitor.Monitor.__doc__

    def __init__(self) -> None:
        if not _LIBRARY.compiled:
            raise OSError("this package is not compiled: install it, or use `ltlfc build`")
        super().__init__(_LIBRARY)
