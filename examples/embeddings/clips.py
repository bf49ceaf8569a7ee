"""Makes synthetic clips for handshake.ltlf, as folders of frames: train.csv and test.csv.

The frames are from Fashion-MNIST (Xiao, Rasul and Vollgraf), whose trousers, bags and ankle boots
stand for the three signals. Only the test clips say what their frames show.
"""

import argparse
import gzip
from pathlib import Path

import numpy as np
from PIL import Image

CLASSES = {"idle": 1, "request": 8, "grant": 9}


def read_idx(path: Path, header: int) -> np.ndarray:
    return np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8, offset=header)


def is_accepted(signals: list[str]) -> bool:
    busy = [signal for signal in signals if signal != "idle"]
    return not busy or (busy[0], busy[-1]) == ("request", "grant")


def write_clips(images: Path, part: str, table: Path, count: int) -> None:
    pictures = read_idx(images / f"{part}-images-idx3-ubyte.gz", 16).reshape(-1, 28, 28)
    classes = read_idx(images / f"{part}-labels-idx1-ubyte.gz", 8)
    draw, scored = np.random.default_rng(count), part == "t10k"
    rows = ["recording,label" + ",symbols" * scored]
    for clip in range(count):
        signals: list[str] = []
        while not signals or is_accepted(signals) != clip % 2:
            signals = list(draw.choice(list(CLASSES), draw.integers(1, 5)))
        name = f"{table.stem}/{clip}"
        (table.parent / name).mkdir(parents=True)
        for step, signal in enumerate(signals):
            picture = pictures[draw.choice(np.flatnonzero(classes == CLASSES[signal]))]
            Image.fromarray(picture).save(table.parent / name / f"{step}.png")
        if scored:
            (table.parent / f"{name}.txt").write_text("\n".join(signals) + "\n")
        rows.append(f"{name},{clip % 2}" + f",{name}.txt" * scored)
    table.write_text("\n".join(rows) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("out", type=Path, help="a new folder")
    parser.add_argument("--images", type=Path, default="/usr/share/datasets/fashion-mnist")
    parser.add_argument(
        "--clips", type=int, default=400, help="to train on; a quarter as many test"
    )
    options = parser.parse_args()
    options.out.mkdir(parents=True)
    write_clips(options.images, "train", options.out / "train.csv", options.clips)
    write_clips(options.images, "t10k", options.out / "test.csv", options.clips // 4)


if __name__ == "__main__":
    main()
