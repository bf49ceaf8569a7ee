"""The spec's names, and the compiled code in src/."""

import ctypes
import json
from ctypes import c_bool, c_int, c_int64, c_size_t, c_uint64, c_void_p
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
#: The type of each signal: "double", "float", "int" or "time".
SIGNALS: dict[str, str] = _SPEC["signals"]
#: The clock's unit; None without a clock.
UNIT: "str | None" = _SPEC["unit"]
#: Which failures the monitor counts: "none", "known" or "all".
FAILURES: str = _SPEC["failures"]
#: Why the spec has no layer; None if it has one.
NO_LAYER: "str | None" = _SPEC["no_layer"]
#: The atom whose probability is in each column of a step.
COLUMNS: tuple[str, ...] = tuple(_SPEC["columns"])
WIDTH = len(COLUMNS)

_NATIVE = ctypes.CDLL(str(_FOLDER.resolve() / "_native.so"))


def _function(name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *arguments)((f"ltlfc_{name}", _NATIVE))


class _Moment(ctypes.Structure):
    _fields_ = [("step", c_uint64), *([("time", c_int64)] if UNIT else [])]


MONITOR_BYTES: int = _function("monitor_bytes", c_size_t)()
monitor_init = _function("monitor_init", None, c_void_p)
monitor_feed = _function("monitor_feed", None, c_void_p, c_void_p, c_void_p, c_size_t)
monitor_current = _function("monitor_current", c_int, c_void_p)
monitor_rule_verdict = _function("monitor_rule_verdict", c_int, c_void_p, c_size_t)
monitor_finish = _function("monitor_finish", c_bool, c_void_p)
monitor_reset_rule = _function("monitor_reset_rule", None, c_void_p, c_size_t)
if FAILURES != "none":
    monitor_failures = _function("monitor_failures", c_uint64, c_void_p, c_size_t)
    monitor_last_failure = _function("monitor_last_failure", _Moment, c_void_p, c_size_t)
if FAILURES == "all":
    monitor_close = _function("monitor_close", None, c_void_p)
if UNIT:
    monitor_advance = _function("monitor_advance", c_int, c_void_p, c_int64)
    monitor_overflowed = _function("monitor_overflowed", c_bool, c_void_p)
