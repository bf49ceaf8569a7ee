"""`compile`, and the spec that it returns."""

from __future__ import annotations

import functools
import html
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol

from . import _tool
from ._errors import Error, InputError, error_for
from ._monitor import Monitor
from ._questions import layer_class
from ._source import Source, open_engine, open_monitor_library
from ._table_monitor import TableMonitor

if TYPE_CHECKING:
    from ._tensors import TensorLayer

#: Translation for a picture gives up early, since a notebook asks for one unprompted.
_DRAWING_LIMITS = ("--max-states=5000", "--max-memory=64")


class Frame(Protocol):
    """A pandas DataFrame."""

    @property
    def index(self) -> Any: ...

    def isna(self) -> Any: ...

    def to_csv(self, *arguments: Any, **options: Any) -> Any: ...


def _as_csv(frame: Frame) -> bytes:
    if not hasattr(frame, "to_csv"):
        raise TypeError(f"a log is a path or a pandas frame, not a {type(frame).__name__}")
    columns = list(getattr(frame, "columns", ()))
    has_index = any(name is not None and name not in columns for name in frame.index.names)
    # An empty row would be no step.
    empty = frame.isna().all(axis=1) if columns else frame.isna()
    has_gaps = not has_index and empty.any()
    text: str = frame.to_csv(index=has_index, na_rep="NaN" if has_gaps else "")
    return text.encode()


