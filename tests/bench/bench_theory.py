"""Times friends and smokers, and the same with 200 people, beside PyTorch on one thread.

Usage: bench_theory.py LTLFC
"""

import json
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from theory_peer import Smokers

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/smokers/smokers.ltn"
AGREED_STEPS = 100


def write_crowd(folder: Path, size: int) -> Path:
    """The example's axioms, over random facts that are about as dense as its own."""
    chance = random.Random(1)
    people = [f"p{i}" for i in range(1, size + 1)]
    smokes = {x: chance.random() < 0.4 for x in people}
    facts = [(smokes[x], f"S({x})") for x in people]
    facts += [(smokes[x] and chance.random() < 0.5, f"C({x})") for x in people[: size // 2]]
    for start in range(0, size, 8):
        group = people[start : start + 8]
        pairs = [(x, y) for i, x in enumerate(group) for y in group[i + 1 :]]
        facts += [(chance.random() < 0.3, f"F({x}, {y})") for x, y in pairs]
    lines = [f"domain person[30] {{ p1..p{size} }}"]
    lines += [x for x in EXAMPLE.read_text().splitlines() if x.startswith(("predicate", "rule"))]
    lines += [f"facts {'' if holds else '!'}{atom}" for holds, atom in facts]
    path = folder / "crowd.ltn"
    path.write_text("\n".join(lines))
    return path


def train(program: Path, steps: int, *options: str) -> tuple[dict[str, Any], float]:
    """The result, and the CPU seconds of the whole process."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [str(program), "train", "--json", "--steps", str(steps), *options]
    output = subprocess.run(command, check=True, capture_output=True).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return json.loads(output), after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def compare(ltlfc: str, spec: Path, people: int, steps: int, folder: Path) -> None:
    program, model = folder / "trainer", folder / "model.safetensors"
    subprocess.run([ltlfc, "build", str(spec), "-o", str(program)], check=True)
    given = train(program, 0, "--out", str(folder))[0]["given"]

    # Rounding errors grow during training, so the two are held to the same result early on.
    peer = Smokers(model, given)
    peer.train(AGREED_STEPS)
    ours, theirs = train(program, AGREED_STEPS)[0]["satisfaction"], peer.satisfaction().item()
    if abs(ours - theirs) > 0.005:
        sys.exit(f"after {AGREED_STEPS} steps ltlfc has satisfaction {ours} and PyTorch {theirs}")

    peer = Smokers(model, given)
    peer_seconds = peer.train(steps)
    # Ours is short enough for one disturbance to matter, so take the median of three.
    result, seconds = sorted((train(program, steps) for _ in range(3)), key=lambda run: run[1])[1]
    print(
        f"{people:6} {steps:6} {seconds:9.3f} {peer_seconds:9.3f} {peer_seconds / seconds:6.1f}x"
        f"   {result['satisfaction']:.3f} and {peer.satisfaction().item():.3f}"
    )


def main() -> None:
    print("Friends and smokers, in CPU seconds: all of our process, and PyTorch's training loop")
    print("people  steps     ltlfc   PyTorch   ratio   satisfaction reached")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        compare(sys.argv[1], EXAMPLE, 14, 5000, folder)
        compare(sys.argv[1], write_crowd(folder, 200), 200, 500, folder)


if __name__ == "__main__":
    main()
