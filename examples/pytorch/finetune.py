"""Fine-tunes a pretrained ResNet-18 from labels of whole sequences. No image has a label.

    ltlfc build handshake.ltlf --target python -o handshake
    python finetune.py                                    # one process
    torchrun --nproc-per-node 2 finetune.py               # or several

It needs timm, which downloads the weights from Hugging Face, and Fashion-MNIST (Xiao, Rasul and
Vollgraf), whose trousers, bags and ankle boots stand for the spec's three signals.
"""

import argparse
import gzip
import json
from pathlib import Path

import handshake
import timm
import torch
from handshake import losses
from torch import nn
from torch.nn.parallel import DistributedDataParallel
from train import draw_sequences, process_group

BACKBONE = "hf-hub:timm/resnet18.a1_in1k"
CLASSES = 1, 8, 9
BATCH, SIDE = 24, 64


class Pictures:
    """One part of the data set, by the signal that each picture stands for."""

    def __init__(self, folder: Path, part: str) -> None:
        def read(name: str, header: int) -> torch.Tensor:
            packed = (folder / f"{part}-{name}-ubyte.gz").read_bytes()
            return torch.frombuffer(bytearray(gzip.decompress(packed)), dtype=torch.uint8)[header:]

        images, classes = read("images-idx3", 16).view(-1, 1, 28, 28), read("labels-idx1", 8)
        self.by_signal = torch.stack([images[classes == number] for number in CLASSES])

    def show(self, signals: torch.Tensor) -> torch.Tensor:
        images = self.by_signal[signals, torch.randint(self.by_signal.shape[1], signals.shape)]
        return nn.functional.interpolate(images / 127.5 - 1, SIDE, mode="bilinear")


def pretrained() -> nn.Module:
    """Its last stage and a fresh head will learn. The batch norms keep their statistics."""
    net = timm.create_model(BACKBONE, pretrained=True, in_chans=1, num_classes=handshake.WIDTH)
    net.eval().requires_grad_(False)
    net.layer4.requires_grad_()
    nn.init.zeros_(net.fc.requires_grad_().weight)
    return net


def finetune(net: nn.Module, model: nn.Module, pictures: Pictures, steps: int) -> None:
    """`model` is the net, or its wrapper for several processes."""
    layer = handshake.Layer(inputs="logits")
    groups = [{"params": net.fc.parameters(), "lr": 0.01}, {"params": net.layer4.parameters()}]
    optimiser = torch.optim.Adam(groups, lr=1e-4, fused=True)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps)
    for step in range(steps):
        signals, lengths, labels = draw_sequences(BATCH)
        within = torch.arange(signals.shape[1]) < lengths[:, None]
        read = model(pictures.show(signals[within]))
        logits = read.new_zeros(*signals.shape, handshake.WIDTH).index_put((within,), read)
        loss = nn.functional.nll_loss(layer(logits, lengths), labels)
        loss = loss + max(0, 1 - 2 * step / steps) * losses.balance(read)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--images", type=Path, default="/usr/share/datasets/fashion-mnist")
    parser.add_argument("--steps", type=int, default=40)
    options = parser.parse_args()

    with process_group() as (rank, processes):
        net = pretrained()
        model = DistributedDataParallel(net) if processes > 1 else net
        finetune(net, model, Pictures(options.images, "train"), options.steps)
    if rank == 0:
        signals = torch.randint(handshake.WIDTH, (200,))
        with torch.no_grad():
            read = net(Pictures(options.images, "t10k").show(signals))
        accuracy = (read.argmax(-1) == signals).float().mean().item()
        print(json.dumps({"processes": processes, "image_accuracy": round(accuracy, 4)}))


if __name__ == "__main__":
    main()
