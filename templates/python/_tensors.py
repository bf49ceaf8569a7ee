"""The layer as a `torch.nn.Module`."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor

from ._engine import DECODE, INPUTS, POSTERIOR, SAMPLE, Engine
from ._operators import EagerAnswer, answer, answer_directly, place
from ._questions import Questions, check_rows


def _lengths(lengths: Any, batch: int) -> Tensor | None:
    if lengths is None:
        return None
    tensor = lengths if isinstance(lengths, Tensor) else torch.tensor(lengths, device="cpu")
    if tensor.is_floating_point() or tensor.is_complex() or tensor.dtype == torch.bool:
        if tensor.numel():
            raise TypeError(f"lengths must be integers, not {tensor.dtype}")
    check_rows("lengths", tensor.shape, batch)
    return tensor.int()


def _outcomes(accepted: Any, batch: int) -> Tensor | None:
    if accepted is True:
        return None
    tensor = accepted if isinstance(accepted, Tensor) else torch.tensor(accepted, device="cpu")
    if tensor.is_floating_point() and tensor.numel():
        raise TypeError(f"accepted must be Booleans or integers, not {tensor.dtype}")
    if tensor.dim():
        check_rows("accepted", tensor.shape, batch)
    return tensor.bool().expand(batch)


def _is_traced(x: Tensor) -> bool:
    """Whether something records this call, or stands in for its numbers."""
    return (
        torch.compiler.is_compiling()
        or type(x) not in (Tensor, torch.nn.Parameter)
        or torch.jit.is_tracing()
        or torch._C._len_torch_dispatch_stack() > 0
    )


def _is_autocast(x: Tensor) -> bool:
    return x.device.type != "meta" and torch.is_autocast_enabled(x.device.type)


class TensorLayer(Questions, torch.nn.Module):
    __doc__ = Questions.__doc__

    def __init__(self, engine: Engine, inputs: str = "probs", stay: float | None = None) -> None:
        super().__init__()
        self.engine = engine
        self._configure(inputs, stay)

    def _ask(
        self, question: int, x: Any, lengths: Any, accepted: Any = True, generator: Any = None
    ) -> Any:
        if not isinstance(x, Tensor):
            return super()._ask(question, x, lengths, accepted, generator)
        if not x.is_floating_point():
            raise TypeError(f"{self.inputs} must be a tensor of floats, not {x.dtype}")
        self._check_shape(x.shape)
        lengths, accepted = _lengths(lengths, x.shape[0]), _outcomes(accepted, x.shape[0])
        seed = None
        if question == SAMPLE and generator is None:
            seed = torch.randint(2**62, (), device="cpu")
        elif question == SAMPLE:
            seed = torch.randint(2**62, (), generator=generator, device=generator.device)

        settings = question, INPUTS.index(self.inputs), self.stay or 0.0, x.dtype.itemsize < 4
        floats = x if x.dtype == torch.float32 else x.float()
        if _is_traced(x) or not (x.is_cpu or x.is_cuda):
            floats = floats if question < POSTERIOR else floats.detach()
            result = answer(floats, lengths, accepted, seed, self.engine.key, *settings)
        elif question < POSTERIOR:
            inputs = place(self.engine, settings, floats, lengths)
            result = EagerAnswer.apply(*inputs, self.engine, settings).to(x.device)
        else:
            result = answer_directly(self.engine, settings, floats, lengths, accepted, seed)
        if question >= DECODE:
            return result.long()
        # Autocast keeps log_softmax and the losses in float32 too.
        keep = x.dtype == torch.float32 or (x.dtype.itemsize < 4 and _is_autocast(x))
        return result if keep else result.to(x.dtype)
