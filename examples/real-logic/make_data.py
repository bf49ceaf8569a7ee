"""Writes train.csv and test.csv for one of these examples, and for addition its pictures.

Usage: make_data.py EXAMPLE FOLDER [--seed N] [--tables FOLDER] [--mnist FOLDER]

The disc and the clusters are always synthetic. So are the others, unless --tables names the
datasets folder of LTNtorch's examples, or --mnist a folder of IDX files.
"""

import argparse
import csv
import gzip
import math
import random
import struct
from pathlib import Path

Row = dict[str, object]
Split = tuple[list[Row], list[Row]]

IRIS_FEATURES = ["sepal_length", "sepal_width", "petal_length", "petal_width"]
CRAB_FEATURES = ["FL", "RW", "CL", "CW", "BD"]
HOUSE_FEATURES = [
    "X1 transaction date",
    "X2 house age",
    "X3 distance to the nearest MRT station",
    "X4 number of convenience stores",
    "X5 latitude",
    "X6 longitude",
]
PRICE = "Y house price of unit area"
OPERANDS = {
    "addition": {"left": 1, "right": 1},
    "long-addition": {"left_tens": 10, "left": 1, "right_tens": 10, "right": 1},
}
IDX_NAMES = {"train": "train", "test": "t10k"}

# The strokes of a seven-segment display, as corners of a 2 x 3 grid, and those of each digit.
STROKES = [
    (0, 0, 1, 0),
    (1, 0, 1, 1),
    (1, 1, 1, 2),
    (0, 2, 1, 2),
    (0, 1, 0, 2),
    (0, 0, 0, 1),
    (0, 1, 1, 1),
]
SEGMENTS = "012345 12 01346 01236 1256 02356 023456 012 0123456 012356".split()
SIDE = 16


def disc(chance: random.Random) -> Split:
    points = [(chance.random(), chance.random()) for _ in range(100)]
    rows: list[Row] = [
        {"x": round(x, 5), "y": round(y, 5), "inside": int(math.hypot(x - 0.5, y - 0.5) < 0.3)}
        for x, y in points
    ]
    return rows[:50], rows[50:]


def clusters(chance: random.Random) -> Split:
    """`origin` is there to score the result: the theory does not read it."""
    centres = [(-0.5, -0.5), (-0.5, 0.5), (0.5, -0.5), (0.5, 0.5)]
    rows: list[Row] = [
        {"x": round(chance.gauss(x, 0.1), 5), "y": round(chance.gauss(y, 0.1), 5), "origin": i}
        for _ in range(100)
        for i, (x, y) in enumerate(centres)
    ]
    return rows[:200], rows[200:]


def blurred(chance: random.Random, names: list[str], values: list[float], spread: float) -> Row:
    return {n: round(chance.gauss(v, spread), 3) for n, v in zip(names, values, strict=True)}


def iris(chance: random.Random, tables: Path | None) -> Split:
    if tables:
        return read_rows(tables / "iris_training.csv"), read_rows(tables / "iris_test.csv")
    rows = [
        blurred(chance, IRIS_FEATURES, [5 + k, 3 + k % 2, 1.5 + 2 * k, k], 0.3) | {"species": k}
        for k in [0, 1, 2] * 50
    ]
    return rows[:120], rows[120:]


def crabs(chance: random.Random, tables: Path | None) -> Split:
    rows: list[Row] = []
    if tables:
        header, *lines = map(str.split, (tables / "crabs.dat").read_text().splitlines())
        rows = [dict(zip(header, line, strict=True)) for line in lines if line]
    for i in range(0 if tables else 200):
        size, orange, female = chance.uniform(8, 20), i % 2, i // 2 % 2
        sizes = [size + 2 * orange, 0.8 * size + 2 * female, 2 * size, 2.4 * size, 0.9 * size]
        rows.append(
            {"sp": "BO"[orange], "sex": "MF"[female]} | blurred(chance, CRAB_FEATURES, sizes, 0.3)
        )
    chance.shuffle(rows)
    return rows[:160], rows[160:]


