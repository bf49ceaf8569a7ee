"""Times the generated layer, called from Python, against batched PyTorch and torch-struct.

Usage: layer.py LTLFC. Each figure is the median of many calls, on the same automaton. Everyone gets
the better of one and two threads. The rivals are spared the layer's checks, rescaling and mixed
lengths.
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
import torch_struct

BATCH, STEPS, ROUNDS, SECONDS_A_ROUND = 64, 50, 5, 0.1
SPEC = ["-f", "G(a -> F b) & G(c -> F d) & G(e -> F f) & G(g -> F h)", "--exclusive"]

Forward = Callable[[torch.Tensor], torch.Tensor]


class Batched:
    """Ways to run an automaton, as `ltlfc show` gives it, on a whole batch at once."""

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
        # The ways into each state, [state, way], padded with ways that are shut.
        is_way, ways = self.table.flatten(0, 1).T.sort(descending=True)
        most = int(is_way.sum(1).max())
        self.shut = is_way[:, :most].log()
        self.symbols, self.sources = ways[:, :most] // self.states, ways[:, :most] % self.states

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

    def posterior_by_autograd(self, probs: torch.Tensor) -> torch.Tensor:
        probs = probs.detach().requires_grad_()
        (slopes,) = torch.autograd.grad(self.by_outer_products(probs)[:, 1].sum(), probs)
        return slopes * probs.detach()

    def posterior_by_two_passes(self, probs: torch.Tensor) -> torch.Tensor:
        steps, table = probs[..., None].unbind(1), self.table.flatten(0, 1)
        flows, weights = [], self.start
        for step in steps:
            flows.append(step * weights)
            weights = (flows[-1].flatten(1) @ table)[:, None]
        onward, backwards = self.outcomes[:, 1].expand(BATCH, -1), table.T.contiguous()
        ahead = []
        for step in reversed(steps):
            ahead.append((onward @ backwards).view(BATCH, -1, self.states))
            onward = torch.bmm(step.mT, ahead[-1])[:, 0]
        joint = (torch.stack(flows, 1) * torch.stack(ahead[::-1], 1)).sum(-1)
        return joint / joint.sum(-1, keepdim=True)

    def decode_by_viterbi(self, probs: torch.Tensor) -> torch.Tensor:
        gains = probs.permute(1, 2, 0).log()[:, self.symbols] + self.shut[..., None]
        scores, choices = self.start[:, 0].T.log(), []
        for gain in gains.unbind():
            scores, choice = (scores[self.sources] + gain).max(1)
            choices.append(choice)
        state, trace = (scores + self.outcomes[:, 1:].log()).argmax(0, keepdim=True), []
        for choice in reversed(choices):
            way = choice.gather(0, state)
            trace.append(self.symbols[state, way])
            state = self.sources[state, way]
        return torch.cat(trace[::-1]).T[..., None]

    def as_chain(self, edges: torch.Tensor) -> torch.Tensor:
        """From [batch, step, from, to] to torch-struct's potentials, with both ends pinned."""
        ends = torch.zeros(STEPS, self.states, self.states)
        ends[0, 1:] = -1e5
        ends[-1] -= 1e5 * self.outcomes[:, 0]
        return (edges.clamp_min(1e-30).log() + ends).mT.contiguous()

    def posterior_by_torch_struct(self, probs: torch.Tensor) -> torch.Tensor:
        edges = torch.tensordot(probs, self.table, 1)
        taken = torch_struct.LinearChain().marginals(self.as_chain(edges)).detach().mT
        return probs * torch.einsum("btij,vij->btv", taken / edges.clamp_min(1e-30), self.table)

    def decode_by_torch_struct(self, probs: torch.Tensor) -> torch.Tensor:
        weights, ways = (probs[..., self.symbols] * self.shut.exp()), self.sources
        edges = torch.zeros(BATCH, STEPS, self.states, self.states)
        edges = edges.scatter_reduce(-1, ways.expand_as(weights), weights, "amax").mT
        chain = torch_struct.LinearChain(torch_struct.MaxSemiring)
        taken = chain.marginals(self.as_chain(edges)).detach().mT
        return (probs * torch.einsum("btij,vij->btv", taken, self.table)).argmax(-1, keepdim=True)


def measure(contenders: dict[str, Forward], probs: torch.Tensor) -> list[float]:
    """The contenders take turns, so that a busy machine slows them alike."""
    samples: dict[tuple[str, int], list[float]] = {}
    for threads in (1, 2) * ROUNDS:
        torch.set_num_threads(threads)
        for name, contender in contenders.items():
            end = time.perf_counter() + SECONDS_A_ROUND
            while (start := time.perf_counter()) < end:
                contender(probs)
                samples.setdefault((name, threads), []).append(time.perf_counter() - start)
    return [min(statistics.median(samples[name, n]) for n in (1, 2)) for name in contenders]


def race(title: str, contenders: dict[str, Forward], probs: torch.Tensor, value: Forward) -> None:
    """The first contender is ours. All must agree on the `value` of their results."""
    ours, *theirs = (value(contender(probs)) for contender in contenders.values())
    for result in theirs:
        torch.testing.assert_close(result, ours, rtol=1e-3, atol=1e-4)
    seconds = measure(contenders, probs)
    print(f"  {title}")
    for name, taken in zip(contenders, seconds, strict=True):
        print(f"    {name:<30}{taken * 1e6:8.0f} us{taken / seconds[0]:8.1f} x")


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
    probs = torch.randn(BATCH, STEPS, package.WIDTH).softmax(-1)
    lengths = torch.full((BATCH,), STEPS)
    seeds = torch.eye(2)[torch.randint(2, (BATCH,))]

    def gradient_of(forward: Forward) -> Forward:
        return lambda probs: torch.autograd.grad(forward(probs), probs, seeds)[0]

    print(f"Layer from Python: batch {BATCH}, {STEPS} steps, {package.STATES} states")
    gradients = {
        "generated layer": gradient_of(lambda probs: layer(probs, lengths)),
        "PyTorch, a matrix per step": gradient_of(batched.by_matrices),
        "PyTorch, outer products": gradient_of(batched.by_outer_products),
        "PyTorch, matrices by halving": gradient_of(batched.by_halving),
    }
    race("forward and backward", gradients, probs.clone().requires_grad_(), torch.clone)
    posteriors: dict[str, Forward] = {
        "generated layer": lambda probs: layer.posterior(probs, lengths),
        "PyTorch, two passes": batched.posterior_by_two_passes,
        "PyTorch, autograd": batched.posterior_by_autograd,
        "torch-struct": batched.posterior_by_torch_struct,
    }
    race("posterior", posteriors, probs, torch.clone)
    decoders: dict[str, Forward] = {
        "generated layer": lambda probs: layer.decode(probs, lengths),
        "PyTorch, Viterbi": batched.decode_by_viterbi,
        "torch-struct": batched.decode_by_torch_struct,
    }
    race("decode", decoders, probs, lambda trace: probs.gather(-1, trace).log().sum((1, 2)))


if __name__ == "__main__":
    main()
