"""The layer as PyTorch operators, on float32 tensors of any device."""

from __future__ import annotations

import ctypes
import re
from typing import Any

import torch
from torch import Tensor

from ._engine import ANSWER, DECODE, DIFFERENTIATE, POSTERIOR, Engine, Query

#: A query's first fields: the question, the kind of inputs, stay, and whether x was rounded.
Settings = tuple[int, int, float, bool]

# Each generated package has a copy of this module.
_NAMESPACE = "ltlfc_" + re.sub(r"\W", "_", __package__ or "", flags=re.ASCII)
_SETTINGS = "str key, int question, int inputs, float stay, bool rounded"


def _find_thread_pool() -> int | None:
    """The OpenMP that PyTorch is linked with. Without one, the layer runs on a single thread."""
    parallel = getattr(ctypes.CDLL(torch._C.__file__), "GOMP_parallel", None)
    return ctypes.cast(parallel, ctypes.c_void_p).value if parallel else None


_PARALLEL = _find_thread_pool()


def _find_engine(key: str) -> Engine:
    if key not in Engine.loaded:
        raise RuntimeError("this graph's spec is not loaded: make its layer in this process first")
    return Engine.loaded[key]


def _query(settings: Settings, x: Tensor, *rows: Tensor | None) -> Query:
    """`rows` are the lengths, and perhaps the outcomes. All must outlive the query."""
    pointers = [None if it is None else it.data_ptr() for it in rows]
    return Query(*settings, x.shape[0], x.shape[1], x.data_ptr(), *pointers)


def _new_result(engine: Engine, question: int, x: Tensor) -> Tensor:
    shape = engine.result_shape(question, x.shape[0], x.shape[1])
    return x.new_empty(shape, dtype=torch.int32 if question >= DECODE else torch.float32)


def _new_gradient(query: Query, x: Tensor, grad_result: Tensor) -> Tensor:
    grad_x = x.new_empty(x.shape)
    query.grad_result, query.grad_x = grad_result.data_ptr(), grad_x.data_ptr()
    return grad_x


def _answer_on_cpu(engine: Engine, query: Query, x: Tensor) -> tuple[Tensor, Tensor, int]:
    """Returns the result, and the workspace and number of shares that its gradient needs."""
    engine.check(query)
    shares = engine.shares(query, torch.get_num_threads() if _PARALLEL else 1)
    result = _new_result(engine, query.question, x)
    workspace = x.new_empty(engine.workspace_bytes(query, shares) // 4)
    query.write_to(result.data_ptr())
    engine.run(ANSWER, query, workspace.data_ptr(), shares, _PARALLEL)
    return result, workspace, shares


class EagerAnswer(torch.autograd.Function):
    """What `answer` does for a CPU tensor outside any graph, in a fraction of the time: it skips
    the dispatcher, and keeps the workspace for the gradient."""

    @staticmethod
    def forward(
        ctx: Any, x: Tensor, lengths: Tensor | None, engine: Engine, settings: Settings
    ) -> Tensor:
        result, workspace, shares = _answer_on_cpu(engine, _query(settings, x, lengths), x)
        ctx.save_for_backward(x, lengths, workspace)
        ctx.call = engine, settings, shares
        return result

    @staticmethod
    def backward(ctx: Any, grad_result: Tensor) -> tuple[Tensor | None, ...]:
        _refuse_second_derivative()
        (x, lengths, workspace), (engine, settings, shares) = ctx.saved_tensors, ctx.call
        query, grad_result = _query(settings, x, lengths), grad_result.contiguous()
        grad_x = _new_gradient(query, x, grad_result)
        engine.run(DIFFERENTIATE, query, workspace.data_ptr(), shares, _PARALLEL)
        return grad_x, None, None, None


def _refuse_second_derivative() -> None:
    if torch.is_grad_enabled():
        raise RuntimeError("the layer has no second derivative, so create_graph must be False")


def _placed(device: torch.device | str, *tensors: Tensor | None) -> list[Any]:
    return [None if it is None else it.to(device).contiguous() for it in tensors]


def answer_directly(
    engine: Engine,
    settings: Settings,
    x: Tensor,
    lengths: Tensor | None,
    accepted: Tensor | None,
    seed: Tensor | None,
) -> Tensor:
    """Runs on the tensors' own device if the engine can, and otherwise on the CPU."""
    number, accelerator = 0 if seed is None else int(seed), engine.accelerators.get(x.device.type)
    if accelerator:
        inputs = _placed(x.device, x, lengths, accepted)
        query, result = _query(settings, *inputs), _new_result(engine, settings[0], x)
        query.seed = number
        query.write_to(result.data_ptr())
        if accelerator(ANSWER, query, x.device):
            return result
    inputs = _placed("cpu", x, lengths, accepted)
    query = _query(settings, *inputs)
    query.seed = number
    return _answer_on_cpu(engine, query, inputs[0])[0].to(x.device)


@torch.library.custom_op(
    f"{_NAMESPACE}::answer",
    mutates_args=(),
    schema=f"(Tensor x, Tensor? lengths, Tensor? accepted, Tensor? seed, {_SETTINGS}) -> Tensor",
)
def answer(x: Tensor, lengths: Any, accepted: Any, seed: Any, key: str, *settings: Any) -> Tensor:
    return answer_directly(_find_engine(key), settings, x, lengths, accepted, seed)


@torch.library.custom_op(
    f"{_NAMESPACE}::gradient",
    mutates_args=(),
    schema=f"(Tensor x, Tensor? lengths, Tensor grad_result, {_SETTINGS}) -> Tensor",
)
def gradient(x: Tensor, lengths: Any, grad_result: Tensor, key: str, *settings: Any) -> Tensor:
    """Sweeps forwards again, so that a graph holds no workspace, whose size it could not know."""
    engine, device = _find_engine(key), x.device
    accelerator = engine.accelerators.get(device.type)
    if accelerator:
        x, lengths, grad_result = _placed(device, x, lengths, grad_result)
        query = _query(settings, x, lengths)
        grad_x = _new_gradient(query, x, grad_result)
        if accelerator(DIFFERENTIATE, query, device):
            return grad_x
    x, lengths, grad_result = _placed("cpu", x, lengths, grad_result)
    query = _query(settings, x, lengths)
    _, workspace, shares = _answer_on_cpu(engine, query, x)
    grad_x = _new_gradient(query, x, grad_result)
    engine.run(DIFFERENTIATE, query, workspace.data_ptr(), shares, _PARALLEL)
    return grad_x.to(device)


@answer.register_fake
def _(x: Tensor, lengths: Any, accepted: Any, seed: Any, key: str, question: int, *_: Any) -> Tensor:
    return _new_result(_find_engine(key), question, x)


@gradient.register_fake
def _(x: Tensor, *_: Any) -> Tensor:
    return x.new_empty(x.shape)


def _remember(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    x, lengths, _, _, *ctx.settings = inputs
    ctx.save_for_backward(x, lengths)
    if ctx.settings[1] >= POSTERIOR:
        ctx.mark_non_differentiable(output)


def _backward(ctx: Any, grad_result: Tensor) -> tuple[Tensor | None, ...]:
    _refuse_second_derivative()
    return gradient(*ctx.saved_tensors, grad_result, *ctx.settings), *[None] * 8


answer.register_autograd(_backward, setup_context=_remember)
