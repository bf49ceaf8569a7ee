"""This package's layer."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ._engine import Engine
from ._questions import layer_class

if TYPE_CHECKING:
    from ._tensors import TensorLayer as _Base
else:
    _Base = layer_class()


def _engine() -> Engine:
    return _ENGINE


_ENGINE = Engine(Path(__file__).parent, reopen=(_engine, ()))


class Layer(_Base):
    __doc__ = _Base.__doc__
    engine = _ENGINE

    def __init__(self, inputs: str = "probs", stay: float | None = None) -> None:
        super().__init__(_ENGINE, inputs, stay)
