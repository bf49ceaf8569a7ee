"""Times a training step on a GPU against PyTorch, and a whole run against the CPU.

Usage: cuda_train.py LTLFC MNIST. Without that folder the images are synthetic. PyTorch replays a
CUDA graph, eager or compiled, on a batch that is already in place, and may use TF32. Our figure is
the trainer's own, which includes gathering and the copies at each end of an epoch.
"""

import csv
import functools
import importlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import cuda_peer
import torch

TARGETS = {"paper": 5, "small": 5, "lenet": 1}
PLAIN = "--recipe plain --batch 64 --sampling all --lengths 1..4 --sequences 38400 --epochs 3"
STREAMS = "--sampling uniform --lengths 2..10 --sequences 800 --epochs 50"
STREAMS_SPEC = Path(__file__).resolve().parents[2] / "examples/three-streams/set1-8.ltlf"


def train(trainer: Path, device: str, options: list[str]) -> dict[str, Any]:
    """Its results, with the seconds and rate of the epochs' steps alone."""
    out = Path(f"{trainer}-{device}")
    command = [str(trainer), "train", "--device", device, "--test-every", "1000", *options]
    result = subprocess.run([*command, "--out", str(out), "--json"], capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stderr)
    with (out / "metrics.csv").open() as metrics:
        seconds = sum(float(row["seconds"]) for row in csv.DictReader(metrics))
    return {**json.loads(result.stdout), "training_seconds": seconds}


def peer_microseconds(peer: Any, name: str, compiled: bool) -> float:
    with torch.device(cuda_peer.DEVICE):
        net = peer.network(name)
        images, ends = torch.randn(sum(peer.ALIVE), 1, 28, 28), torch.randint(2, (peer.BATCH,))
    optimiser = torch.optim.Adam(net.parameters(), lr=0.003, fused=True, capturable=True)
    loss = peer.plain_loss(net, torch.compile if compiled else lambda it: it)

    def step() -> None:
        optimiser.zero_grad()
        loss(images, ends, 0).backward()
        optimiser.step()

    return cuda_peer.microseconds(step)


def compare_steps(build: Any, images: list[str]) -> None:
    torch.backends.cudnn.benchmark = True
    with torch.device(cuda_peer.DEVICE):  # for its constants
        peer = importlib.import_module("train_in_torch")
    batch = sum(peer.ALIVE)
    print(f"A plain step of {batch} images, in microseconds: {cuda_peer.device_name()}")
    print(f"{'net':8}{'ltlfc':>9}{'PyTorch':>9}{'compiled':>10}{'ratio':>8}{'target':>8}")
    for name, target in TARGETS.items():
        trainer = build(name, "-f", "G(a -> F b)", "--exclusive", "--net", name)
        ours = 1e6 * batch / train(trainer, "cuda", images + PLAIN.split())["images_per_second"]
        eager, compiled = (peer_microseconds(peer, name, it) for it in (False, True))
        ratio = min(eager, compiled) / ours
        print(f"{name:8}{ours:9.1f}{eager:9.1f}{compiled:10.1f}{ratio:7.1f}x{target:7}x")


def compare_runs(build: Any, images: list[str]) -> None:
    print("\nThree streams of 8 classes, default recipe (target: the CPU's accuracy, in 2 s)")
    print(f"{'device':8}{'images right':>14}{'seconds':>9}")
    trainer = build("streams", str(STREAMS_SPEC))
    for device in ("cuda", "cpu"):
        result = train(trainer, device, images + STREAMS.split())
        print(f"{device:8}{result['image_accuracy']:14.4f}{result['training_seconds']:9.2f}")


def build_trainer(ltlfc: str, folder: str, name: str, *arguments: str) -> Path:
    subprocess.run([ltlfc, "build", *arguments, "--cuda", "-o", f"{folder}/{name}"], check=True)
    return Path(folder, name)


def main() -> None:
    ltlfc, mnist = sys.argv[1:]
    images = ["--images", mnist] if Path(mnist).is_dir() else []
    print("The images are", "MNIST's." if images else "synthetic; make mnist fetches real ones.")
    with tempfile.TemporaryDirectory() as folder:
        build = functools.partial(build_trainer, ltlfc, folder)
        compare_steps(build, images)
        compare_runs(build, images)


if __name__ == "__main__":
    main()
