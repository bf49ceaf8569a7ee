"""Usage: prepare.py TASK FOLDER SHARED MNIST FASHION [--validate]   Writes a task's data.

With --validate, part of the training data stands in for the test data, which is never opened.
"""

import csv
import gzip
import itertools
import struct
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

Array = Any
SEEDS = range(1, 11)  # that choose which sequences get labels
DIGIT_COUNTS = 1, 2, 4, 15, 100


@dataclass
class Job:
    folder: Path
    shared: Path
    mnist: Path
    fashion: Path
    validate: bool

    def split(self, is_test: Array, groups: Array) -> dict[str, Array]:
        """The members of each part. Validation keeps groups, such as people, whole."""
        train = ~is_test
        if self.validate:
            is_test = train & np.isin(groups, np.unique(groups[train])[2::4])
        return {"train": np.flatnonzero(train & ~is_test), "test": np.flatnonzero(is_test)}

    def idx_parts(self, folder: Path) -> dict[str, tuple[Array, Array]]:
        images, labels = read_idx(folder, "train")
        if self.validate:
            return {
                "train": (images[:-10000], labels[:-10000]),
                "test": (images[-10000:], labels[-10000:]),
            }
        return {"train": (images, labels), "test": read_idx(folder, "t10k")}

    def table(self, name: str, header: str, rows: Iterable[Sequence[object]]) -> None:
        with (self.folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows([header.split(","), *rows])

    def recording(self, name: object, values: Array, symbols: Iterable[str]) -> None:
        np.save(self.folder / f"{name}.npy", values)
        (self.folder / f"{name}.txt").write_text("".join(symbol + "\n" for symbol in symbols))


def read_idx(folder: Path, part: str) -> tuple[Array, Array]:
    def values(kind: str, header: int) -> Array:
        path = next(folder.glob(f"{part}-{kind}*"))
        data = path.read_bytes()
        return np.frombuffer(gzip.decompress(data) if path.suffix == ".gz" else data, np.uint8)[
            header:
        ]

    return values("images", 16).reshape(-1, 28, 28), values("labels", 8)


def write_idx(job: Job, parts: dict[str, tuple[Array, Array]]) -> None:
    for part, arrays in parts.items():
        for kind, array in zip(("images", "labels"), arrays, strict=True):
            header = struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape)
            (job.folder / f"{part}-{kind}-idx{array.ndim}-ubyte").write_bytes(
                header + array.tobytes()
            )


def rows_for(names: Iterable[object], labelled: Callable[[Any], bool]) -> list[list[object]]:
    return [[f"{name}.npy", 1, f"{name}.txt" if labelled(name) else ""] for name in names]


RECORDINGS = "recording,label,symbols"


def hapt(job: Job) -> None:
    data = dict(np.load(job.shared / "recordings/hapt.npz"))
    names = np.array(["other", "walk", "up", "down", "sit", "stand", "lie"] + 6 * ["other"])
    for i, (start, end) in enumerate(itertools.pairwise(data["offsets"])):
        job.recording(i, data["x"][start:end].astype(np.float32), names[data["y"][start:end]])
    parts = job.split(data["is_test"], data["subject"])
    job.table("spec", RECORDINGS, rows_for(parts["train"], lambda _: False))
    job.table("labels", RECORDINGS, rows_for(parts["train"], lambda _: True))
    job.table("test", RECORDINGS, rows_for(parts["test"], lambda _: True))


def heartbeat_symbols(waves: Array) -> list[str]:
    """The gap after a P wave or a QRS complex is its own symbol if the next wave follows."""
    runs = [(int(wave), len(list(run))) for wave, run in itertools.groupby(waves)]
    symbols = []
    for i, (wave, length) in enumerate(runs):
        around = (runs[i - 1][0], runs[i + 1][0]) if 0 < i < len(runs) - 1 else (0, 0)
        gap = {(1, 2): "pq", (2, 3): "st"}.get(around, "rest")
        symbols += length * [{0: gap, 1: "p", 2: "qrs", 3: "t"}.get(wave, "")]
    return symbols


def ludb(job: Job) -> None:
    data = dict(np.load(job.shared / "recordings/ludb.npz"))
    for i, leads in enumerate(data["x"].astype(np.float32)):
        padded = np.pad(leads, ((0, 0), (100, 100)), mode="edge")
        leads = leads - [np.convolve(lead, np.full(201, 1 / 201), "valid") for lead in padded]
        leads /= leads.std(axis=1, keepdims=True)
        job.recording(i, np.ascontiguousarray(leads.T, np.float32), heartbeat_symbols(data["y"][i]))
    parts = job.split(data["is_test"], np.arange(len(data["y"])))
    job.table("labels", RECORDINGS, rows_for(parts["train"], lambda _: True))
    job.table("test", RECORDINGS, rows_for(parts["test"], lambda _: True))
    with_p_waves = [i for i in parts["train"] if (data["y"][i] == 1).any()]
    for seed in SEEDS:
        chosen = set(np.random.default_rng(seed).choice(with_p_waves, 2, replace=False))
        job.table(f"few-{seed}", RECORDINGS, rows_for(parts["train"], chosen.__contains__))
        job.table(f"few-alone-{seed}", RECORDINGS, rows_for(sorted(chosen), lambda _: True))


def signs(job: Job) -> None:
    data = dict(np.load(job.shared / "recordings/gtsrb.npz"))
    parts = job.split(data["is_test"], np.arange(len(data["y"])))
    x, y = data["x"], data["y"]
    write_idx(
        job, {part: (np.concatenate(x[i]), y[i].repeat(x.shape[1])) for part, i in parts.items()}
    )


