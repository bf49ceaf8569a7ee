"""The peer for training speed: G(a -> F b) grounded on MNIST, as fast as we can make PyTorch.

Usage: train_in_torch.py MNIST. For each line `NET RECIPE eager|compiled SECONDS` on standard input,
it trains that net for about that long and prints the images per second and the last loss. Only the
steps are timed. Every batch has the same shape, and no padding goes through the network.
"""

import gzip
import math
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

THREADS, BATCH, BATCHES = 2, 64, 10
# How many of a batch's sequences reach each step, longest first: the mix of all 30 traces.
ALIVE = [64, 60, 51, 34]
MOVES = torch.tensor([[0.0, 1.0], [1.0, 0.0]]).repeat(2, 1)  # (state, symbol) to state
START = torch.tensor([[1.0, 0.0]]).expand(BATCH, 2)  # nothing is owed, or a b is
# The robust recipe: the limits of rotation, scale, shear and shift, and the weights of its terms.
DISTORTION = 0.8 * torch.tensor([0.25, 0.12, 0.15, 2 / 14, 2 / 14])
BALANCE, SELF_TRAINING, CONFIDENT, OPENING = 5, 3, 0.8, 0.2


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
    state, ended = START, []
    for step in symbols.split(ALIVE):
        state, done = state.split([len(step), len(state) - len(step)])
        ended.append(done)
        state = (state.unsqueeze(2) * step.unsqueeze(1)).flatten(1) @ MOVES
    return torch.cat([state, *reversed(ended)])


def draw_batches(folder: Path) -> list[tuple[Tensor, Tensor]]:
    """Standardised images, and the state in which each sequence should end."""
    digits = read_idx(folder, "train-labels", 8)
    images = read_idx(folder, "train-images", 16).view(-1, 1, 28, 28)[digits < 2].float()
    images, symbols = (images - images.mean()) / images.std(), digits[digits < 2].long()
    picks = torch.randint(len(images), (BATCHES, sum(ALIVE)))
    return [(images[pick], acceptance(torch.eye(2)[symbols[pick]]).argmax(1)) for pick in picks]


def sequence_loss(probabilities: Tensor, ends: Tensor) -> Tensor:
    return nn.functional.nll_loss((acceptance(probabilities) + 1e-12).log(), ends)


def distort(images: Tensor) -> Tensor:
    angle, scale, shear, x, y = (DISTORTION * (2 * torch.rand(len(images), 5) - 1)).unbind(1)
    cosine, sine = (1 + scale) * angle.cos(), (1 + scale) * angle.sin()
    maps = torch.stack([cosine, shear * cosine - sine, x, sine, shear * sine + cosine, y], 1)
    grid = nn.functional.affine_grid(maps.view(-1, 2, 3), list(images.shape), align_corners=False)
    return nn.functional.grid_sample(images, grid, padding_mode="border", align_corners=False)


def glide(at: float, begin: float, end: float, first: float, last: float) -> float:
    along = min(1.0, max(0.0, (at - begin) / (end - begin)))
    return last + (first - last) * (1 + math.cos(math.pi * along)) / 2


Loss = Callable[[Tensor, Tensor, float], Tensor]
Prepare = Callable[[Any], Any]  # torch.compile, or nothing


def plain_loss(net: nn.Module, prepare: Prepare) -> Loss:
    loss = prepare(lambda images, ends: sequence_loss(net(images).softmax(1), ends))
    return lambda images, ends, progress: loss(images, ends)


def robust_loss(net: nn.Module, prepare: Prepare) -> Loss:
    @torch.no_grad()
    def confident_readings(images: Tensor) -> Tensor:
        clean = net(images).softmax(1)
        boosted = clean / clean.mean(0)
        return (boosted > CONFIDENT * boosted.sum(1, keepdim=True)).float()

    def all_terms(distorted: Tensor, ends: Tensor, readings: Tensor, balance: Tensor) -> Tensor:
        logs = net(distorted).log_softmax(1)
        mean = logs.exp().mean(0)
        evenness, agreement = (mean * (2 * mean).log()).sum(), (readings * logs).sum(1).mean()
        return sequence_loss(logs.exp(), ends) + balance * evenness - SELF_TRAINING * agreement

    read, warp, terms = prepare(confident_readings), prepare(distort), prepare(all_terms)
    unread = torch.zeros(sum(ALIVE), 2)

    def loss(images: Tensor, ends: Tensor, progress: float) -> Tensor:
        readings = unread if progress < OPENING else read(images)
        balance = torch.tensor(glide(progress, 0.4, 0.8, BALANCE, 0))
        return terms(warp(images), ends, readings, balance)

    return loss


def learner(name: str, recipe: str, mode: str) -> Loss:
    net = network(name)
    optimiser = torch.optim.Adam(net.parameters(), lr=0.003, fused=True)

    def prepare(function: Any) -> Any:
        return torch.compile(function, dynamic=False, disable=mode == "eager")

    find_loss = (plain_loss if recipe == "plain" else robust_loss)(net, prepare)
    peak = 0.012 * min(1, math.sqrt(8000 / sum(p.numel() for p in net.parameters())))

    def step(images: Tensor, ends: Tensor, progress: float) -> Tensor:
        if recipe != "plain":
            rise, fall = glide(progress, 0, OPENING, 0.04, 1), glide(progress, OPENING, 1, 1, 0)
            optimiser.param_groups[0]["lr"] = peak * rise * fall
        loss = find_loss(images, ends, progress)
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
        *job, seconds = line.split()
        step = learners(*job)
        for batch, progress in zip(batches, (0, 1), strict=False):  # compiles both stages
            step(*batch, progress)
        start, steps = time.perf_counter(), 0
        while (elapsed := time.perf_counter() - start) < float(seconds):
            loss = step(*batches[steps % BATCHES], elapsed / float(seconds))
            steps += 1
        print(steps * sum(ALIVE) / elapsed, loss.item(), flush=True)


if __name__ == "__main__":
    main()
