"""A trainer's model.safetensors, loaded into PyTorch, gives the trainer's own predictions."""

import csv
import json
import tempfile
import unittest
from pathlib import Path

import torch
from packages import LTLFC, run
from safetensors import safe_open
from safetensors.torch import load_file
from torch import nn


class ModelFile(unittest.TestCase):
    def test_pytorch_agrees_with_predict(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        trainer, model, table = folder / "t", folder / "model.safetensors", folder / "test.csv"
        run(LTLFC, "build", "-f", "oneof v {a, b} rule b", "--net", "paper", "-o", trainer)
        drawing = ("--sequences", 64, "--test-sequences", 8, "--lengths", "1..1", "--out", folder)
        run(trainer, "export-data", *drawing, "--format", "pgm")
        run(trainer, "train", *drawing, "--epochs", 5)
        predicted = json.loads(run(trainer, "predict", "--model", model, "--data", table, "--json"))

        convolutions = nn.Conv2d(1, 3, 7, 2), nn.ReLU(), nn.Conv2d(3, 6, 7, 2), nn.ReLU()
        net = nn.Sequential(*convolutions, nn.Flatten(), nn.Linear(54, 2))
        tensors, prefix = load_file(model), "classifier.0."
        net.load_state_dict(
            {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}
        )
        with safe_open(model, "pt") as file:
            scaling = json.loads(file.metadata()["preprocessing"])
        rows = csv.DictReader(table.read_text().splitlines())
        pixels = torch.tensor([list((folder / row["image"]).read_bytes()[-784:]) for row in rows])
        images = (pixels.view(-1, 1, 28, 28) - scaling["mean"]) * scaling["scale"]
        expected = torch.tensor([sequence["probability"] for sequence in predicted["sequences"]])
        torch.testing.assert_close(net(images).softmax(1)[:, 1], expected, rtol=1e-4, atol=0)
