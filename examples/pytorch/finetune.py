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
BATCH = 24


class Pictures:
    """One part of the data set, by the signal that each picture stands for."""

    def __init__(self, folder: Path, part: str) -> None:
        def read(name: str, header: int) -> torch.Tensor:
            packed = (folder / f"{part}-{name}-ubyte.gz").read_bytes()
            return torch.frombuffer(bytearray(gzip.decompress(packed)), dtype=torch.uint8)[header:]

        images, classes = read("images-idx3", 16).view(-1, 1, 28, 28), read("labels-idx1", 8)
        self.by_signal = torch.stack([images[classes == number] for number in CLASSES])

    def show(self, signals: torch.Tensor, side: int) -> torch.Tensor:
        images = self.by_signal[signals, torch.randint(self.by_signal.shape[1], signals.shape)]
        return nn.functional.interpolate(images / 127.5 - 1, side, mode="bilinear")


def finetune(model: nn.Module, pictures: Pictures, side: int, steps: int) -> None:
    layer = handshake.Layer(inputs="logits")
    optimiser = torch.optim.Adam(model.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.002, total_steps=steps)
    for step in range(steps):
        signals, lengths, labels = draw_sequences(BATCH)
        within = torch.arange(signals.shape[1]) < lengths[:, None]
        read = model(pictures.show(signals[within], side))  # padding would skew the batch norms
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
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--side", type=int, default=64, help="pictures are scaled to this size")
    options = parser.parse_args()

    with process_group() as (rank, processes):
        net = timm.create_model(BACKBONE, pretrained=True, in_chans=1, num_classes=handshake.WIDTH)
        model = DistributedDataParallel(net) if processes > 1 else net
        finetune(model, Pictures(options.images, "train"), options.side, options.steps)
    if rank == 0:
        signals = torch.randint(handshake.WIDTH, (600,))
        with torch.no_grad():
            read = net.eval()(Pictures(options.images, "t10k").show(signals, options.side))
        accuracy = (read.argmax(-1) == signals).float().mean().item()
        print(json.dumps({"processes": processes, "image_accuracy": round(accuracy, 4)}))


if __name__ == "__main__":
    main()
