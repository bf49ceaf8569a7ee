"""A state_dict from PyTorch, loaded by --model, gives PyTorch's probabilities."""

import csv
import tempfile
import unittest
from pathlib import Path

import numpy
import torch
from packages import LTLFC, run
from safetensors.torch import save_file
from torch import nn

LAYERS = (
    "conv1d 5x6 stride 2 pad 1, elu, pool1d 2, conv1d 3x6, relu, conv1d 3x6, dropout 0.5, "
    "global mean, dense 7, tanh"
)
TYPES = "float64 float32 float16 bfloat16 float8_e4m3fn float8_e5m2".split()


def matching_net():
    return nn.Sequential(
        *(nn.Conv1d(3, 6, 5, 2, 1), nn.ELU(), nn.MaxPool1d(2), nn.Conv1d(6, 6, 3), nn.ReLU()),
        *(nn.Conv1d(6, 6, 3, bias=False), nn.Dropout(0.5), nn.AdaptiveAvgPool1d(1), nn.Flatten()),
        *(nn.Linear(6, 7), nn.Tanh(), nn.Linear(7, 2)),
    ).eval()


class StateDict(unittest.TestCase):
    def test_every_float_type_predicts_as_in_pytorch(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        trainer, model, table = folder / "t", folder / "net.safetensors", folder / "t.csv"
        run(LTLFC, "build", "-f", "G(a -> F b)", "--exclusive", "--net", LAYERS, "-o", trainer)
        torch.manual_seed(1)
        signal = 20 * torch.randn(5 * 40, 3)
        numpy.save(folder / "signal.npy", signal.numpy())
        table.write_text("recording\nsignal.npy\n")
        for name in TYPES:
            net = matching_net()
            stored = {key: v.to(getattr(torch, name)) for key, v in net.state_dict().items()}
            save_file(stored, model)
            net.load_state_dict(stored)
            expected = net(signal.view(5, 40, 3).transpose(1, 2)).softmax(1)[:, 0]
            inputs = "--model", model, "--data", table, "--window", 40
            rows = csv.DictReader(run(trainer, "predict", *inputs, "--steps").splitlines())
            found = torch.tensor([float(row["p_a"]) for row in rows])
            self.assertGreater(expected.max() - expected.min(), 0.005)
            torch.testing.assert_close(found, expected, rtol=1e-4, atol=0, msg=name)
