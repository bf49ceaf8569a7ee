"""Friends and smokers in PyTorch, factored as ltlfc factors it, on one thread.

It starts from the weights in a saved theory, so both sides take the same steps.
"""

import json
import time
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor

RATE, PENALTY, DECAY, EPSILON, HARMONIC_SHIFT = 1e-3, 1e-3, 0.9, 1e-10, 1e-4


class Smokers:
    """Every block of W that one person's vector multiplies is a slice of one matrix, so a single
    product serves all three predicates. W is symmetric, so its lower block is left out."""

    def __init__(self, model: Path, given: dict[str, list[float]]) -> None:
        with safe_open(model, "pt") as file:
            names = json.loads(file.metadata()["domain.person"])
            people = file.get_tensor("domain.person")
            w, v, b, u = (
                [file.get_tensor(f"predicate.{name}.{part}") for name in "SCF"] for part in "WVbu"
            )
        self.n, self.d = people.shape
        d = self.d
        self.k = len(u[0])
        squares = torch.cat([w[0], w[1], w[2][:, :d, :d], w[2][:, d:, d:]])
        self.people = people
        self.squares = squares.permute(1, 0, 2).reshape(d, -1).contiguous()
        self.cross = w[2][:, :d, d:].permute(1, 0, 2).reshape(d, -1).contiguous()
        self.linear = torch.cat([v[0], v[1], v[2][:, :d], v[2][:, d:]]).flatten()
        self.unary_bias, self.unary_out = torch.stack(b[:2]), torch.stack(u[:2])
        self.pair_bias, self.pair_out = b[2][:, None].clone(), u[2][:, None].clone()
        self.parameters = [
            tensor.requires_grad_() for tensor in vars(self).values() if isinstance(tensor, Tensor)
        ]
        atoms = [f"{name}({x})" for x in names for name in "SC"]
        atoms += [f"F({x},{y})" for x in names for y in names]
        places = {atom: place for place, atom in enumerate(atoms)}
        self.fact_places = torch.tensor([places[atom] for atom in given])
        labels = torch.tensor([low for low, _ in given.values()], dtype=torch.float32)
        self.fact_signs, self.fact_offsets = 2 * labels - 1, 1 - labels

    def satisfaction(self) -> Tensor:
        n, d, k, x = self.n, self.d, self.k, self.people
        forms = torch.addmm(self.linear, x, self.squares).view(n, 4 * k, d)
        unary, first, second = (forms * x[:, None]).sum(2).split([2 * k, k, k], 1)
        hidden = torch.tanh(unary.view(n, 2, k) + self.unary_bias)
        unary = torch.sigmoid((hidden * self.unary_out).sum(2))
        own = first[:, :, None] + (second.T + self.pair_bias)
        pairs = torch.addmm(own.reshape(n * k, n), (x @ self.cross).view(n * k, d), x.T, alpha=2)
        friends = torch.sigmoid((torch.tanh(pairs).view(n, k, n) * self.pair_out).sum(1))
        smokes, cancer = unary.unbind(1)

        facts = torch.cat([unary.flatten(), friends.flatten()])[self.fact_places]
        facts = torch.addcmul(self.fact_offsets, facts, self.fact_signs)
        # In Lukasiewicz logic a -> b is 1 - relu(a - b), and a & b is relu(a + b - 1).
        errors = [
            friends.diagonal().mean(),
            torch.relu(friends - friends.T).mean(),
            1 - friends.max(1).values.mean(),
            torch.relu(torch.relu(friends + (smokes - 1)[:, None]) - smokes).mean(),
            torch.relu(smokes - cancer).mean(),
        ]
        each = torch.cat([facts, 1 - torch.stack(errors)]) + HARMONIC_SHIFT
        return 1 / each.reciprocal().mean() - HARMONIC_SHIFT

    def train(self, steps: int) -> float:
        """Takes RMSProp steps, as TensorFlow defines them, and gives the CPU seconds."""
        seconds = [torch.ones_like(parameter) for parameter in self.parameters]
        cross = next(i for i, parameter in enumerate(self.parameters) if parameter is self.cross)
        shrink = 2 * PENALTY / (len(self.fact_places) + 5)
        start = time.process_time()
        for _ in range(steps):
            slopes = torch.autograd.grad(self.satisfaction(), self.parameters)
            with torch.no_grad():
                slopes[cross].mul_(0.5)  # each of these weights stands for two entries of W
                torch._foreach_add_(slopes, self.parameters, alpha=-shrink)
                torch._foreach_mul_(seconds, DECAY)
                torch._foreach_addcmul_(seconds, slopes, slopes, value=1 - DECAY)
                scales = torch._foreach_add(seconds, EPSILON)
                torch._foreach_sqrt_(scales)
                torch._foreach_addcdiv_(self.parameters, slopes, scales, value=RATE)
        return time.process_time() - start


torch.set_num_threads(1)
torch.set_flush_denormal(True)
