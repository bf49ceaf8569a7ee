"""The terms of a trainer's recipes, as losses for your own PyTorch network.

`balance` and `self_training` take one classifier's logits, with the symbols last. `exclusive` says
whether those are the values of a `oneof`, or separate Booleans. With `lengths`, the first two
dimensions are sequences and steps, and what follows a sequence's end is ignored.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from ._engine import Variable
from ._tensors import TensorLayer

__all__ = ["accepted", "balance", "self_training"]


def _within(x: Tensor, lengths: Any) -> Tensor:
    """[batch, steps]: whether each step is part of its sequence."""
    if lengths is None:
        return torch.ones(x.shape[:2], dtype=torch.bool, device=x.device)
    ends = torch.as_tensor(lengths, device=x.device)
    return torch.arange(x.shape[1], device=x.device) < ends[:, None]


def _log_readings(logits: Tensor, lengths: Any, exclusive: bool) -> Tensor:
    """[rows, variables, values]: a Boolean is a variable of its own, with two values."""
    rows = logits if lengths is None else logits[_within(logits, lengths)]
    rows = rows.reshape(-1, logits.shape[-1]).float()
    pairs = rows[:, None] if exclusive else torch.stack([torch.zeros_like(rows), rows], -1)
    return pairs.log_softmax(-1)


def _log_mean(log_probs: Tensor) -> Tensor:
    return log_probs.logsumexp(0) - math.log(len(log_probs))


def balance(logits: Tensor, lengths: Any = None, *, exclusive: bool = True) -> Tensor:
    """The divergence of the batch's mean prediction from an even one.

    It keeps every symbol in use until the labels have given each its meaning. Fade it out then.
    """
    log_mean = _log_mean(_log_readings(logits, lengths, exclusive))
    return (log_mean.exp() * (log_mean + math.log(log_mean.shape[-1]))).sum()


def self_training(
    logits: Tensor,
    clean_logits: Tensor,
    lengths: Any = None,
    *,
    exclusive: bool = True,
    confidence: float = 0.8,
    alignment: float = 1.0,
) -> Tensor:
    """Cross-entropy from each distorted input to the symbol that its clean copy clearly shows.

    Clean predictions are first divided by their batch's mean raised to `alignment`, so that a
    common symbol does not swallow a rare one. The result is a mean over all the inputs.
    """
    clean = _log_readings(clean_logits.detach(), lengths, exclusive)
    sureness, symbols = (clean - alignment * _log_mean(clean)).softmax(-1).max(-1)
    read = _log_readings(logits, lengths, exclusive).gather(-1, symbols[..., None])[..., 0]
    return -torch.where(sureness > confidence, read, 0).sum() / len(read)


def _by_value(columns: Tensor, variable: Variable, complement: Callable[..., Tensor]) -> Tensor:
    """A variable's own columns; for a Boolean, after one that stands for false."""
    own = columns[..., variable.columns]
    return own if variable.values else torch.cat([complement(own), own], -1)


def accepted(
    layer: TensorLayer,
    logits: Tensor,
    lengths: Any = None,
    *,
    progress: float = 1.0,
    sharpness: float = 0.3,
    ramp: float = 0.4,
    rarity: float = 0.5,
) -> Tensor:
    """The objective for recordings that all follow the spec, and have no other label.

    It is the mean cross-entropy between each step's prediction p and its posterior given
    acceptance, which is held fixed. That posterior comes from `(p / mean ** rarity) ** sharpness`,
    with the batch's mean prediction. The sharpness is below 1 because neighbouring steps are not
    independent evidence. So that no early alignment locks in, it rises from near 0 until
    `progress`, the share of the run that is done, reaches `ramp`.

    `layer` must take logits; its `stay` applies. A recording that cannot be accepted adds nothing.
    """
    if layer.inputs != "logits":
        raise ValueError('this loss needs a layer that was made with inputs="logits"')
    within = _within(logits, lengths)[..., None]
    logits, steps = torch.where(within, logits.float(), 0), within.sum()
    log_probs = {
        variable: _by_value(logits, variable, torch.zeros_like).log_softmax(-1)
        for variable in layer.engine.variables
        if not variable.given
    }
    with torch.no_grad():
        tempered = logits.clone()
        sharpness *= min(1, max(0.01, progress / ramp)) if ramp else 1
        for variable, log_p in log_probs.items():
            mean = (log_p.exp() * within).sum((0, 1)) / steps
            evidence = sharpness * (log_p - rarity * mean.clamp_min(1e-6).log())
            tempered[..., variable.columns] = evidence if variable.values else evidence.diff()
        posterior = layer.posterior(tempered, lengths)
        counts = within & layer(tempered, lengths)[:, 1, None, None].isfinite()
    loss = logits.new_zeros(())
    for variable, log_p in log_probs.items():
        target = _by_value(posterior, variable, lambda p: 1 - p) * counts
        loss = loss - torch.where(target > 0, target * log_p, 0).sum() / steps
    return loss
