"""Trains a network of your own from labels of whole sequences, through a generated layer.

    ltlfc build handshake.ltlf --target python -o handshake
    python train.py                                       # one process
    torchrun --nproc-per-node 2 train.py                  # or several

The frames are synthetic: noisy 12 x 12 pictures of nothing, a row or a column.
"""

import argparse
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager

import handshake
import torch
import torch.distributed as dist
from torch import nn
from torch.nn.parallel import DistributedDataParallel

SIDE, STEPS, BATCH = 12, 5, 64


class Eye(nn.Module):
    """Any network will do that gives a logit for each of the spec's columns."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Conv2d(1, 8, 5),
            nn.ReLU(),
            nn.AdaptiveMaxPool2d(1),
            nn.Flatten(),
            nn.Linear(8, handshake.WIDTH),
        )

    def forward(self, frames: torch.Tensor) -> torch.Tensor:
        return self.layers(frames.reshape(-1, 1, SIDE, SIDE)).unflatten(0, frames.shape[:-2])


def render(signals: torch.Tensor) -> torch.Tensor:
    """A request is a bright row, and a grant a bright column."""
    line = torch.arange(SIDE) == torch.randint(2, SIDE - 2, (*signals.shape, 1))
    rows = (line & (signals == handshake.COLUMNS.index("request"))[..., None])[..., :, None]
    columns = (line & (signals == handshake.COLUMNS.index("grant"))[..., None])[..., None, :]
    return (rows | columns) + 0.2 * torch.randn(*signals.shape, SIDE, SIDE)


def draw_sequences(batch: int) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Signals, lengths and labels. The crisp monitor labels; the network never sees the signals."""
    signals = torch.randint(handshake.WIDTH, (batch, STEPS))
    lengths = torch.randint(1, STEPS + 1, (batch,))
    labels = [
        bool(handshake.Monitor().run(handshake.COLUMNS[signal] for signal in row[:length]))
        for row, length in zip(signals.tolist(), lengths.tolist(), strict=True)
    ]
    return signals, lengths, torch.tensor(labels).long()


def train(model: nn.Module, steps: int) -> None:
    layer = handshake.Layer(inputs="logits")
    optimiser = torch.optim.Adam(model.parameters(), lr=0.02)
    for _ in range(steps):
        signals, lengths, labels = draw_sequences(BATCH)
        loss = nn.functional.nll_loss(layer(model(render(signals)), lengths), labels)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()


@contextmanager
def process_group() -> Iterator[tuple[int, int]]:
    """This process's rank, and how many there are. Each draws its own sequences."""
    if "RANK" not in os.environ:  # set by torchrun
        torch.manual_seed(0)
        yield 0, 1
        return
    dist.init_process_group("gloo")
    torch.manual_seed(dist.get_rank())
    yield dist.get_rank(), dist.get_world_size()
    dist.destroy_process_group()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=100)
    steps = parser.parse_args().steps

    with process_group() as (rank, processes):
        eye = Eye()
        train(DistributedDataParallel(eye) if processes > 1 else eye, steps)
    if rank == 0:
        signals = torch.randint(handshake.WIDTH, (2000,))
        accuracy = (eye(render(signals)).argmax(-1) == signals).float().mean().item()
        print(json.dumps({"processes": processes, "image_accuracy": round(accuracy, 4)}))


if __name__ == "__main__":
    main()
