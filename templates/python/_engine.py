"""One spec's compiled layer, behind ctypes. Needs only the standard library."""

from __future__ import annotations

import ctypes
import hashlib
import json
import warnings
from collections.abc import Callable
from ctypes import POINTER, c_bool, c_char_p, c_float, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any, NamedTuple

# The enumerations of ltlfc_query.h, soft/job.h and soft/library.h.
OUTCOME, PREFIXES, STATES, POSTERIOR, DECODE, SAMPLE = range(6)
INPUTS = ("probs", "log_probs", "logits")
MEASURE, ANSWER, DIFFERENTIATE = range(3)
_NO_FAULT, _BAD_SUM, _BAD_VALUE, _BAD_LENGTH = range(4)

#: Steps times bytes of tables that are worth waking a thread for.
_WORK_FOR_A_THREAD = 20_000_000


class Query(ctypes.Structure):
    """An ltlfc_query."""

    _fields_ = (
        ("question", c_int),
        ("inputs", c_int),
        ("stay", c_float),
        ("rounded", c_bool),
        ("batch", c_size_t),
        ("steps", c_size_t),
        ("x", c_void_p),
        ("lengths", c_void_p),
        ("accepted", c_void_p),
        ("seed", c_uint64),
        ("first_row", c_size_t),
        ("log_probs", c_void_p),
        ("result", c_void_p),
        ("values", c_void_p),
        ("grad_result", c_void_p),
        ("grad_x", c_void_p),
    )

    def write_to(self, address: int) -> None:
        """Says where the question's answer goes."""
        if self.question == OUTCOME:
            self.log_probs = address
        elif self.question < DECODE:
            self.result = address
        else:
            self.values = address


class Variable(NamedTuple):
    """A variable of the spec, and its place among the columns."""

    name: str
    values: tuple[str, ...] | None  #: None for a Boolean
    given: bool
    column: int

    @property
    def columns(self) -> slice:
        return slice(self.column, self.column + (len(self.values) if self.values else 1))


def _function(library: ctypes.CDLL, name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *arguments)((f"ltlfc_{name}", library))


class Engine:
    """Loads the layer from a folder that `ltlfc build` or `emit` wrote with `--target python`.

    `sweeps` is a prebuilt copy of runtime/soft. A folder needs one if it was built with
    -DLTLFC_SHARED_SWEEP, or was not built at all, in which case its tables are interpreted.
    `reopen` is a function and its arguments, which give this engine again after pickling.
    """

    #: By key, for PyTorch's graphs, which can hold text but no objects.
    loaded: dict[str, Engine] = {}

    def __init__(
        self,
        folder: Path,
        sweeps: Path | None = None,
        reopen: tuple[Callable[..., Engine], tuple[Any, ...]] | None = None,
    ) -> None:
        described = (folder / "spec.json").read_bytes()
        spec = json.loads(described)
        self.semantics: str = spec["semantics"]
        self.state_count: int = spec["states"]
        self.columns: tuple[str, ...] = tuple(spec["columns"])
        self.variables = tuple(
            Variable(it["name"], it["values"] and tuple(it["values"]), it["given"], it["column"])
            for it in spec["layer_variables"]
        )
        self._tables = (folder / "layer.tables").read_bytes()
        self.key = hashlib.sha256(described + self._tables).hexdigest()[:32]
        self._reopen = reopen or (Engine, (folder, sweeps))
        self.folder = folder

        native = folder.resolve() / "_native.so"
        library = ctypes.CDLL(str(sweeps or native))
        query = POINTER(Query)
        self._find_fault = _function(library, "find_fault", c_int, c_void_p, query, c_void_p)
        self._sweep = _function(
            library, "sweep_shares", c_size_t, c_int, c_void_p, query, c_void_p, c_size_t, c_void_p
        )
        self.compiled = native.exists()
        self._automaton: int = (
            _function(ctypes.CDLL(str(native)), "layer_automaton", c_void_p)()
            if self.compiled
            else self._open_tables(library, folder)
        )
        Engine.loaded[self.key] = self

    def _open_tables(self, library: ctypes.CDLL, folder: Path) -> int:
        open_tables = _function(library, "open_tables", c_size_t, c_char_p, c_size_t, c_void_p)
        size = open_tables(self._tables, len(self._tables), None)
        if size == 0:
            raise OSError(f"{folder / 'layer.tables'} is damaged, or from another version of ltlfc")
        self._opened = (c_uint64 * (size // 8 + 1))()
        open_tables(self._tables, len(self._tables), self._opened)
        return ctypes.addressof(self._opened)

    def __reduce__(self) -> tuple[Any, ...]:
        return self._reopen

    def __deepcopy__(self, memo: object) -> Engine:
        return self

    def result_shape(self, question: int, batch: Any, steps: Any) -> tuple[Any, ...]:
        if question == OUTCOME:
            return batch, 2
        widths = {PREFIXES: 2, STATES: self.state_count, POSTERIOR: len(self.columns)}
        return batch, steps, widths.get(question, len(self.variables))

    def can_stay(self, stay: float) -> bool:
        return bool(self._sweep(MEASURE, self._automaton, Query(stay=stay), None, 1, None))

    def shares(self, query: Query, threads: int) -> int:
        """How many of those threads the query has work for."""
        work = query.batch * query.steps * len(self._tables)
        if query.question != OUTCOME or query.stay:
            work *= 4
        return int(max(1, min(threads, work // _WORK_FOR_A_THREAD)))

    def workspace_bytes(self, query: Query, shares: int = 1) -> int:
        size: int = self._sweep(MEASURE, self._automaton, query, None, shares, None)
        if size == 0:
            raise MemoryError(f"{query.batch} sequences of {query.steps} steps are too many")
        return size

    def run(
        self, task: int, query: Query, workspace: int, shares: int = 1, parallel: int | None = None
    ) -> None:
        """`parallel` is the address of OpenMP's GOMP_parallel."""
        self._sweep(task, self._automaton, query, workspace, shares, parallel)

    def check(self, query: Query, values: bool = True) -> None:
        """Raises an error for lengths or values out of range, and warns of a bad sum."""
        place, checked = (c_size_t * 3)(), query
        if not values:  # any logit is in range
            checked = Query.from_buffer_copy(query)
            checked.inputs = INPUTS.index("logits")
        fault = self._find_fault(self._automaton, checked, place)
        if fault == _NO_FAULT:
            return
        row, step, column = place
        if fault == _BAD_LENGTH:
            length = ctypes.c_int32.from_address(query.lengths + 4 * row).value
            raise ValueError(
                f"lengths[{row}] is {length}, but must be from 1 to {query.steps}, the steps in "
                f"{INPUTS[query.inputs]}"
            )
        kind, logs = INPUTS[query.inputs], "log_" if query.inputs else ""
        if fault == _BAD_VALUE:
            offset = (row * query.steps + step) * len(self.columns) + column
            raise ValueError(
                f"{kind}[{row}, {step}, {column}] is "
                f"{c_float.from_address(query.x + 4 * offset).value:g}, which is no "
                f"{logs.replace('_', '-')}probability: apply {logs}softmax to each oneof and "
                f'{logs[:3]}sigmoid to each Boolean first, or make the layer with inputs="logits"'
            )
        (variable,) = (it for it in self.variables if it.column == column)
        # Without the place, so that Python shows it once.
        warnings.warn(
            f"the probabilities of the oneof {variable.name} are far from summing to 1: apply "
            f"{logs}softmax to {kind}[..., {column}:{variable.columns.stop}]",
            stacklevel=2,
        )
