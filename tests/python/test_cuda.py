"""The layer on CUDA tensors. With no GPU, tensors on the CPU stand in for them, and the real
launcher drives the emulator of tests/cuda/emulator."""

import contextlib
import ctypes
import importlib
import os
import shutil
import subprocess
import sys
import tempfile
import types
import unittest
from pathlib import Path
from unittest import mock

import torch

sys.path.append(str(Path(__file__).resolve().parents[1] / "cuda"))
import emulation  # noqa: E402

REAL = os.environ.get("TEST_GPU") == "real"
SCRATCH = tempfile.TemporaryDirectory()
TRACE, STREAM = Path(SCRATCH.name, "trace"), 77
SPECS = {
    "cuda_small": ["-f", "G(a -> F b)"],
    "cuda_large": ["-f", "G(a -> F b) & G(c -> F d) & G(e -> F f)", "--exclusive"],
    "cuda_fuzzy": ["-f", "a U b", "--semantics", "godel", "--style", "table"],
}
LENGTHS = [5, 2, 4]
PACKAGES = {}


def setUpModule():
    env = {"LTLFC_CACHE": SCRATCH.name}
    if not REAL:
        env |= emulation.environment(unified=1, devices=2, trace=TRACE)
        env["LTLFC_NVRTC"] = str(emulation.libraries() / "libnvrtc.so.13")
        ctypes.CDLL(str(emulation.libraries() / "libcuda.so.1"))
    patch = mock.patch.dict(os.environ, env)
    patch.start()
    unittest.addModuleCleanup(patch.stop)
    sys.path.append(SCRATCH.name)
    for name, spec in SPECS.items():
        build = [os.environ["LTLFC"], "build", *spec, "--target", "python"]
        quickly = {**os.environ, "CFLAGS": "-O0 -DLTLFC_SCALAR"}
        subprocess.run([*build, "-o", f"{SCRATCH.name}/{name}"], check=True, env=quickly)
        PACKAGES[name] = importlib.import_module(name)


@contextlib.contextmanager
def gpu(name):
    """Gives the device to use. The emulated one is the second of two."""
    if REAL:
        yield "cuda"
        return
    operators = importlib.import_module(f"{name}._operators")
    stream = types.SimpleNamespace(cuda_stream=STREAM)
    with (
        mock.patch.object(operators, "_gpu_of", lambda device: 1),
        mock.patch.object(torch.cuda, "current_stream", lambda device: stream),
    ):
        yield "cpu"


def logits(name, device="cpu"):
    generator = torch.Generator().manual_seed(1)
    drawn = torch.randn(len(LENGTHS), max(LENGTHS), PACKAGES[name].WIDTH, generator=generator)
    return drawn.to(device).requires_grad_()


def ask(method, x, lengths):
    result = method(x, lengths)
    if not result.requires_grad:
        return [result]
    seeds = torch.arange(result.numel(), device=x.device).cos().view_as(result)
    return [result.detach(), *torch.autograd.grad(result, x, seeds)]


