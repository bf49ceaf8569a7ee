"""The generated monitor."""

from __future__ import annotations

import enum
import operator
from array import array
from collections.abc import Iterable, Mapping
from typing import Any

from . import _library
from ._library import RULES, VARIABLES


class Verdict(enum.Enum):
    """The verdict if the trace ended now. "So far" means that some continuation would change it."""

    SATISFIED = 0
    SATISFIED_SO_FAR = 1
    VIOLATED_SO_FAR = 2
    VIOLATED = 3

    def __bool__(self) -> bool:
        """Whether the trace so far is accepted."""
        return self in (Verdict.SATISFIED, Verdict.SATISFIED_SO_FAR)


_CODES = {
    variable: {value: code for code, value in enumerate(values)}
    for variable, values in VARIABLES.items()
    if values
}


def _setting(name: Any) -> tuple[str, Any]:
    """What a bare name stands for: a Boolean that holds, or the value of one `oneof`."""
    if name in VARIABLES and name not in _CODES:
        return name, True
    owners = [variable for variable, codes in _CODES.items() if str(name) in codes]
    if len(owners) > 1:
        raise ValueError(f"{name!r} is a value of each of {owners}: give a dict that says which")
    if not owners:
        raise ValueError(f"{name!r} is neither a Boolean nor a value; the spec has {VARIABLES}")
    return owners[0], name


def _settings(event: Any) -> Iterable[tuple[str, Any]]:
    if isinstance(event, Mapping):
        return event.items()
    several = isinstance(event, Iterable) and not isinstance(event, str)
    return map(_setting, event if several else [event])


def _code(variable: str, value: Any) -> int:
    if variable not in VARIABLES:
        raise ValueError(f"there is no variable {variable!r}; the spec has {list(VARIABLES)}")
    if variable not in _CODES:
        if value not in (False, True):
            raise ValueError(f"{variable} is a Boolean, and cannot be {value!r}")
        return int(value)
    name = value if isinstance(value, str) else str(operator.index(value))
    if name not in _CODES[variable]:
        raise ValueError(f"{variable} is one of {VARIABLES[variable]}, and cannot be {value!r}")
    return _CODES[variable][name]


def _encode(settings: Iterable[tuple[str, Any]]) -> list[int]:
    codes: dict[str, int] = {}
    for variable, value in settings:
        code = _code(variable, value)
        if codes.setdefault(variable, code) != code:
            raise ValueError(f"the event gives {variable} two values")
    missing = [variable for variable in _CODES if variable not in codes]
    if missing:
        raise ValueError(f"the event gives no value to {', '.join(missing)}")
    return [codes.get(variable, 0) for variable in VARIABLES]


class Monitor:
    """Follows one trace.

    An event is a dict from variables to values, or the names that hold: one, or a collection.
    Booleans that it leaves out are false. An event that is refused changes nothing.
    """

    def __init__(self) -> None:
        self._state = array("Q", [0]) * (_library.MONITOR_BYTES // 8 + 1)
        self.reset()

    def __copy__(self) -> Monitor:
        twin = Monitor()
        twin._state[:] = self._state
        return twin

    @property
    def _address(self) -> int:
        return self._state.buffer_info()[0]

    def reset(self) -> None:
        """Starts a new trace."""
        _library.monitor_init(self._address)

    def step(self, event: Any = (), /, **values: Any) -> Verdict:
        """Takes one event, which keywords may add to: step("open"), step(x="one", open=True)."""
        return self._feed([_encode([*_settings(event), *values.items()])])

    def run(self, events: Iterable[Any]) -> Verdict:
        """Takes each event in turn."""
        return self._feed([_encode(_settings(event)) for event in events])

    def _feed(self, events: list[list[int]]) -> Verdict:
        codes = array("I", [code for event in events for code in event])
        _library.monitor_feed(self._address, codes.buffer_info()[0], len(events))
        return self.verdict

    @property
    def verdict(self) -> Verdict:
        """The verdict of the whole spec."""
        return Verdict(_library.monitor_current(self._address))

    @property
    def rules(self) -> dict[str, Verdict]:
        """The verdict of each rule, by name."""
        return {
            name: Verdict(_library.monitor_rule_verdict(self._address, index))
            for index, name in enumerate(RULES)
        }
