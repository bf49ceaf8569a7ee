"""The generated monitor."""

from __future__ import annotations

import copy
import enum
from array import array
from collections.abc import Iterable
from typing import Any, NamedTuple

from ._events import Encoded, whole
from ._monitor_library import MonitorLibrary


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


class Monitor:
    """Follows one trace.

    An event is a dict from variables to values, or the names that hold: one, or a collection.
    Booleans that it leaves out are false. Each signal needs a number, though a `double` or `float`
    may be None. An event that is refused changes nothing. A rule is given by name or by number.
    """

    def __init__(self, library: MonitorLibrary) -> None:
        self._library = library
        self._state = array("Q", [0]) * (library.state_bytes // 8 + 1)
        self.reset()

    def __copy__(self) -> Monitor:
        return copy.deepcopy(self)

    def _index(self, rule: str | int) -> int:
        rules = self._library.rules
        if rule in rules:
            return rules.index(rule)
        if not isinstance(rule, int) or not 0 <= rule < len(rules):
            raise ValueError(f"there is no rule {rule!r}; the spec has {list(rules)}")
        return rule

    @property
    def _address(self) -> int:
        return self._state.buffer_info()[0]

    def reset(self, rule: str | int | None = None) -> None:
        """Starts a new trace: for one rule, or for all."""
        if rule is None:
            self._library.init(self._address)
        else:
            self._library.reset_rule(self._address, self._index(rule))

    def step(self, event: Any = (), /, **values: Any) -> Verdict:
        """Takes one event, which keywords may add to: step("open"), step(x="one", open=True)."""
        coder = self._library.events
        return self._feed([coder.encode([*coder.settings(event), *values.items()])])

    def run(self, events: Iterable[Any]) -> Verdict:
        """Takes each event in turn."""
        coder = self._library.events
        return self._feed([coder.encode(coder.settings(event)) for event in events])

    def _feed(self, events: list[Encoded]) -> Verdict:
        codes = array("I", [code for event, _ in events for code in event])
        signals = array("q", b"".join(numbers for _, numbers in events))
        self._library.feed(
            self._address, codes.buffer_info()[0], signals.buffer_info()[0], len(events)
        )
        return self.verdict

    def advance(self, now: int) -> Verdict:
        """Lets time pass with no event, so that a deadline before `now` is missed."""
        if not self._library.unit:
            raise RuntimeError("this spec has no clock: declare one, as in `time t in ms`")
        return Verdict(self._library.advance(self._address, whole("the time", now, 64)))

    def finish(self) -> bool:
        """Whether the trace is accepted if it ends here. More events may still follow."""
        accepted = bool(self._library.finish(self._address))
        if not accepted and self.overflowed and self.verdict != Verdict.VIOLATED:
            raise OverflowError("a window in time overflowed: build with a larger --capacity")
        return accepted

    def failures(self, rule: str | int, *, at_end: bool = False) -> int:
        """For a rule `G p`: at how many steps `p` is known to have failed.

        With `at_end`, at how many it fails if the trace ends here, as `ltlfc check` counts.
        """
        monitor = self._counting(at_end)
        return int(self._library.failures(monitor._address, self._index(rule)))

    def last_failure(self, rule: str | int, *, at_end: bool = False) -> Moment | None:
        """The latest of those steps: when `p` was asked for."""
        monitor = self._counting(at_end)
        last = self._library.last_failure(monitor._address, self._index(rule))
        return Moment(last.step, getattr(last, "time", None)) if last.step else None

    def _counting(self, at_end: bool) -> Monitor:
        if self._library.counted == "none" or (at_end and self._library.counted != "all"):
            raise RuntimeError("this monitor does not count those: build it with --failures all")
        if not at_end:
            return self
        ended = self.__copy__()
        self._library.close(ended._address)
        return ended

    @property
    def overflowed(self) -> bool:
        """Whether a window in time has held more than there is room for."""
        return bool(self._library.unit and self._library.overflowed(self._address))

    @property
    def verdict(self) -> Verdict:
        """The verdict of the whole spec."""
        return Verdict(self._library.current(self._address))

    @property
    def rules(self) -> dict[str, Verdict]:
        """The verdict of each rule, by name."""
        return {
            name: Verdict(self._library.rule_verdict(self._address, index))
            for index, name in enumerate(self._library.rules)
        }