def speech(job: Job) -> None:
    data = dict(np.load(job.shared / "recordings/fsdd.npz"))
    parts = job.split(data["is_test"], np.arange(len(data["y"])))
    write_idx(job, {part: (data["x"][i], data["y"][i]) for part, i in parts.items()})


def light_cycle(random: Any, accepted: bool, steps: int = 200) -> Array:
    """Each colour lasts 5 to 35 steps. A rejected clip has one change the wrong way."""
    ends = np.cumsum(random.integers(5, 36, steps))
    changes = ends[ends <= steps - 5]
    turns = np.zeros(steps, int)
    turns[changes] = 1
    if not accepted:
        turns[random.choice(changes)] = 2
    return np.cumsum(turns) % 3


def draw_images(random: Any, labels: Array, classes: Array) -> Array:
    """An image of each class. None repeats until its class has run out."""
    chosen = np.zeros(classes.shape, int)
    for label in np.unique(classes):
        wanted = classes == label
        chosen[wanted] = np.resize(
            random.permutation(np.flatnonzero(labels == label)), wanted.sum()
        )
    return chosen


def clips(job: Job) -> None:
    colours = np.array(["red", "green", "yellow"])
    random = np.random.default_rng(0)
    for part, (images, labels) in job.idx_parts(job.mnist).items():
        lights = np.array([light_cycle(random, i % 2 == 0) for i in range(200)])
        for i, chosen in enumerate(draw_images(random, labels, lights)):
            job.recording(f"{part}-{i}", images[chosen], colours[lights[i]])
        rows = [[f"{part}-{i}.npy", 1 - i % 2, f"{part}-{i}.txt"] for i in range(200)]
        job.table("labels" if part == "train" else "test", RECORDINGS, rows)
        if part == "train":
            job.table("spec", "recording,label", [row[:2] for row in rows])


def save_digits(job: Job, part: str, images: Array, wanted: Iterable[int]) -> None:
    (job.folder / part).mkdir()
    for i in wanted:
        (job.folder / f"{part}/{i}.pgm").write_bytes(b"P5 28 28 255\n" + images[i].tobytes())


def sum_rows(part: str, labels: Array, digits: int) -> list[list[object]]:
    """Each image is used once."""
    order = np.random.default_rng(digits).permutation(len(labels))
    rows: list[list[object]] = []
    for number, pairs in enumerate(
        order[: len(order) - len(order) % (2 * digits)].reshape(-1, digits, 2)
    ):
        carry = 0
        for step, (x, y) in enumerate(pairs):
            carry, digit = divmod(int(labels[x]) + int(labels[y]) + carry, 10)
            overflow = carry if step == digits - 1 else 0
            files = f"{part}/{x}.pgm", f"{part}/{y}.pgm"
            rows.append([number, 1, digit, overflow, *files, labels[x], labels[y]])
    return rows


def addition(job: Job) -> None:
    header = "sequence,label,s,overflow,x,y"
    for part, (images, labels) in job.idx_parts(job.mnist).items():
        save_digits(job, part, images, range(len(images)))
        for digits in DIGIT_COUNTS:
            rows = sum_rows(part, labels, digits)
            if part == "train":
                job.table(f"spec-{digits}", header, [row[:-2] for row in rows])
            if part == "test" or digits == 1:
                name = f"test-{digits}" if part == "test" else "labels"
                job.table(name, header + ",x_symbol,y_symbol", rows)


def ltlzinc(job: Job) -> None:
    data = np.load(job.shared / "ltlzinc/symbols.npz")
    header = "sequence,label,x,y,z,x_symbol,y_symbol,z_symbol"
    random = np.random.default_rng(0)
    for part, (images, labels) in job.idx_parts(job.mnist).items():
        key = "task6_" + ("val" if job.validate and part == "test" else part)
        values, accepted = data[key + "_values"], data[key + "_accepted"]
        numbers = np.arange(len(accepted)).repeat(np.diff(data[key + "_offsets"]))
        chosen = draw_images(random, labels, values)
        save_digits(job, part, images, np.unique(chosen))
        rows = [
            [number, accepted[number], *(f"{part}/{i}.pgm" for i in step), *digits]
            for number, step, digits in zip(numbers, chosen, values, strict=True)
        ]
        job.table("labels" if part == "train" else "test", header, rows)
        for seed in SEEDS if part == "train" else ():
            order = np.random.default_rng(seed).permutation(len(accepted))
            known = set(np.concatenate([np.flatnonzero(numbers == i) for i in order])[:50])
            few = [row if i in known else [*row[:5], "", "", ""] for i, row in enumerate(rows)]
            job.table(f"few-{seed}", header, few)
            job.table(
                f"few-alone-{seed}", header, [[row[0], "", *row[2:]] for row in few if row[5] != ""]
            )


TASKS: dict[str, Callable[[Job], None]] = {
    "hapt": hapt,
    "ludb": ludb,
    "signs": signs,
    "speech": speech,
    "fashion": lambda job: write_idx(job, job.idx_parts(job.fashion)),
    "mnist": lambda job: write_idx(job, job.idx_parts(job.mnist)),
    "clips": clips,
    "addition": addition,
    "ltlzinc": ltlzinc,
}


def main() -> None:
    folder, shared, mnist, fashion = map(Path, sys.argv[2:6])
    folder.mkdir(parents=True)
    TASKS[sys.argv[1]](Job(folder, shared, mnist, fashion, "--validate" in sys.argv))


if __name__ == "__main__":
    main()
