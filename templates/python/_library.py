"""The spec's names, and the compiled code in src/."""

import ctypes
import json
from ctypes import c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent
_SPEC = json.loads((_FOLDER / "spec.json").read_bytes())

SOURCE: str = _SPEC["source"]
SEMANTICS: str = _SPEC["semantics"]
STATES: int = _SPEC["states"]
RULES: tuple[str, ...] = tuple(_SPEC["rules"])
#: The values of each `oneof` variable; None for a Boolean.
VARIABLES: "dict[str, tuple[str, ...] | None]" = {
    name: values and tuple(values) for name, values in _SPEC["variables"].items()
}
#: The atom whose probability is in each column of a step.
COLUMNS: tuple[str, ...] = tuple(_SPEC["columns"])
WIDTH = len(COLUMNS)

_NATIVE = ctypes.CDLL(str(_FOLDER.resolve() / "_native.so"))


def _function(name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *arguments)((f"ltlfc_{name}", _NATIVE))


MONITOR_BYTES: int = _function("monitor_bytes", c_size_t)()
monitor_init = _function("monitor_init", None, c_void_p)
monitor_feed = _function("monitor_feed", None, c_void_p, c_void_p, c_size_t)
monitor_current = _function("monitor_current", c_int, c_void_p)
monitor_rule_verdict = _function("monitor_rule_verdict", c_int, c_void_p, c_size_t)
