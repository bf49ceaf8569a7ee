"""Usage: record.py FOLDER   Writes synthetic recordings of a washing machine's accelerometer.

train.csv lists washes that follow washer.ltlf, with no label of any kind. test.csv lists others,
each with its true phases; in every second one the machine skips its first spin.
"""

import math
import random
import sys
from pathlib import Path

STEP = 32  # samples
WASH = ["idle", "fill", "wash", "spin", "fill", "wash", "spin", "idle"]
STEPS = {"idle": (2, 12), "fill": (4, 10), "wash": (8, 20), "spin": (5, 12)}
# Of the drum's turning: radians a sample, and strength. Then the strength of the noise.
SHAKING = {
    "idle": (0, 0, 0.1),
    "fill": (0, 0, 0.3),
    "wash": (0.4, 0.5, 0.2),
    "spin": (1.5, 0.7, 0.2),
}

Sample = tuple[float, float, float]


def record(generator: random.Random, phases: list[str]) -> tuple[list[Sample], list[str]]:
    """The samples of one wash, and the phase of each."""
    load = generator.uniform(0.8, 1.2)
    samples, truth = [], []
    for phase in phases:
        speed, strength, noise = SHAKING[phase]
        for i in range(round(STEP * generator.uniform(*STEPS[phase]))):
            x, y, z = (generator.gauss(0, noise) for _ in range(3))
            angle = speed * i / load
            samples.append(
                (x + strength * math.sin(angle), y + strength * math.cos(angle), z + 9.8)
            )
            truth.append(phase)
    return samples, truth


def save(path: Path, samples: list[Sample]) -> None:
    rows = (f"{i / 50:.2f},{x:.3f},{y:.3f},{z:.3f}\n" for i, (x, y, z) in enumerate(samples))
    path.write_text("time,x,y,z\n" + "".join(rows))


def main() -> None:
    folder, generator = Path(sys.argv[1]), random.Random(1)
    folder.mkdir(parents=True)
    train, test = ["recording"], ["recording,label,symbols"]
    for i in range(30):
        save(folder / f"wash-{i}.csv", record(generator, WASH)[0])
        train.append(f"wash-{i}.csv")
    for i in range(10):
        samples, truth = record(generator, WASH[:3] + WASH[4:] if i % 2 else WASH)
        save(folder / f"test-{i}.csv", samples)
        (folder / f"test-{i}.txt").write_text("\n".join(truth) + "\n")
        test.append(f"test-{i}.csv,{1 - i % 2},test-{i}.txt")
    (folder / "train.csv").write_text("\n".join(train) + "\n")
    (folder / "test.csv").write_text("\n".join(test) + "\n")


if __name__ == "__main__":
    main()
