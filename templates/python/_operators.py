"""The layer as PyTorch operators, on float32 tensors of any device."""

from __future__ import annotations

import ctypes
import functools
import re
import warnings
from typing import Any

import torch
from torch import Tensor

from ._cuda import Kernels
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
_CPU = torch.device("cpu")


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


def _gpu_of(device: torch.device) -> int | None:
    """Its number, if it is NVIDIA's: PyTorch calls AMD's "cuda" too."""
    return device.index if device.type == "cuda" and torch.version.cuda else None


@functools.cache
def _kernels(engine: Engine) -> Kernels:
    return Kernels((engine.folder / "layer.cu").read_bytes())


def _home(engine: Engine, settings: Settings, device: torch.device) -> torch.device:
    """Where a tensor's question is answered: on its own GPU, or else on the CPU."""
    gpu = _gpu_of(device)
    if gpu is None:
        return _CPU
    refusal = _kernels(engine).refusal(settings[0], settings[2], gpu)
    if refusal:
        warnings.warn(f"the layer copies CUDA tensors to the CPU: {refusal}", stacklevel=2)
    return _CPU if refusal else device


def place(engine: Engine, settings: Settings, x: Tensor, *rows: Tensor | None) -> list[Any]:
    """Moves x, the lengths and any others to where the question is answered. On a GPU nothing
    waits, so only lengths that come from the CPU can be checked."""
    home = _home(engine, settings, x.device)
    on_gpu = _gpu_of(home) is not None
    if on_gpu and rows[0] is not None and rows[0].is_cpu:
        lengths = rows[0].contiguous()
        engine.check(_query(settings, x, lengths), values=False)
    return [
        None if it is None else it.to(home, non_blocking=on_gpu).contiguous() for it in (x, *rows)
    ]


def _run(engine: Engine, task: int, query: Query, workspace: Tensor, shares: int) -> None:
    gpu = _gpu_of(workspace.device)
    if gpu is None:
        engine.run(task, query, workspace.data_ptr(), shares, _PARALLEL)
    else:
        stream = torch.cuda.current_stream(gpu).cuda_stream
        _kernels(engine).run(task, query, workspace.data_ptr(), gpu, stream)


def _answer(engine: Engine, query: Query, x: Tensor) -> tuple[Tensor, Tensor, int]:
    """Returns the result, and the workspace and number of shares that its gradient needs."""
    if _gpu_of(x.device) is None:
        engine.check(query)
        shares = engine.shares(query, torch.get_num_threads() if _PARALLEL else 1)
        size = engine.workspace_bytes(query, shares)
    else:
        shares, size = 1, _kernels(engine).workspace_bytes(query)
    result, workspace = _new_result(engine, query.question, x), x.new_empty(size // 4)
    query.write_to(result.data_ptr())
    _run(engine, ANSWER, query, workspace, shares)
    return result, workspace, shares


class EagerAnswer(torch.autograd.Function):
    """What `answer` does for placed tensors that nothing traces, in a fraction of the time: it
    skips the dispatcher, and keeps the workspace for the gradient."""

    @staticmethod
    def forward(
        ctx: Any, x: Tensor, lengths: Tensor | None, engine: Engine, settings: Settings
    ) -> Tensor:
        result, workspace, shares = _answer(engine, _query(settings, x, lengths), x)
        ctx.save_for_backward(x, lengths, workspace)
        ctx.call = engine, settings, shares
        return result

    @staticmethod
    def backward(ctx: Any, grad_result: Tensor) -> tuple[Tensor | None, ...]:
        _refuse_second_derivative()
        (x, lengths, workspace), (engine, settings, shares) = ctx.saved_tensors, ctx.call
        query, grad_result = _query(settings, x, lengths), grad_result.contiguous()
        grad_x = _new_gradient(query, x, grad_result)
        _run(engine, DIFFERENTIATE, query, workspace, shares)
        return grad_x, None, None, None


def _refuse_second_derivative() -> None:
    if torch.is_grad_enabled():
        raise RuntimeError("the layer has no second derivative, so create_graph must be False")


def answer_directly(
    engine: Engine,
    settings: Settings,
    x: Tensor,
    lengths: Tensor | None,
    accepted: Tensor | None,
    seed: Tensor | None,
) -> Tensor:
    inputs = place(engine, settings, x, lengths, accepted)
    query = _query(settings, *inputs)
    query.seed = 0 if seed is None else int(seed)
    return _answer(engine, query, inputs[0])[0].to(x.device)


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
    x, lengths, grad_result = place(engine, settings, x, lengths, grad_result)
    query = _query(settings, x, lengths)
    _, workspace, shares = _answer(engine, query, x)
    grad_x = _new_gradient(query, x, grad_result)
    _run(engine, DIFFERENTIATE, query, workspace, shares)
    return grad_x.to(device)


@answer.register_fake
def _(
    x: Tensor, lengths: Any, accepted: Any, seed: Any, key: str, question: int, *_: Any
) -> Tensor:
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
