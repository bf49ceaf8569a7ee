"""Trains a network of your own from labels of whole sequences, through a generated layer.

    ltlfc build handshake.ltlf --target python -o handshake
    python train.py                                       # one process
    torchrun --nproc-per-node 2 train.py                  # or several

The frames are synthetic: noisy 12 x 12 pictures of nothing, a row or a column.
"""

import argparse
import json
import os

import handshake
import torch
import torch.distributed as dist
from torch import nn
from torch.nn.parallel import DistributedDataParallel

SIDE, STEPS, BATCH = 12, 5, 64


class Eye(nn.Module):
    """Any network will do that gives a probability for each of the spec's columns."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Conv2d(1, 8, 5),
            nn.ReLU(),
            nn.AdaptiveMaxPool2d(1),
            nn.Flatten(),
            nn.Linear(8, handshake.WIDTH),
            nn.Softmax(dim=-1),
        )

    def forward(self, frames: torch.Tensor) -> torch.Tensor:
        return self.layers(frames.reshape(-1, 1, SIDE, SIDE)).unflatten(0, frames.shape[:-2])


def render(signals: torch.Tensor) -> torch.Tensor:
    """A request is a bright row, and a grant a bright column."""
    line = torch.arange(SIDE) == torch.randint(2, SIDE - 2, (*signals.shape, 1))
    rows = (line & (signals == handshake.COLUMNS.index("request"))[..., None])[..., :, None]
    columns = (line & (signals == handshake.COLUMNS.index("grant"))[..., None])[..., None, :]
    return (rows | columns) + 0.2 * torch.randn(*signals.shape, SIDE, SIDE)


def draw_batch() -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Frames, lengths and labels. The crisp monitor labels; the signals stay hidden."""
    signals = torch.randint(handshake.WIDTH, (BATCH, STEPS))
    lengths = torch.randint(1, STEPS + 1, (BATCH,))
    labels = [
        bool(handshake.Monitor().run(handshake.COLUMNS[signal] for signal in row[:length]))
        for row, length in zip(signals.tolist(), lengths.tolist(), strict=True)
    ]
    return render(signals), lengths, torch.tensor(labels).long()


def train(model: nn.Module, steps: int) -> None:
    layer = handshake.Layer()
    optimiser = torch.optim.Adam(model.parameters(), lr=0.02)
    for _ in range(steps):
        frames, lengths, labels = draw_batch()
        loss = nn.functional.nll_loss(layer(model(frames), lengths), labels)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=100)
    steps = parser.parse_args().steps

    distributed = "RANK" in os.environ  # set by torchrun
    if distributed:
        dist.init_process_group("gloo")
    rank, processes = (dist.get_rank(), dist.get_world_size()) if distributed else (0, 1)
    torch.manual_seed(rank)  # each process draws its own sequences

    eye = Eye()
    train(DistributedDataParallel(eye) if distributed else eye, steps)

    if rank == 0:
        signals = torch.randint(handshake.WIDTH, (2000,))
        accuracy = (eye(render(signals)).argmax(-1) == signals).float().mean().item()
        print(json.dumps({"processes": processes, "image_accuracy": round(accuracy, 4)}))
    if distributed:
        dist.destroy_process_group()


if __name__ == "__main__":
    main()
