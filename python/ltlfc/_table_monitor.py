"""A monitor for machines with no C compiler: it follows each rule's automaton in Python."""

from __future__ import annotations

import functools
import json
from typing import Any

from ._errors import LimitError, ToolchainError
from ._events import Encoded
from ._monitor import Monitor, Verdict
from ._monitor_library import MonitorLibrary
from ._source import Source

#: Past this the product of the rules is left out, as in generated monitors.
_PRODUCT_LIMITS = ("--max-states=16384", "--max-memory=32")

Cube = list[tuple[int, set[int]]]


class _Automaton:
    def __init__(self, shown: dict[str, Any]) -> None:
        variables = shown["variables"]
        places = {variable["name"]: place for place, variable in enumerate(variables)}

        def codes(name: str, allowed: Any) -> set[int]:
            values = variables[places[name]]["values"]
            return {values.index(value) for value in allowed} if values else {int(allowed)}

        self.verdicts = [Verdict[name.upper().replace(" ", "_")] for name in shown["verdicts"]]
        self._edges: list[list[tuple[Cube, int]]] = [[] for _ in self.verdicts]
        for edge in shown["edges"]:
            for cube in edge["cubes"]:
                tests = [(places[name], codes(name, allowed)) for name, allowed in cube.items()]
                self._edges[edge["from"]].append((tests, edge["to"]))

    def __deepcopy__(self, memo: object) -> _Automaton:
        return self

    def step(self, state: int, event: list[int]) -> int:
        edges = self._edges[state]
        return next(to for cube, to in edges if all(event[at] in allowed for at, allowed in cube))


@functools.cache
def _automata(source: Source, rules: int) -> list[_Automaton]:
    """Of each rule, and then of their product if it is small."""
    shown = [source.answer("show", "--json", f"--rule={rule + 1}") for rule in range(rules)]
    try:
        shown.append(source.answer("show", "--json", *_PRODUCT_LIMITS))
    except LimitError:
        pass
    return [_Automaton(json.loads(output.result)) for output in shown]


class TableMonitor(Monitor):
    """It has verdicts only: no signals, no time and no count of failures."""

    def __init__(self, library: MonitorLibrary, source: Source) -> None:
        if library.signals:
            raise ToolchainError("a monitor of signals needs a C compiler; `check` does not")
        self._library = library
        self._automata = _automata(source, len(library.rules))
        self.reset()

    def reset(self, rule: str | int | None = None) -> None:
        if rule is None:
            self._states = [0] * len(self._automata)
        else:
            self._states[self._index(rule)] = 0
            del self._states[len(self._library.rules) :]  # the product no longer applies

    def _feed(self, events: list[Encoded]) -> Verdict:
        for event, _ in events:
            self._states = [self._automata[i].step(at, event) for i, at in enumerate(self._states)]
        return self.verdict

    def finish(self) -> bool:
        return bool(self.verdict)

    def _counting(self, at_end: bool) -> Monitor:
        raise ToolchainError("counting failures needs a C compiler; `check` does not")

    @property
    def _verdicts(self) -> list[Verdict]:
        return [self._automata[i].verdicts[at] for i, at in enumerate(self._states)]

    @property
    def verdict(self) -> Verdict:
        verdicts = self._verdicts
        if len(verdicts) > len(self._library.rules):
            return verdicts[-1]
        return max(verdicts, key=lambda verdict: verdict.value)

    @property
    def rules(self) -> dict[str, Verdict]:
        verdicts = self._verdicts
        return {name: verdicts[i] for i, name in enumerate(self._library.rules)}
