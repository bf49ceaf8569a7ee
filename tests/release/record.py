"""Keeps what a released ltlfc saves and answers. Usage: record.py LTLFC

Saved files and answers that exist are never replaced: for a new release, add probes and runs.
"""

import json
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent))

from conftest import Program
from probes import HERE, NAMES, RUNS, SAVED, THEORIES, Probes, ask


def interrupt(trainer, *arguments):
    """The pipe is too small for all the progress lines, so the run cannot end first."""
    command = [trainer.path, *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, bufsize=0, pipesize=4096) as process:
        next(line for line in process.stderr if line.startswith(b"epoch 30/"))
        process.send_signal(signal.SIGINT)
        process.stderr.read()
    assert process.returncode == 130


def save_runs(probes):
    for name in [*RUNS, *THEORIES]:
        model, out = SAVED / f"{name}.safetensors", probes.folder / f"saved-{name}"
        if model.exists():
            continue
        if name in THEORIES:
            probes.built(f"{name}.ltn")("train", "--steps", 200, "--out", out)
        elif name == "interrupted":
            interrupt(probes.trainer(name), "train", *RUNS[name][1], "--out", out)
        else:
            probes.trainer(name)("train", *RUNS[name][1], "--out", out)
        shutil.copy(out / "model.safetensors", model)
        if name in RUNS and RUNS[name][0] == f"{name}.ltlf":
            few = ("--sequences", 2, "--test-sequences", 2, "--lengths", "2..3")
            probes.trainer(name)("export-data", *few, "--out", SAVED / name)


with tempfile.TemporaryDirectory() as scratch:
    released = Probes(Program, Program(sys.argv[1]), Program("cc"), Path(scratch))
    save_runs(released)
    for probe in NAMES:
        path = HERE / "answers" / f"{probe}.json"
        if not path.exists():
            path.write_text(json.dumps(ask(released, probe), indent=1) + "\n")
