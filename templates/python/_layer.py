"""The generated layer, under autograd."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch

from . import _library
from ._library import COLUMNS, SEMANTICS, STATES, WIDTH

_CPU = torch.device("cpu")


class _Automaton(torch.autograd.Function):
    """Takes contiguous CPU tensors of float32 and int32."""

    @staticmethod
    def forward(ctx: Any, probs: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        batch, steps, _ = probs.shape
        inputs = probs.data_ptr(), lengths.data_ptr(), batch, steps
        fault = _library.first_fault(*inputs)
        if fault < batch:
            raise ValueError(_describe_fault(probs, lengths, fault))
        log_probs = probs.new_empty(batch, 2)
        workspace = probs.new_empty(_library.workspace_bytes(batch, steps) // 4)
        _library.forward(*inputs, log_probs.data_ptr(), workspace.data_ptr())
        ctx.save_for_backward(probs, lengths, workspace)
        return log_probs

    @staticmethod
    def backward(ctx: Any, grad_log_probs: torch.Tensor) -> tuple[torch.Tensor, None]:
        if torch.is_grad_enabled():
            raise RuntimeError("the layer has no second derivative, so create_graph must be False")
        probs, lengths, workspace = ctx.saved_tensors
        batch, steps, _ = probs.shape
        grad_log_probs = grad_log_probs.contiguous()
        grad_probs = probs.new_empty(probs.shape)
        _library.backward(
            probs.data_ptr(),
            lengths.data_ptr(),
            batch,
            steps,
            grad_log_probs.data_ptr(),
            grad_probs.data_ptr(),
            workspace.data_ptr(),
        )
        return grad_probs, None


def _describe_fault(probs: torch.Tensor, lengths: torch.Tensor, row: int) -> str:
    length, steps = int(lengths[row]), probs.shape[1]
    if not 1 <= length <= steps:
        return f"lengths[{row}] is {length}, but must be from 1 to {steps}, the steps in probs"
    step, column = divmod(int((probs[row, :length] - 0.5).abs().argmax()), WIDTH)
    return (
        f"probs[{row}, {step}, {column}] is {float(probs[row, step, column]):g}, which is no "
        "probability: apply softmax to each oneof and sigmoid to each Boolean first"
    )


def _check_probs(probs: torch.Tensor) -> None:
    if not isinstance(probs, torch.Tensor) or not probs.is_floating_point():
        found = probs.dtype if isinstance(probs, torch.Tensor) else type(probs).__name__
        raise TypeError(f"probs must be a tensor of floats, not {found}")
    if probs.dim() != 3 or probs.shape[2] != WIDTH or probs.shape[1] == 0:
        raise ValueError(
            f"probs must have the shape [batch, steps, {WIDTH}], with at least one step and the "
            f"columns {list(COLUMNS)}, not {list(probs.shape)}"
        )


def _native_lengths(
    lengths: torch.Tensor | Sequence[int] | None, batch: int, steps: int
) -> torch.Tensor:
    if lengths is None or (batch == 0 and len(lengths) == 0):
        return torch.full((batch,), steps, dtype=torch.int32, device=_CPU)
    tensor = torch.as_tensor(lengths, device=_CPU)
    if tensor.is_floating_point() or tensor.is_complex() or tensor.dtype == torch.bool:
        raise TypeError(f"lengths must be integers, not {tensor.dtype}")
    if tensor.shape != (batch,):
        raise ValueError(f"lengths must have the shape [{batch}], not {list(tensor.shape)}")
    return tensor.int().contiguous()


class Layer(torch.nn.Module):
    """The log-probabilities that the spec rejects and accepts each sequence.

    `probs` is [batch, steps, WIDTH], with the columns that COLUMNS names. `lengths` is [batch],
    and defaults to all the steps; what follows a sequence's end is ignored. The result is
    [batch, 2], ready for `nll_loss` with the label 1 for accepted. It is computed in float32 on
    the CPU, and has the device and dtype of `probs`. The layer has no parameters.
    """

    def forward(
        self, probs: torch.Tensor, lengths: torch.Tensor | Sequence[int] | None = None
    ) -> torch.Tensor:
        _check_probs(probs)
        native = _native_lengths(lengths, probs.shape[0], probs.shape[1])
        if probs.is_cpu and probs.dtype == torch.float32:
            return _Automaton.apply(probs.contiguous(), native)
        return _Automaton.apply(probs.to(_CPU, torch.float32).contiguous(), native).to(probs)

    def extra_repr(self) -> str:
        return f"width={WIDTH}, states={STATES}, semantics={SEMANTICS}"
