"""What a layer can be asked, whatever holds the numbers."""

from __future__ import annotations

import importlib.util
from collections.abc import Sequence
from typing import Any, TypeVar

from ._engine import DECODE, INPUTS, OUTCOME, POSTERIOR, PREFIXES, SAMPLE, STATES, Engine

#: A PyTorch tensor or a NumPy array. Results are of the same kind.
Array = TypeVar("Array")


def check_rows(name: str, shape: Sequence[int], batch: int) -> None:
    if len(shape) != 1 or shape[0] != batch:
        raise ValueError(f"{name} must have the shape [{batch}], not {list(shape)}")


class Questions:
    """A spec as a differentiable function of a sequence of uncertain symbols.

    `x` is [batch, steps, width]: a column for each Boolean and for each value of a `oneof`.
    `inputs` says whether it holds "probs", "log_probs" or "logits". `lengths` is [batch], and
    defaults to all the steps; what follows a sequence's end is ignored, and its results are 0.

    With `stay`, a learned variable keeps its value from one step to the next with those prior
    odds. The layer computes in float32, and has no parameters.
    """

    engine: Engine
    inputs: str = "probs"
    stay: float | None = None

    def _configure(self, inputs: str, stay: float | None) -> None:
        if inputs not in INPUTS:
            raise ValueError(f'inputs must be "probs", "log_probs" or "logits", not {inputs!r}')
        if stay is not None:
            stay = float(stay)
            if not 1e-30 < stay <= 1:
                raise ValueError(f"stay must be above 0 and at most 1, or None, not {stay}")
            self._need_probabilities("stay")
            if not self.engine.can_stay(stay):
                raise ValueError(
                    "the spec is too large for stay: its states times the combinations of its "
                    "variables' values may come to at most 262,144"
                )
        self.inputs, self.stay = inputs, stay

    def _need_probabilities(self, what: str) -> None:
        if self.engine.semantics != "exact":
            raise ValueError(
                f"{what} needs the exact semantics: {self.engine.semantics} truths are not "
                "probabilities"
            )

    def _check_shape(self, shape: Sequence[int]) -> None:
        columns = self.engine.columns
        if len(shape) != 3 or shape[2] != len(columns) or shape[1] == 0:
            raise ValueError(
                f"{self.inputs} must have the shape [batch, steps, {len(columns)}], with at least "
                f"one step and the columns {list(columns)}, not {list(shape)}"
            )

    def _ask(
        self, question: int, x: Array, lengths: Any, accepted: Any = True, generator: Any = None
    ) -> Array:
        from ._arrays import ask

        return ask(self, question, x, lengths, accepted, generator)

    def forward(self, probs: Array, lengths: Any = None) -> Array:
        """[batch, 2]: the log-probabilities that the spec rejects and accepts each sequence.

        That is ready for `nll_loss`, with the label 1 for accepted.
        """
        return self._ask(OUTCOME, probs, lengths)

    def prefixes(self, x: Array, lengths: Any = None) -> Array:
        """[batch, steps, 2]: the same after every step. Differentiable."""
        return self._ask(PREFIXES, x, lengths)

    def states(self, x: Array, lengths: Any = None) -> Array:
        """[batch, steps, states]: the states' log-probabilities after every step. Differentiable.

        States are numbered as `ltlfc show` numbers them.
        """
        return self._ask(STATES, x, lengths)

    def posterior(self, x: Array, lengths: Any = None, accepted: Any = True) -> Array:
        """[batch, steps, width]: each symbol's probability, given the outcome. Not differentiable.

        `accepted` is the outcome of all the sequences, or of each. An impossible one gives zeros.
        """
        self._need_probabilities("posterior")
        return self._ask(POSTERIOR, x, lengths, accepted)

    def decode(self, x: Array, lengths: Any = None, accepted: Any = True) -> Array:
        """[batch, steps, variables]: the likeliest trace with that outcome, as value numbers.

        They are -1 after a sequence's end, and where the outcome is impossible.
        """
        self._need_probabilities("decode")
        return self._ask(DECODE, x, lengths, accepted)

    def sample(
        self, x: Array, lengths: Any = None, accepted: Any = True, *, generator: Any = None
    ) -> Array:
        """As `decode`, but drawn by its probability.

        `generator` is one of the library that `x` is from; the default is its global one.
        """
        self._need_probabilities("sample")
        return self._ask(SAMPLE, x, lengths, accepted, generator)

    def extra_repr(self) -> str:
        engine = self.engine
        return (
            f"width={len(engine.columns)}, states={engine.state_count}, "
            f"semantics={engine.semantics}, inputs={self.inputs}, stay={self.stay}"
        )


class ArrayLayer(Questions):
    """The layer where there is no PyTorch."""

    def __init__(self, engine: Engine, inputs: str = "probs", stay: float | None = None) -> None:
        self.engine = engine
        self._configure(inputs, stay)

    def __call__(self, probs: Array, lengths: Any = None) -> Array:
        return self.forward(probs, lengths)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.extra_repr()})"


def layer_class() -> Any:
    """TensorLayer, which is a `torch.nn.Module`, if PyTorch is installed; else ArrayLayer."""
    if importlib.util.find_spec("torch") is None:
        return ArrayLayer
    from ._tensors import TensorLayer

    return TensorLayer
