"""Times the generated layer, called from Python, against the same automaton in batched PyTorch.

Usage: layer.py LTLFC. Each figure is the median of many forward and backward passes. PyTorch gets
its better of one and two threads, and is spared the layer's checks, rescaling and mixed lengths.
"""

import importlib
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

import torch

BATCH, STEPS, ROUNDS, SECONDS_A_ROUND = 64, 50, 5, 0.1
SPEC = ["-f", "G(a -> F b) & G(c -> F d) & G(e -> F f) & G(g -> F h)", "--exclusive"]

Forward = Callable[[torch.Tensor], torch.Tensor]


class Batched:
    """Three ways to run an automaton, as `ltlfc show` gives it, on a whole batch at once."""

    def __init__(self, automaton: Any) -> None:
        (variable,) = automaton["variables"]
        symbols, self.states = variable["values"], automaton["states"]
        self.table = torch.zeros(len(symbols), self.states, self.states)
        for edge in automaton["edges"]:
            for cube in edge["cubes"]:
                for symbol in cube.get(variable["name"], symbols):
                    self.table[symbols.index(symbol), edge["from"], edge["to"]] = 1
        accepting = [int(state in automaton["accepting"]) for state in range(self.states)]
        self.outcomes = torch.eye(2)[accepting]
        self.start = torch.eye(self.states)[0].expand(BATCH, 1, -1)

    def matrices(self, probs: torch.Tensor) -> torch.Tensor:
        return torch.tensordot(probs.transpose(0, 1), self.table, 1)

    def judge(self, weights: torch.Tensor) -> torch.Tensor:
        return (weights.reshape(BATCH, -1) @ self.outcomes).log()

    def by_matrices(self, probs: torch.Tensor) -> torch.Tensor:
        weights = self.start
        for matrix in self.matrices(probs).unbind():
            weights = torch.bmm(weights, matrix)
        return self.judge(weights)

    def by_outer_products(self, probs: torch.Tensor) -> torch.Tensor:
        weights, table = self.start, self.table.flatten(0, 1)
        for step in probs[..., None].unbind(1):
            weights = ((step * weights).flatten(1) @ table)[:, None]
        return self.judge(weights)

    def by_halving(self, probs: torch.Tensor) -> torch.Tensor:
        weights, matrices = self.start, self.matrices(probs)
        while len(matrices):
            if len(matrices) % 2:
                weights, matrices = torch.bmm(weights, matrices[0]), matrices[1:]
            earlier, later = matrices.unflatten(0, (-1, 2)).unbind(1)
            matrices = earlier @ later
        return self.judge(weights)


def both_ways(forward: Forward, probs: torch.Tensor, seeds: torch.Tensor) -> list[torch.Tensor]:
    log_probs = forward(probs)
    return [log_probs, *torch.autograd.grad(log_probs, probs, seeds)]


def measure(
    contenders: dict[str, Forward], probs: torch.Tensor, seeds: torch.Tensor
) -> list[float]:
    """The contenders take turns, so that a busy machine slows them alike."""
    samples: dict[tuple[str, int], list[float]] = {}
    for threads in (1, 2) * ROUNDS:
        torch.set_num_threads(threads)
        for name, forward in contenders.items():
            end = time.perf_counter() + SECONDS_A_ROUND
            while (start := time.perf_counter()) < end:
                both_ways(forward, probs, seeds)
                samples.setdefault((name, threads), []).append(time.perf_counter() - start)
    return [min(statistics.median(samples[name, n]) for n in (1, 2)) for name in contenders]


def main() -> None:
    ltlfc = sys.argv[1]
    with tempfile.TemporaryDirectory() as folder:
        build = [ltlfc, "build", *SPEC, "--target", "python", "-o", f"{folder}/responses"]
        subprocess.run(build, check=True, capture_output=True)
        sys.path.insert(0, folder)
        package = importlib.import_module("responses")
        layer = package.Layer()
    shown = subprocess.check_output([ltlfc, "show", *SPEC, "--format", "json"])
    batched = Batched(json.loads(shown))

    torch.manual_seed(0)
    probs = torch.randn(BATCH, STEPS, package.WIDTH).softmax(-1).requires_grad_()
    lengths = torch.full((BATCH,), STEPS)
    seeds = torch.eye(2)[torch.randint(2, (BATCH,))]
    contenders: dict[str, Forward] = {
        "generated layer": lambda probs: layer(probs, lengths),
        "PyTorch, a matrix per step": batched.by_matrices,
        "PyTorch, outer products": batched.by_outer_products,
        "PyTorch, matrices by halving": batched.by_halving,
    }
    ours, *theirs = (both_ways(forward, probs, seeds) for forward in contenders.values())
    for results in theirs:
        torch.testing.assert_close(results, ours, rtol=1e-3, atol=1e-4)

    seconds = measure(contenders, probs, seeds)
    print(f"Layer, forward and backward: batch {BATCH}, {STEPS} steps, {package.STATES} states")
    for name, taken in zip(contenders, seconds, strict=True):
        print(f"  {name:<30}{taken * 1e6:8.0f} us{taken / seconds[0]:8.1f} x")


if __name__ == "__main__":
    main()
