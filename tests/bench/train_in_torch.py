"""The peer for training speed: G(a -> F b) grounded on MNIST, as fast as we can make PyTorch.

Usage: train_in_torch.py MNIST. For each line `NET SECONDS` on standard input, it trains that net
for about that long and prints the images per second and the last loss. Only forward, backward
and update are timed. Every batch has the same shape, and no padding goes through the network.
"""

import gzip
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

import torch
from torch import Tensor, nn

THREADS, BATCH, BATCHES = 2, 64, 10
# How many of a batch's sequences reach each step, longest first: the mix of all 30 traces.
ALIVE = [64, 60, 51, 34]


def convolution(inputs: int, outputs: int, size: int, stride: int = 1) -> list[nn.Module]:
    return [nn.Conv2d(inputs, outputs, size, stride), nn.ReLU(inplace=True)]


def network(name: str) -> nn.Module:
    if name == "paper":
        body, head = convolution(1, 3, 7, 2) + convolution(3, 6, 7, 2), [nn.Linear(54, 2)]
    elif name == "small":
        body, head = convolution(1, 8, 5, 2) + convolution(8, 16, 5, 2), [nn.Linear(256, 2)]
    else:
        body = [*convolution(1, 32, 5), nn.MaxPool2d(2), *convolution(32, 64, 5), nn.MaxPool2d(2)]
        head = [nn.Linear(1024, 128), nn.ReLU(inplace=True), nn.Linear(128, 2)]
    return nn.Sequential(*body, nn.Flatten(), *head).to(memory_format=torch.channels_last)


def read_idx(folder: Path, name: str, header: int) -> Tensor:
    path = next(folder.glob(name + "*"))
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return torch.frombuffer(bytearray(data[header:]), dtype=torch.uint8)


def acceptance(symbols: Tensor) -> Tensor:
    """The exact probability of G(a -> F b), from rows of [a, b] ordered by step, then sequence."""
    moves = torch.tensor([[0.0, 1.0], [1.0, 0.0]]).repeat(2, 1)  # (state, symbol) to state
    state = torch.tensor([[1.0, 0.0]]).expand(BATCH, 2)  # nothing is owed, or a b is
    ended = []
    for step in symbols.split(ALIVE):
        state, done = state.split([len(step), len(state) - len(step)])
        ended.append(done)
        state = (state.unsqueeze(2) * step.unsqueeze(1)).flatten(1) @ moves
    return torch.cat([state, *reversed(ended)])


def draw_batches(folder: Path) -> list[tuple[Tensor, Tensor]]:
    """Standardised images, and the state in which each sequence should end."""
    digits = read_idx(folder, "train-labels", 8)
    images = read_idx(folder, "train-images", 16).view(-1, 1, 28, 28)[digits < 2].float()
    images, symbols = (images - images.mean()) / images.std(), digits[digits < 2].long()
    picks = torch.randint(len(images), (BATCHES, sum(ALIVE)))
    return [(images[pick], acceptance(torch.eye(2)[symbols[pick]]).argmax(1)) for pick in picks]


def learner(name: str) -> Callable[[Tensor, Tensor], Tensor]:
    net = network(name)
    optimiser = torch.optim.Adam(net.parameters(), lr=0.003, fused=True)

    def step(images: Tensor, ends: Tensor) -> Tensor:
        probabilities = acceptance(net(images).softmax(1))
        loss = nn.functional.nll_loss((probabilities + 1e-12).log(), ends)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        return loss

    return step


def main() -> None:
    torch.set_flush_denormal(True)
    torch.set_num_threads(THREADS)
    torch.manual_seed(1)
    batches, learners = draw_batches(Path(sys.argv[1])), cache(learner)
    for line in sys.stdin:
        name, seconds = line.split()
        step = learners(name)
        for batch in batches[:2]:
            step(*batch)
        start, steps = time.perf_counter(), 0
        while (elapsed := time.perf_counter() - start) < float(seconds):
            loss = step(*batches[steps % BATCHES])
            steps += 1
        print(steps * sum(ALIVE) / elapsed, loss.item(), flush=True)


if __name__ == "__main__":
    main()
