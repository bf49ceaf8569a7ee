"""Packages from `ltlfc build --target python`, used from PyTorch."""

import copy
import importlib
import io
import itertools
import json
import math
import os
import pickle
import runpy
import shutil
import socket
import subprocess
import sys
import tempfile
import unittest
from contextlib import redirect_stdout
from pathlib import Path
from unittest import mock

import torch
from torch.testing import assert_close

ROOT = Path(__file__).resolve().parents[2]
LTLFC = os.environ.get("LTLFC", ROOT / "build/ltlfc")
EXAMPLE = ROOT / "examples/pytorch"
ODD = "it's \\ é"
SPEC = """
bool open
oneof x { a, b, "it's \\\\ é" }
rule answered: G(x = a -> F open)
rule calm: G(open -> WX !(x = b))
"""


def run(*command, **options):
    result = subprocess.run(
        [str(word) for word in command], capture_output=True, text=True, **options
    )
    assert result.returncode == 0, result.stderr + result.stdout
    return result.stdout


def setUpModule():
    global FOLDER, door, handshake
    FOLDER = Path(tempfile.mkdtemp())
    unittest.addModuleCleanup(shutil.rmtree, FOLDER)
    run(LTLFC, "build", "-", "--target", "python", "-o", FOLDER / "door", input=SPEC)
    run(
        LTLFC, "build", EXAMPLE / "handshake.ltlf", "--target", "python", "-o", FOLDER / "handshake"
    )
    sys.path.insert(0, str(FOLDER))
    door, handshake = map(importlib.import_module, ["door", "handshake"])
    torch.set_num_threads(1)


def random_probs(batch, steps):
    logits = torch.randn(batch, steps, 4, generator=torch.Generator().manual_seed(1))
    return torch.cat([logits[..., :1].sigmoid(), logits[..., 1:].softmax(-1)], -1)


def accepted(trace):
    """SPEC, written out for traces of (open, x)."""
    answered = all(x != 0 or any(o for o, _ in trace[i:]) for i, (_, x) in enumerate(trace))
    return answered and not any(o and x == 1 for (o, _), (_, x) in itertools.pairwise(trace))


def all_traces(length):
    return itertools.product(itertools.product((0, 1), range(3)), repeat=length)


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


class InstallationTest(unittest.TestCase):
    def test_pip_installs_it_offline_and_the_monitor_needs_no_torch(self):
        site = FOLDER / "site"
        run(sys.executable, "-m", "pip", "install", "--no-index", "--target", site, FOLDER / "door")
        script = "import door, sys; print(door.Monitor().step('a').name, 'torch' in sys.modules)"
        self.assertEqual(run(sys.executable, "-c", script, cwd=site), "VIOLATED_SO_FAR False\n")


class ExampleTest(unittest.TestCase):
    def check(self, printed, processes):
        result = json.loads(printed.splitlines()[-1])
        self.assertEqual(result["processes"], processes)
        self.assertGreater(result["image_accuracy"], 0.98)

    def test_one_process(self):
        with mock.patch("sys.argv", ["train.py"]), redirect_stdout(io.StringIO()) as printed:
            runpy.run_path(str(EXAMPLE / "train.py"), run_name="__main__")
        self.check(printed.getvalue(), processes=1)

    def test_two_processes_under_torchrun(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
        loopback = ["--master-addr=127.0.0.1", f"--master-port={port}"]
        environment = os.environ | {"PYTHONPATH": str(FOLDER), "GLOO_SOCKET_IFNAME": "lo"}
        printed = run(*torchrun, *loopback, EXAMPLE / "train.py", env=environment, timeout=300)
        self.check(printed, processes=2)
