"""Generated packages that the tests share, each built once."""

import atexit
import functools
import importlib
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import torch

ROOT = Path(__file__).resolve().parents[2]
LTLFC = os.environ.get("LTLFC", ROOT / "build/ltlfc")
EXAMPLE = ROOT / "examples/pytorch"
FOLDER = Path(tempfile.mkdtemp())
atexit.register(shutil.rmtree, FOLDER)
sys.path.insert(0, str(FOLDER))
torch.set_num_threads(1)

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


@functools.cache
def build(name, spec, *options):
    run(LTLFC, "build", "-", "--target", "python", "-o", FOLDER / name, *options, input=spec)
    importlib.invalidate_caches()
    return importlib.import_module(name)


def build_door():
    return build("door", SPEC)


def build_handshake():
    return build("handshake", (EXAMPLE / "handshake.ltlf").read_text())


def random_probs(batch, steps):
    logits = torch.randn(batch, steps, 4, generator=torch.Generator().manual_seed(1))
    return torch.cat([logits[..., :1].sigmoid(), logits[..., 1:].softmax(-1)], -1)


def accepted(trace):
    """SPEC, written out for traces of (open, x)."""
    answered = all(x != 0 or any(o for o, _ in trace[i:]) for i, (_, x) in enumerate(trace))
    return answered and not any(o and x == 1 for (o, _), (_, x) in itertools.pairwise(trace))


def all_traces(length):
    return itertools.product(itertools.product((0, 1), range(3)), repeat=length)
