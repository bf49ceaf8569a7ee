"""Temporal logic as differentiable layers, monitors and checks.

spec = ltlfc.compile("G(a -> F b)", exclusive=True)
spec.layer(inputs="logits"), spec.monitor(), spec.explain(), spec.check(log), spec.columns
"""

import importlib
from typing import TYPE_CHECKING, Any

from ._errors import Error, InputError, LimitError, SpecWarning, ToolchainError
from ._monitor import Moment, Monitor, Verdict
from ._questions import Questions as Layer
from ._spec import Report, Spec, compile
from ._tool import version as _version

if TYPE_CHECKING:
    from . import losses as losses

__all__ = [
    "Error",
    "InputError",
    "Layer",
    "LimitError",
    "Moment",
    "Monitor",
    "Report",
    "Spec",
    "SpecWarning",
    "ToolchainError",
    "Verdict",
    "compile",
]


def __getattr__(name: str) -> Any:
    """`losses` imports PyTorch, so it waits to be asked for."""
    if name == "losses":
        return importlib.import_module(".losses", __name__)
    if name == "__version__":
        return _version()
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