class OnTheGpu(unittest.TestCase):
    def compare(self, name, method):
        expected = ask(method, logits(name), LENGTHS)
        with gpu(name) as device:
            x = logits(name, device)
            found = ask(method, x, torch.tensor(LENGTHS, device=device))
        self.assertEqual({it.device for it in found}, {x.device})
        torch.testing.assert_close(found, expected, rtol=1e-4, atol=1e-5, check_device=False)

    def test_answers_and_gradients_are_the_cpus(self):
        for name in ("cuda_small", "cuda_large"):
            for stay in (None, 0.9):
                layer = PACKAGES[name].Layer(inputs="logits", stay=stay)
                for question in ("forward", "prefixes", "states", "posterior", "decode"):
                    with self.subTest(name=name, stay=stay, question=question):
                        self.compare(name, getattr(layer, question))

    def test_the_operator_that_graphs_use_agrees(self):
        layer = PACKAGES["cuda_small"].Layer(inputs="logits")
        self.compare("cuda_small", torch.compile(layer, fullgraph=True, backend="aot_eager"))

    def test_samples_have_the_outcome(self):
        package = PACKAGES["cuda_small"]
        with gpu("cuda_small") as device:
            drawn = package.Layer(inputs="logits").sample(logits("cuda_small", device), LENGTHS)
        accepted = package.Layer()(drawn.cpu().float(), LENGTHS)[:, 1]
        self.assertEqual(accepted.tolist(), [0] * len(LENGTHS))

    def test_lengths_from_the_cpu_are_checked(self):
        with gpu("cuda_small") as device, self.assertRaisesRegex(ValueError, r"lengths\[1\] is 9"):
            PACKAGES["cuda_small"].Layer(inputs="logits")(logits("cuda_small", device), [1, 9, 1])

    def test_an_empty_batch(self):
        with gpu("cuda_small") as device:
            result = PACKAGES["cuda_small"].Layer()(torch.empty(0, 3, 2, device=device))
        self.assertEqual(result.shape, (0, 2))

    def test_what_the_kernels_cannot_do_goes_to_the_cpu_with_a_warning(self):
        layer = PACKAGES["cuda_fuzzy"].Layer(inputs="logits")
        with gpu("cuda_fuzzy") as device:
            operators = importlib.import_module("cuda_fuzzy._operators")
            settings, place = (0, 2, 0.0, False), logits("cuda_fuzzy", device).device
            with self.assertWarnsRegex(UserWarning, "copies CUDA tensors.*needs an unrolled"):
                self.assertEqual(operators._home(layer.engine, settings, place).type, "cpu")

    @unittest.skipIf(REAL, "reads the emulator's trace")
    def test_nothing_is_copied_and_launches_are_on_the_current_stream(self):
        layer = PACKAGES["cuda_large"].Layer(inputs="logits")
        TRACE.write_text("")
        with gpu("cuda_large"):
            ask(layer, logits("cuda_large"), LENGTHS)
        launches = [(it[0], int(it[-1])) for it in emulation.read_trace(TRACE, "launch")]
        self.assertEqual(
            launches, [(it, STREAM) for it in ("weigh", "forward", "backward", "finish")]
        )
        self.assertEqual(len(TRACE.read_text().splitlines()), len(launches))

    @unittest.skipUnless(REAL, "needs a GPU")
    def test_it_never_waits_and_can_be_captured(self):
        layer = PACKAGES["cuda_large"].Layer(inputs="logits")
        side = torch.cuda.Stream()
        with torch.cuda.stream(side):
            x, lengths = logits("cuda_large", "cuda"), torch.tensor(LENGTHS, device="cuda")
            ask(layer, x, lengths)
        side.synchronize()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, stream=side):
            captured = ask(layer, x, lengths)
        x.detach().neg_()
        graph.replay()
        torch.testing.assert_close(captured, ask(layer, x, lengths), rtol=0, atol=0)

    @unittest.skipUnless(shutil.which("nvcc") and not REAL, "needs the toolkit's NVRTC")
    def test_the_real_nvrtc_compiles_the_kernels_once(self):
        nvrtc = importlib.import_module("cuda_small._nvrtc")
        source = Path(SCRATCH.name, "cuda_small/layer.cu").read_bytes()
        toolkit = Path(shutil.which("nvcc")).resolve().parents[1]
        with mock.patch.dict(os.environ, LTLFC_NVRTC=str(min(toolkit.glob("lib*/libnvrtc.so.*")))):
            image = nvrtc.image(source, 90, 13)
        self.assertIn(b".text.forward_unrolled", image)
        with mock.patch.dict(os.environ, LTLFC_NVRTC="/nonexistent"):
            self.assertEqual(nvrtc.image(source, 90, 13), image)
            with self.assertRaisesRegex(nvrtc.Unavailable, "no NVRTC was found"):
                nvrtc.image(source, 80, 13)


if __name__ == "__main__":
    unittest.main()