def houses(chance: random.Random, tables: Path | None) -> Split:
    rows = read_rows(tables / "real-estate.csv") if tables else []
    for i in range(0 if tables else 414):
        age, far, shops = chance.uniform(0, 40), chance.uniform(50, 4000), chance.randrange(11)
        features = blurred(chance, HOUSE_FEATURES, [2013, age, far, shops, 25, 121.5], 0.05)
        price = chance.gauss(25 + 30 * math.exp(-far / 1000) - age / 4 + shops, 2)
        rows.append({"No": i + 1} | features | {PRICE: round(price, 1)})
    chance.shuffle(rows)
    return rows[:330], rows[330:]


def draw_digit(chance: random.Random, digit: int) -> bytes:
    pixels = bytearray(value % 48 for value in chance.randbytes(SIDE * SIDE))
    left, top = chance.randrange(4, 7), chance.randrange(2, 4)
    for x0, y0, x1, y1 in (STROKES[int(stroke)] for stroke in SEGMENTS[digit]):
        for t in range(6):
            pixels[(top + 5 * y0 + t * (y1 - y0)) * SIDE + left + 5 * x0 + t * (x1 - x0)] = 255
    return bytes(pixels)


def read_idx(folder: Path, stem: str) -> bytes:
    data = min(folder.glob(f"{stem}*ubyte*")).read_bytes()
    return gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data


def write_pictures(chance: random.Random, folder: Path, part: str, mnist: Path | None) -> bytes:
    """Writes PART.idx, and gives the digits that its pictures show."""
    if mnist:
        digits = read_idx(mnist, f"{IDX_NAMES[part]}-labels")[8:]
        pictures = read_idx(mnist, f"{IDX_NAMES[part]}-images")
    else:
        digits = bytes(chance.randrange(10) for _ in range(4000 if part == "train" else 400))
        pictures = struct.pack(">4I", 0x803, len(digits), SIDE, SIDE)
        pictures += b"".join(draw_digit(chance, digit) for digit in digits)
    (folder / f"{part}.idx").write_bytes(pictures)
    return digits


def sums(chance: random.Random, digits: bytes, operands: dict[str, int]) -> list[Row]:
    """Each picture is used once. They are numbered from 1."""
    order = chance.sample(range(len(digits)), len(digits))
    rows: list[Row] = []
    for start in range(0, len(order), len(operands)):
        chosen = dict(zip(operands, order[start : start + len(operands)], strict=True))
        total = sum(worth * digits[chosen[name]] for name, worth in operands.items())
        rows.append({**{name: i + 1 for name, i in chosen.items()}, "sum": total})
    return rows


def read_rows(path: Path) -> list[Row]:
    with open(path, newline="", encoding="utf-8-sig") as file:
        return [dict(row) for row in csv.DictReader(file)]


def write_rows(path: Path, rows: list[Row]) -> None:
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def write_data(
    example: str, folder: Path, seed: int = 1, tables: Path | None = None, mnist: Path | None = None
) -> list[str]:
    """Gives the options that hand the files to the example's trainer."""
    chance = random.Random(seed)
    folder.mkdir(parents=True, exist_ok=True)
    files = {"": "csv"}
    if example in OPERANDS:
        train, test = (
            sums(chance, write_pictures(chance, folder, part, mnist), OPERANDS[example])
            for part in IDX_NAMES
        )
        files = {"sums=": "csv", "pictures=": "idx"}
    elif example in ("disc", "clusters"):
        train, test = (disc if example == "disc" else clusters)(chance)
    else:
        train, test = {"iris": iris, "crabs": crabs, "houses": houses}[example](chance, tables)
    write_rows(folder / "train.csv", train)
    write_rows(folder / "test.csv", test)
    return [
        word
        for option, part in (("--data", "train"), ("--test", "test"))
        for name, extension in files.items()
        for word in (option, f"{name}{folder / part}.{extension}")
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "example", choices=["disc", "iris", "crabs", "houses", "clusters", *OPERANDS]
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--tables", type=Path)
    parser.add_argument("--mnist", type=Path)
    print(*write_data(**vars(parser.parse_args())))


if __name__ == "__main__":
    main()
