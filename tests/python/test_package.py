"""Packages from `ltlfc build --target python`, used from PyTorch."""

import copy
import math
import pickle
import unittest

import torch
from packages import ODD, accepted, all_traces, build_door, build_handshake, random_probs
from torch.testing import assert_close


def setUpModule():
    global door, handshake
    door, handshake = build_door(), build_handshake()


def brute_force(probs):
    totals = [0, 0]
    for trace in all_traces(len(probs)):
        steps = zip(probs, trace, strict=True)
        totals[accepted(trace)] += math.prod(
            (p[0] if o else 1 - p[0]) * p[1 + x] for p, (o, x) in steps
        )
    return torch.stack(totals).log()


class LayerTest(unittest.TestCase):
    def test_value_and_gradient_match_a_sum_over_all_traces(self):
        lengths = [3, 1, 2, 3, 2, 1, 1, 2, 3]
        probs = random_probs(9, 3).requires_grad_()
        seeds = torch.linspace(-1, 2, 18).view(9, 2)
        found = door.Layer()(probs, torch.tensor(lengths))
        expected = torch.stack([brute_force(probs[i, :n].double()) for i, n in enumerate(lengths)])
        assert_close(found, expected.float())
        assert_close(*(torch.autograd.grad(y, probs, seeds) for y in (found, expected)))

    def test_ten_thousand_steps_against_the_odds(self):
        logits = torch.zeros(1, 10_000, 4, requires_grad=True)
        probs = torch.cat([logits[..., :1].sigmoid(), logits[..., 1:].softmax(-1)], -1)
        log_accept = door.Layer()(probs)[0, 1]
        log_accept.backward()
        # Acceptance decays by the larger eigenvalue of [[1/2, 1/2], [1/3, 1/3]], which is 5/6.
        self.assertAlmostEqual(log_accept.item() / 10_000, math.log(5 / 6), places=4)
        assert_close(
            logits.grad[0, 5000], torch.tensor([-0.1, 1 / 15, -2 / 15, 1 / 15]), rtol=1e-3, atol=0
        )

    def test_certain_symbols_give_no_nan(self):
        probs = torch.tensor([[[0.0, 1, 0, 0]], [[1, 1, 0, 0]]], requires_grad=True)
        log_probs = door.Layer()(probs)
        self.assertEqual(log_probs.tolist(), [[0, -math.inf], [-math.inf, 0]])
        torch.nn.functional.nll_loss(log_probs, torch.tensor([0, 0])).backward()
        self.assertTrue(probs.grad.isfinite().all())

    def test_any_dtype_layout_or_device(self):
        layer, plain = door.Layer(), random_probs(3, 4).requires_grad_()
        expected = layer(plain, [4, 2, 3])
        expected.sum().backward()
        device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        for dtype, tolerance in (torch.float32, 1e-6), (torch.float64, 1e-6), (torch.float16, 0.02):
            by_step = plain.detach().transpose(0, 1).to(device, dtype).contiguous().requires_grad_()
            lengths = torch.tensor([4, 0, 2, 0, 3], dtype=torch.int32, device=device)[::2]
            found = layer(by_step.transpose(0, 1), lengths)
            found.sum().backward()
            close = {"rtol": tolerance, "atol": tolerance}
            assert_close(found, expected.to(device, dtype), **close)
            assert_close(by_step.grad.transpose(0, 1), plain.grad.to(device, dtype), **close)

    def test_calls_keep_their_own_state_and_backward_can_repeat(self):
        layer, probs = pickle.loads(pickle.dumps(door.Layer())), random_probs(2, 4).requires_grad_()
        loss = layer(probs).sum()
        before = torch.autograd.grad(loss, probs, retain_graph=True)
        layer(probs.flip(1)).sum().backward()
        assert_close(torch.autograd.grad(loss, probs), before, rtol=0, atol=0)

    def test_an_empty_batch(self):
        self.assertEqual(door.Layer()(torch.zeros(0, 3, 4), []).shape, (0, 2))

    def test_mistakes_are_named(self):
        probs = random_probs(2, 9)
        logits = probs.clone()
        logits[1, 2, 3] = -2.5
        for arguments, message in [
            ((probs[..., :3],), r"shape \[batch, steps, 4\].*'open'.*not \[2, 9, 3\]"),
            ((probs[0],), r"not \[9, 4\]"),
            ((probs[:, :0],), "at least one step"),
            ((probs.long(),), "floats, not torch.int64"),
            ((probs, [9]), r"shape \[2\], not \[1\]"),
            ((probs, [9.0, 1.0]), "integers"),
            ((probs, [9, 0]), r"lengths\[1\] is 0"),
            ((probs, [10, 1]), r"lengths\[0\] is 10, but must be from 1 to 9"),
            ((logits,), r"probs\[1, 2, 3\] is -2.5.*softmax"),
            ((logits, [9, 3]), r"probs\[1, 2, 3\]"),
        ]:
            with self.subTest(message), self.assertRaisesRegex((TypeError, ValueError), message):
                door.Layer()(*arguments)
        assert_close(door.Layer()(logits, [9, 2]), door.Layer()(probs, [9, 2]))


class MonitorTest(unittest.TestCase):
    def test_verdicts_match_the_spec(self):
        self.assertEqual(door.VARIABLES, {"open": None, "x": ("a", "b", ODD)})
        for trace in all_traces(3):
            events = [{"open": o, "x": door.VARIABLES["x"][x]} for o, x in trace]
            self.assertEqual(bool(door.Monitor().run(events)), accepted(trace))

    def test_steps_rules_and_copies(self):
        monitor, verdicts = door.Monitor(), door.Verdict
        self.assertIs(monitor.step("a"), verdicts.VIOLATED_SO_FAR)
        self.assertIs(monitor.step(ODD, open=True), verdicts.SATISFIED_SO_FAR)
        twin = copy.copy(monitor)
        self.assertIs(monitor.step({"open", "b"}), verdicts.VIOLATED)
        self.assertEqual(
            monitor.rules, {"answered": verdicts.SATISFIED_SO_FAR, "calm": verdicts.VIOLATED}
        )
        self.assertIs(twin.verdict, verdicts.SATISFIED_SO_FAR)
        monitor.reset()
        self.assertTrue(monitor.step(x="b"))

    def test_a_refused_event_changes_nothing(self):
        monitor = door.Monitor()
        monitor.step("b")
        for event, message in [
            ("opne", "neither a Boolean nor a value"),
            ("open", "no value to x"),
            (["a", "b"], "gives x two values"),
            ({"x": "z"}, "cannot be 'z'"),
            ({"x": "a", "open": "no"}, "open is a Boolean"),
            ({"y": "a"}, "no variable 'y'"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(ValueError, message):
                monitor.run(["a", event])
        self.assertTrue(monitor.verdict)

    def test_two_packages_keep_apart(self):
        self.assertIs(handshake.Monitor().step("grant"), handshake.Verdict.VIOLATED)
        found = handshake.Layer()(torch.tensor([[[0.5, 0.3, 0.2]]]))
        assert_close(found, torch.full((1, 2), math.log(0.5)))
