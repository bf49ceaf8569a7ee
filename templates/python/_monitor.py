"""The generated monitor."""

from __future__ import annotations

import enum
import math
import operator
import struct
from array import array
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from . import _library
from ._library import RULES, SIGNALS, VARIABLES


class Verdict(enum.Enum):
    """The verdict if the trace ended now. "So far" means that some continuation would change it."""

    SATISFIED = 0
    SATISFIED_SO_FAR = 1
    VIOLATED_SO_FAR = 2
    VIOLATED = 3

    def __bool__(self) -> bool:
        """Whether the trace so far is accepted."""
        return self in (Verdict.SATISFIED, Verdict.SATISFIED_SO_FAR)


class Moment(NamedTuple):
    """A step of the trace, counted from 1, and its time if the spec has a clock."""

    step: int
    time: int | None


_REALS = ("double", "float")
_NUMBERS = struct.Struct("".join("d" if kind in _REALS else "q" for kind in SIGNALS.values()))
_CODES = {
    variable: {value: code for code, value in enumerate(values)}
    for variable, values in VARIABLES.items()
    if values
}


def _setting(name: Any) -> tuple[str, Any]:
    """What a bare name stands for: a Boolean that holds, or the value of one `oneof`."""
    if name in VARIABLES and name not in _CODES:
        return name, True
    if name in SIGNALS:
        raise ValueError(f"{name} is a number: give a dict or a keyword with its value")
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
        known = [*VARIABLES, *SIGNALS]
        raise ValueError(f"there is no variable {variable!r}; the spec has {known}")
    if variable not in _CODES:
        if value not in (False, True):
            raise ValueError(f"{variable} is a Boolean, and cannot be {value!r}")
        return int(value)
    name = value if isinstance(value, str) else str(operator.index(value))
    if name not in _CODES[variable]:
        raise ValueError(f"{variable} is one of {VARIABLES[variable]}, and cannot be {value!r}")
    return _CODES[variable][name]


def _whole(name: str, value: Any, bits: int) -> int:
    is_whole = hasattr(value, "__index__") or (isinstance(value, float) and value.is_integer())
    if not is_whole or not -(1 << bits - 1) <= int(value) < 1 << bits - 1:
        raise ValueError(f"{name} is a whole number of {bits} bits, and cannot be {value!r}")
    return int(value)


def _number(signal: str, value: Any) -> float:
    if SIGNALS[signal] not in _REALS:
        return _whole(signal, value, 32 if SIGNALS[signal] == "int" else 64)
    if value is not None and not hasattr(value, "__float__"):
        raise ValueError(f"{signal} is a number, and cannot be {value!r}")
    return math.nan if value is None else float(value)


def _encode(settings: Iterable[tuple[str, Any]]) -> tuple[list[int], bytes]:
    codes: dict[str, int] = {}
    numbers: dict[str, float] = {}
    for name, value in settings:
        if name in SIGNALS:
            repeated = name in numbers
            numbers[name] = _number(name, value)
        else:
            code = _code(name, value)
            repeated = codes.setdefault(name, code) != code
        if repeated:
            raise ValueError(f"the event gives {name} two values")
    missing = [name for name in (*_CODES, *SIGNALS) if name not in codes and name not in numbers]
    if missing:
        raise ValueError(f"the event gives no value to {', '.join(missing)}")
    packed = _NUMBERS.pack(*(numbers[signal] for signal in SIGNALS))
    return [codes.get(variable, 0) for variable in VARIABLES], packed


def _index(rule: str | int) -> int:
    if rule in RULES:
        return RULES.index(rule)
    if not isinstance(rule, int) or not 0 <= rule < len(RULES):
        raise ValueError(f"there is no rule {rule!r}; the spec has {list(RULES)}")
    return rule


class Monitor:
    """Follows one trace.

    An event is a dict from variables to values, or the names that hold: one, or a collection.
    Booleans that it leaves out are false. Each signal needs a number, though a `double` or `float`
    may be None. An event that is refused changes nothing. A rule is given by name or by number.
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

    def reset(self, rule: str | int | None = None) -> None:
        """Starts a new trace: for one rule, or for all."""
        if rule is None:
            _library.monitor_init(self._address)
        else:
            _library.monitor_reset_rule(self._address, _index(rule))

    def step(self, event: Any = (), /, **values: Any) -> Verdict:
        """Takes one event, which keywords may add to: step("open"), step(x="one", open=True)."""
        return self._feed([_encode([*_settings(event), *values.items()])])

    def run(self, events: Iterable[Any]) -> Verdict:
        """Takes each event in turn."""
        return self._feed([_encode(_settings(event)) for event in events])

    def _feed(self, events: list[tuple[list[int], bytes]]) -> Verdict:
        codes = array("I", [code for event, _ in events for code in event])
        signals = array("q", b"".join(numbers for _, numbers in events))
        _library.monitor_feed(
            self._address, codes.buffer_info()[0], signals.buffer_info()[0], len(events)
        )
        return self.verdict

    def advance(self, now: int) -> Verdict:
        """Lets time pass with no event, so that a deadline before `now` is missed."""
        if not _library.UNIT:
            raise RuntimeError("this spec has no clock: declare one, as in `time t in ms`")
        return Verdict(_library.monitor_advance(self._address, _whole("the time", now, 64)))

    def finish(self) -> bool:
        """Whether the trace is accepted if it ends here. More events may still follow."""
        accepted = bool(_library.monitor_finish(self._address))
        if not accepted and self.overflowed and self.verdict != Verdict.VIOLATED:
            raise OverflowError("a window in time overflowed: build with a larger --capacity")
        return accepted

    def failures(self, rule: str | int, *, at_end: bool = False) -> int:
        """For a rule `G p`: at how many steps `p` is known to have failed.

        With `at_end`, at how many it fails if the trace ends here, as `ltlfc check` counts.
        """
        monitor = self._counting(at_end)
        return int(_library.monitor_failures(monitor._address, _index(rule)))

    def last_failure(self, rule: str | int, *, at_end: bool = False) -> Moment | None:
        """The latest of those steps: when `p` was asked for."""
        monitor = self._counting(at_end)
        last = _library.monitor_last_failure(monitor._address, _index(rule))
        return Moment(last.step, getattr(last, "time", None)) if last.step else None

    def _counting(self, at_end: bool) -> Monitor:
        if _library.FAILURES == "none" or (at_end and _library.FAILURES != "all"):
            raise RuntimeError("this monitor does not count those: build it with --failures all")
        if not at_end:
            return self
        ended = self.__copy__()
        _library.monitor_close(ended._address)
        return ended

    @property
    def overflowed(self) -> bool:
        """Whether a window in time has held more than there is room for."""
        return bool(_library.UNIT and _library.monitor_overflowed(self._address))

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
