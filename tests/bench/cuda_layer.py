"""Times the layer on a GPU, forward and backward, against the same automaton in PyTorch.

Usage: cuda_layer.py LTLFC. Both sides replay a CUDA graph. PyTorch's figure is the best of three
forms, each eager and compiled, and it is spared rescaling and mixed lengths.
"""

import functools
import importlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from typing import Any

import cuda_peer
import torch
from torch import Tensor

#: Responses, which give 2^k states over 2k symbols; the batch; the steps.
CASES = [
    (1, 64, 50),
    (4, 64, 50),
    (4, 1024, 50),
    (4, 64, 500),
    (6, 64, 50),
    (8, 64, 50),
    (8, 1024, 50),
    (11, 64, 50),
]
#: Forms that would hold more floats than this are left out.
MOST_FLOATS = 1 << 28

Forward = Callable[[Tensor], Tensor]


def scatter_step(weights: Tensor, probs: Tensor, targets: Tensor) -> Tensor:
    flows = (probs[:, :, None] * weights[:, None]).flatten(1)
    return torch.zeros_like(weights).index_add(1, targets, flows)


def dense_step(weights: Tensor, probs: Tensor, table: Tensor) -> Tensor:
    return (probs[:, :, None] * weights[:, None]).flatten(1) @ table


def halve(weights: Tensor, probs: Tensor, table: Tensor) -> Tensor:
    states = weights.shape[1]
    matrices = (probs.transpose(0, 1) @ table.view(-1, states**2)).unflatten(2, (states, states))
    rows = weights[:, None]
    while len(matrices):
        if len(matrices) % 2:
            rows, matrices = torch.bmm(rows, matrices[0]), matrices[1:]
        if len(matrices):
            matrices = matrices[0::2] @ matrices[1::2]
    return rows[:, 0]


def step_by_step(step: Any, weights: Tensor, probs: Tensor, table: Tensor) -> Tensor:
    for now in probs.transpose(0, 1).contiguous().unbind():
        weights = step(weights, now, table)
    return weights


def read_targets(automaton: Any) -> Tensor:
    """The next state, by symbol and then by state."""
    (variable,) = automaton["variables"]
    symbols = variable["values"]
    targets = {
        (symbol, edge["from"]): edge["to"]
        for edge in automaton["edges"]
        for cube in edge["cubes"]
        for symbol in cube.get(variable["name"], symbols)
    }
    return torch.tensor([targets[it, q] for it in symbols for q in range(automaton["states"])])


def peers(automaton: Any, batch: int, steps: int) -> Iterator[tuple[str, Forward]]:
    states, accepting = automaton["states"], automaton["accepting"]
    with torch.device(cuda_peer.DEVICE):
        targets = read_targets(automaton)
        table, start = torch.eye(states)[targets], torch.eye(states)[[0] * batch]
        outcomes = torch.eye(2)[[int(state in accepting) for state in range(states)]]

    def forward(sweep: Any, operand: Tensor, probs: Tensor) -> Tensor:
        return (sweep(start, probs, operand) @ outcomes).log()

    torch.compiler.reset()
    for mode, prepare in (("", lambda it: it), (", compiled", torch.compile)):
        forms = [
            ("scatter", functools.partial(step_by_step, prepare(scatter_step)), targets),
            ("dense", functools.partial(step_by_step, prepare(dense_step)), table),
            ("halving", prepare(halve), table),
        ]
        for name, sweep, operand in forms:
            if name != "halving" or batch * steps * states**2 <= MOST_FLOATS:
                yield name + mode, functools.partial(forward, sweep, operand)


@functools.cache
def build(ltlfc: str, folder: str, responses: int) -> tuple[Any, Any]:
    formula = " & ".join(f"G(a{i} -> F b{i})" for i in range(responses))
    spec, name = ["-f", formula, "--exclusive"], f"responses{responses}"
    command = [ltlfc, "build", *spec, "--target", "python", "--cuda", "-o", f"{folder}/{name}"]
    quickly = {**os.environ, "CFLAGS": "-O0 -DLTLFC_SCALAR"}  # its C is not what is timed
    subprocess.run(command, check=True, capture_output=True, env=quickly)
    importlib.invalidate_caches()
    shown = subprocess.check_output([ltlfc, "show", *spec, "--format", "json"])
    return importlib.import_module(name).Layer(), json.loads(shown)


def both_ways(forward: Forward, probs: Tensor, seeds: Tensor) -> list[Tensor]:
    probs = probs.detach().requires_grad_()
    log_probs = forward(probs)
    return [log_probs.detach(), *torch.autograd.grad(log_probs, probs, seeds)]


def compare(layer: Any, automaton: Any, batch: int, steps: int) -> float:
    probs = torch.randn(batch, steps, len(layer.engine.columns)).softmax(-1).to(cuda_peer.DEVICE)
    seeds = torch.eye(2)[torch.randint(2, (batch,))].to(cuda_peer.DEVICE)
    expected, times = both_ways(layer, probs, seeds), {}
    for name, forward in peers(automaton, batch, steps):
        torch.testing.assert_close(both_ways(forward, probs, seeds), expected, rtol=1e-2, atol=1e-3)
        times[name] = cuda_peer.microseconds(functools.partial(both_ways, forward, probs, seeds))
    ours = cuda_peer.microseconds(functools.partial(both_ways, layer, probs, seeds))
    theirs, best = min((time, name) for name, time in times.items())
    sizes = f"{automaton['states']:7}{batch:7}{steps:7}"
    print(f"{sizes}{ours:9.1f}{theirs:9.1f}{theirs / ours:7.1f}x  {best}", flush=True)
    return theirs / ours


def main() -> None:
    print(f"The layer, forward and backward, in microseconds: {cuda_peer.device_name()}")
    print(f"{'states':>7}{'batch':>7}{'steps':>7}{'ltlfc':>9}{'PyTorch':>9}{'ratio':>8}  its form")
    torch.manual_seed(0)
    with tempfile.TemporaryDirectory() as folder:
        sys.path.insert(0, folder)
        ratios = [compare(*build(sys.argv[1], folder, k), *sizes) for k, *sizes in CASES]
    mean = statistics.geometric_mean(ratios)
    print(f"Geometric mean {mean:.1f}x (target 10), least {min(ratios):.1f}x (target 5)")


if __name__ == "__main__":
    main()