class Report(dict[str, Any]):
    """What the command prints with `--json`. An explanation prints as its text."""

    def __init__(self, result: str, text: str | None = None) -> None:
        super().__init__(json.loads(result))
        self._text = text

    def __str__(self) -> str:
        return self._text or repr(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        if self._text:
            printer.text(self._text)
        else:
            printer.pretty(dict(self))


class Spec:
    """A spec that has been read. Its automaton and its code are made when they are first needed."""

    def __init__(self, source: Source, layer_options: tuple[str, ...]) -> None:
        self._source, self._layer_options = source, layer_options
        result, self._notes = source.answer("check", "--spec-only", "--json")
        #: The names of the rules.
        self.rules: tuple[str, ...] = tuple(json.loads(result)["rules"])
        _tool.warn(self._notes)

    @property
    def source(self) -> str:
        return self._source.contents.decode("utf-8-sig")

    @functools.cached_property
    def _description(self) -> dict[str, Any]:
        folder = self._source.described(self._layer_options)
        description: dict[str, Any] = json.loads((folder / "spec.json").read_bytes())
        return description

    def _of_layer(self, key: str) -> Any:
        if reason := self._description["no_layer"]:
            raise error_for(self._description["no_layer_status"], reason)
        return self._description[key]

    @property
    def columns(self) -> tuple[str, ...]:
        """The atom whose probability is in each column of a layer's input."""
        return tuple(self._of_layer("columns"))

    @property
    def states(self) -> int:
        """The size of the minimal automaton."""
        return int(self._of_layer("states"))

    @property
    def variables(self) -> dict[str, tuple[str, ...] | None]:
        """The values of each `oneof` variable; None for a Boolean."""
        described = (self._source.described(("--no-layer",)) / "spec.json").read_bytes()
        variables = json.loads(described)["variables"]
        return {name: values and tuple(values) for name, values in variables.items()}

    def layer(
        self, inputs: Literal["probs", "log_probs", "logits"] = "probs", stay: float | None = None
    ) -> TensorLayer:
        """A `torch.nn.Module` if PyTorch is installed. Either way it takes NumPy arrays too."""
        self._of_layer("states")
        engine = open_engine(self._source, self._layer_options)
        layer: TensorLayer = layer_class()(engine, inputs, stay)
        return layer

    def monitor(
        self, *, failures: Literal["known", "all"] | None = None, capacity: int | None = None
    ) -> Monitor:
        """A new monitor. The options are the command's `--failures` and `--capacity`."""
        options = _tool.flags({"failures": failures, "capacity": capacity})
        library = open_monitor_library(self._source, tuple(options))
        return Monitor(library) if library.compiled else TableMonitor(library, self._source)

    def explain(self, *, effort: int | None = None) -> Report:
        """Whether the spec can hold, shortest traces, conflicts, and what labels can ground."""
        options = _tool.flags({"effort": effort})
        return Report(
            *(self._source.answer("explain", *options, *form).result for form in (["--json"], []))
        )

    def check(
        self,
        log: str | os.PathLike[str] | Frame | None = None,
        *,
        html: str | os.PathLike[str] | None = None,
        csv: str | os.PathLike[str] | None = None,
        **options: str | int | bool | Sequence[str] | None,
    ) -> Report:
        """Checks an event log or a run's signals, in a file or a frame, or `trace="a;a,b;-"`.

        Other options are the command's: `case_column="order"`, `cases=True`, `open=True`.
        """
        if not isinstance(options.get("trace") or "", str):
            raise TypeError('a trace is text, such as "a;a,b;-"')
        paths = {"html": html, "csv": csv}
        files = {name: os.path.abspath(path) for name, path in paths.items() if path is not None}
        words, piped = _tool.flags({**options, **files, "json": True}), b""
        if isinstance(log, (str, os.PathLike)):
            words.append(os.path.abspath(log))
        elif log is not None:
            piped = _as_csv(log)
            words += ["--log-format=csv", "--encoding=utf-8", "-"]
        result, notes = self._source.run("check", *words, piped=piped)
        _tool.warn(note for note in notes if note not in self._notes)
        return Report(result)

    def show(self, format: Literal["dot", "svg", "hoa", "json"] = "dot") -> str:
        """The minimal automaton, as `ltlfc show` writes it. SVG needs Graphviz."""
        return self._source.answer("show", f"--format={format}").result

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        try:
            svg = self._source.answer("show", "--format=svg", *_DRAWING_LIMITS).result
        except Error as error:
            why = html.escape(str(error).splitlines()[0])
            return {"text/html": f"<pre>{html.escape(self.source)}</pre><p>Not drawn: {why}</p>"}
        return {"image/svg+xml": svg[svg.index("<svg") :]}

    def _repr_svg_(self) -> str | None:
        return self._repr_mimebundle_().get("image/svg+xml")

    def __repr__(self) -> str:
        text = " ".join(self.source.split())
        return f"<ltlfc.Spec {text if len(text) <= 60 else text[:57] + '...'}>"


def _is_file_name(text: str) -> bool:
    return len(text.split()) == 1 or os.path.isfile(text)


def compile(
    spec: str | os.PathLike[str],
    *,
    exclusive: bool = False,
    next: Literal["strong", "weak"] | None = None,
    at: Literal["first", "last"] | None = None,
    language: Literal["ltlf", "decl"] | None = None,
    dialect: Literal["standard", "alloy"] | None = None,
    semantics: Literal["exact", "product", "godel", "lukasiewicz"] | None = None,
    style: Literal["unrolled", "table"] | None = None,
    max_states: int | None = None,
    max_memory: int | None = None,
) -> Spec:
    """Reads a spec from text or from a `pathlib.Path`. The options are the command's."""
    if isinstance(spec, str):
        if spec.endswith((".ltlf", ".decl", ".hoa", ".json")) and _is_file_name(spec):
            raise InputError(f"a str is the spec itself; for a file, give pathlib.Path({spec!r})")
        contents, name = spec.encode(), "spec"
    else:
        contents, name = Path(spec).read_bytes(), Path(spec).name
    reading = {
        "exclusive": bool(exclusive),
        "next": next,
        "at": at,
        "language": language,
        "dialect": dialect,
        "max_states": max_states,
        "max_memory": max_memory,
    }
    layer_options = _tool.flags({"semantics": semantics, "style": style})
    return Spec(Source(contents, name, tuple(_tool.flags(reading))), tuple(layer_options))
