"""The layer on NumPy arrays."""

from __future__ import annotations

from typing import Any

import numpy as np

from ._engine import ANSWER, DECODE, INPUTS, SAMPLE, Query
from ._questions import Questions, check_rows


def _lengths(lengths: Any, batch: int) -> Any:
    array = np.asarray(lengths)
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(f"lengths must be integers, not {array.dtype}")
    check_rows("lengths", array.shape, batch)
    return np.ascontiguousarray(array, np.int32)


def _outcomes(accepted: Any, batch: int) -> Any:
    array = np.asarray(accepted)
    if array.size and array.dtype.kind not in "biu":
        raise TypeError(f"accepted must be Booleans or integers, not {array.dtype}")
    if array.ndim:
        check_rows("accepted", array.shape, batch)
    return np.ascontiguousarray(np.broadcast_to(array != 0, (batch,)))


def ask(
    layer: Questions, question: int, x: Any, lengths: Any, accepted: Any, generator: Any
) -> Any:
    if not isinstance(x, np.ndarray) or x.dtype.kind != "f":
        found = x.dtype if isinstance(x, np.ndarray) else type(x).__name__
        raise TypeError(f"{layer.inputs} must be a tensor or an array of floats, not {found}")
    layer._check_shape(x.shape)
    engine, (batch, steps, _) = layer.engine, x.shape
    columns = np.require(x, np.float32, ["C", "A"])
    lengths = _lengths(np.full(batch, steps) if lengths is None else lengths, batch)
    accepted = _outcomes(accepted, batch)
    query = Query(question, INPUTS.index(layer.inputs), layer.stay or 0, x.itemsize < 4)
    query.batch, query.steps, query.x = batch, steps, columns.ctypes.data
    query.lengths, query.accepted = lengths.ctypes.data, accepted.ctypes.data
    if question == SAMPLE:
        query.seed = int.from_bytes((generator or np.random).bytes(8), "little")
    engine.check(query)
    traces = question >= DECODE
    result = np.empty(engine.result_shape(question, batch, steps), np.int32 if traces else "f")
    workspace = np.empty(engine.workspace_bytes(query), np.uint8)
    query.write_to(result.ctypes.data)
    engine.run(ANSWER, query, workspace.ctypes.data)
    return result.astype(np.int64 if traces else x.dtype, copy=False)
