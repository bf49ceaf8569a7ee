"""A tiny IDX data set of three classes."""

import random
import struct

SIDE = 12
TRAIN_IMAGES, TRAIN_LABELS = "train-images-idx3-ubyte", "train-labels-idx1-ubyte"
TEST_IMAGES, TEST_LABELS = "t10k-images-idx3-ubyte", "t10k-labels-idx1-ubyte"


def idx(dimensions, data, kind=8):
    header = bytes([0, 0, kind, len(dimensions)])
    return header + struct.pack(f">{len(dimensions)}I", *dimensions) + bytes(data)


def stripes(label, noise, channels):
    """Class 0 has upright stripes, class 1 level ones, and class 2 none."""
    lit = [(x, y, 0)[label] % 4 < 2 for y in range(SIDE) for x in range(SIDE)]
    return [180 * on + noise.randrange(60) for on in lit for _ in range(channels)]


def idx_files(channels=1):
    noise = random.Random(1)
    files = {}
    for images, labels, count in (TRAIN_IMAGES, TRAIN_LABELS, 60), (TEST_IMAGES, TEST_LABELS, 30):
        classes = [i % 3 for i in range(count)]
        shape = [count, SIDE, SIDE] + [channels] * (channels > 1)
        files[images] = idx(shape, [p for c in classes for p in stripes(c, noise, channels)])
        files[labels] = idx([count], classes)
    return files


FILES = idx_files()


def save(folder, files):
    folder.mkdir()
    for name, contents in files.items():
        if contents is not None:
            (folder / name).write_bytes(contents)
    return folder
