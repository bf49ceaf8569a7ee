"""The terms of a trainer's recipes, as losses for your own PyTorch network.

`balance` and `self_training` take one classifier's logits, with the symbols last. `exclusive` says
whether those are the values of a `oneof`, or separate Booleans. With `lengths`, the first two
dimensions are sequences and steps, and what follows a sequence's end is ignored.
"""

from __future__ import annotations

import math
from typing import Any

import torch
from torch import Tensor

from ._engine import Variable
from ._tensors import TensorLayer

__all__ = ["AcceptedLoss", "balance", "self_training"]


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


class AcceptedLoss(torch.nn.Module):
    """The objective for recordings that all follow the spec, with no other label.

    It is the cross-entropy between each step's prediction p and its posterior given acceptance,
    which is held fixed. That posterior comes from `(p / prior ** prior_power) ** scale`, where the
    prior is a running mean of the predictions. `scale` is below 1 because neighbouring steps are
    not independent evidence, and rises from near 0 over the first `ramp` of the run, so that no
    early alignment locks in.

    `layer` must take logits; its `stay` applies. A recording that cannot be accepted adds nothing.
    """

    prior: Tensor

    def __init__(
        self,
        layer: TensorLayer,
        *,
        scale: float = 0.3,
        ramp: float = 0.4,
        prior_power: float = 0.5,
        momentum: float = 0.9,
    ) -> None:
        super().__init__()
        if layer.inputs != "logits":
            raise ValueError('AcceptedLoss needs a layer that was made with inputs="logits"')
        self.layer, self.scale, self.ramp = layer, scale, ramp
        self.prior_power, self.momentum = prior_power, momentum
        self._learned = [it for it in layer.engine.variables if not it.given]
        if not self._learned:
            raise ValueError("every variable of the spec is given, so there is nothing to learn")
        sizes = [len(it.values or "01") for it in self._learned]
        self.register_buffer("prior", torch.cat([torch.full((n,), 1 / n) for n in sizes]))

    def _by_value(self, columns: Tensor, variable: Variable, complement: Any) -> Tensor:
        own = columns[..., variable.columns]
        return own if variable.values else torch.cat([complement(own), own], -1)

    def _posterior(self, logits: Tensor, evidence: Tensor, lengths: Any) -> Tensor:
        """From the learned variables' log-weights to their probabilities, both by value."""
        tempered, first = logits.detach().clone(), 0
        for variable in self._learned:
            own = evidence[..., first : first + len(variable.values or "01")]
            tempered[..., variable.columns] = own if variable.values else own.diff()
            first += own.shape[-1]
        posterior = self.layer.posterior(tempered, lengths)
        parts = [self._by_value(posterior, it, lambda p: 1 - p) for it in self._learned]
        return torch.cat(parts, -1) * self.layer(tempered, lengths)[:, 1, None, None].isfinite()

    def forward(self, logits: Tensor, lengths: Any = None, progress: float = 1.0) -> Tensor:
        """`logits` is the layer's input, and `progress` the share of the run that is done."""
        within = _within(logits, lengths)[..., None]
        logits = torch.where(within, logits.float(), 0)
        parts = [self._by_value(logits, it, torch.zeros_like) for it in self._learned]
        log_probs = torch.cat([part.log_softmax(-1) for part in parts], -1)
        with torch.no_grad():
            if self.training:
                mean = (log_probs.exp() * within).sum((0, 1)) / within.sum()
                self.prior.lerp_(mean.to(self.prior), 1 - self.momentum)
            scale = self.scale * (min(1, max(0.01, progress / self.ramp)) if self.ramp else 1)
            log_prior = self.prior.clamp_min(1e-6).log().to(log_probs)
            evidence = scale * (log_probs - self.prior_power * log_prior)
            target = self._posterior(logits, evidence, lengths) * within
        return -torch.where(target > 0, target * log_probs, 0).sum() / within.sum()
