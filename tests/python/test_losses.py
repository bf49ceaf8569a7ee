"""The recipes' terms as losses."""

import importlib
import math
import unittest

import torch
from packages import build, build_door
from torch.testing import assert_close

SCRIPT = """
oneof move { stand, walk, run }
given bool outdoors
rule stand & G(stand -> X !run) & G(walk -> X !stand) & G(run -> WX run)
rule G(run -> outdoors)
"""


def setUpModule():
    global door, losses
    door = build_door()
    losses = importlib.import_module("door.losses")


class TermTest(unittest.TestCase):
    def test_balance_is_the_divergence_of_the_mean_from_even(self):
        logits = torch.tensor([[[0.7, 0.2, 0.1], [0.5, 0.2, 0.3], [math.nan] * 3]]).log()
        expected = sum(p * math.log(3 * p) for p in (0.6, 0.2, 0.2))
        self.assertAlmostEqual(losses.balance(logits, [2]).item(), expected, places=6)
        booleans = torch.tensor([[0.9, 0.2], [0.7, 0.8]]).logit()
        expected = 0.8 * math.log(1.6) + 0.2 * math.log(0.4)
        self.assertAlmostEqual(losses.balance(booleans, exclusive=False).item(), expected, places=6)

    def test_self_training_learns_only_from_clear_readings(self):
        clean = torch.tensor([[0.9, 0.1], [0.6, 0.4], [0.9, 0.1]]).log().requires_grad_()
        logits = torch.zeros(3, 2, requires_grad=True)
        losses.self_training(logits, clean, alignment=0).backward()
        assert_close(logits.grad, torch.tensor([[-1, 1], [0, 0], [-1, 1]]) / 6)
        self.assertIsNone(clean.grad)

    def test_self_training_favours_a_rare_symbol(self):
        clean = torch.tensor([0.99] * 9 + [0.6]).logit()[:, None]
        logits = torch.zeros(10, 1, requires_grad=True)
        losses.self_training(logits, clean, exclusive=False, confidence=0.9).backward()
        assert_close(logits.grad[:, 0], torch.tensor([0.0] * 9 + [0.05]))


class AcceptedTest(unittest.TestCase):
    def test_untempered_it_has_the_gradient_of_the_likelihood(self):
        layer, lengths = door.Layer("logits"), [5, 2]
        logits = torch.randn(2, 5, 4)
        logits[1, 2:] = math.nan
        logits.requires_grad_()
        found = losses.accepted(layer, logits, lengths, sharpness=1, rarity=0)
        expected = -layer(logits, lengths)[:, 1].sum() / 7
        assert_close(*(torch.autograd.grad(y, logits) for y in (found, expected)))

    def test_it_learns_from_the_order_of_a_script_alone(self):
        torch.manual_seed(0)
        layer = build("script", SCRIPT).Layer("logits", stay=0.9)
        changes = torch.stack([torch.randint(5, 25, (40,)), torch.randint(35, 55, (40,))], -1)
        moves = (torch.arange(60)[:, None] >= changes[:, None]).sum(-1)
        features = 3 * torch.eye(3)[moves] + torch.randn(40, 60, 3)
        outdoors = (torch.arange(60) >= 10).float().logit().expand(40, 60)[..., None]
        net = torch.nn.Linear(3, 3)
        optimiser = torch.optim.Adam(net.parameters(), lr=0.1)
        for step in range(40):
            logits = torch.cat([net(features), outdoors], -1)
            optimiser.zero_grad()
            losses.accepted(layer, logits, progress=step / 40).backward()
            optimiser.step()
        self.assertGreater((net(features).argmax(-1) == moves).float().mean(), 0.9)
