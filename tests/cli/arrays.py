""".npy files, and synthetic sequences of vectors, written without NumPy."""

import math
import struct

CODES = {"f2": "e", "f4": "f", "f8": "d", "i2": "h", "i8": "q", "u1": "B", "u2": "H"}


def npy_header(descr, shape, fortran=False):
    text = repr({"descr": descr, "fortran_order": fortran, "shape": tuple(shape)}).encode()
    text += b" " * (-(len(text) + 11) % 64) + b"\n"
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(text)) + text


def npy(values, descr="<f4", fortran=False):
    """From nested lists; in Fortran order, of two dimensions."""
    shape = [len(values)]
    flat = list(zip(*values, strict=True)) if fortran else values
    while isinstance(values[0], list | tuple):
        values = values[0]
        shape.append(len(values))
    for _ in shape[1:]:
        flat = [value for row in flat for value in row]
    order = ">" if descr[0] == ">" else "<"
    packed = struct.pack(f"{order}{math.prod(shape)}{CODES[descr[1:]]}", *flat)
    return npy_header(descr, shape, fortran) + packed


def vector(symbol, generator, noise=0.3):
    """Four features, of which one stands out for each symbol from 0 to 3."""
    return [(k == symbol) + generator.gauss(0, noise) for k in range(4)]


def lines(path, rows):
    """A CSV file from lists, or a text file from words."""
    cells = (row if isinstance(row, list | tuple) else [row] for row in rows)
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in cells))
    return path
