"""Small image files and sequence tables for G(a -> F b), written with the standard library."""

import itertools
import json
import random
import struct
import zlib

SIDE = 16


def bar(symbol, generator, side=SIDE):
    """Rows of grey pixels: `a` is a horizontal bar and `b` a vertical one, over noise."""
    start = generator.randrange(side // 4, side // 2)
    band = range(start, start + side // 4)
    return [
        [generator.randrange(40) + 200 * ((y if symbol == "a" else x) in band) for x in range(side)]
        for y in range(side)
    ]


def pgm(rows):
    return b"P5\n%d %d\n255\n" % (len(rows[0]), len(rows)) + b"".join(map(bytes, rows))


def png(rows, channels=1):
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    colour_type = {1: 0, 3: 2}[channels]
    header = struct.pack(">IIBBBBB", len(rows[0]) // channels, len(rows), 8, colour_type, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + bytes(row) for row in rows))
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunks


def bmp(rows):
    pixels = b"".join(bytes(value for value in row for _ in range(3)) for row in reversed(rows))
    info = struct.pack("<IiiHHIIiiII", 40, len(rows[0]), len(rows), 1, 24, 0, 0, 0, 0, 0, 0)
    return b"BM" + struct.pack("<III", 54 + len(pixels), 0, 54) + info + pixels


def write_frames(
    folder, count, seed=0, encode=lambda symbol, generator: png(bar(symbol, generator))
):
    """Writes the images of `count` sequences, and gives rows of sequence, label, image, symbol."""
    generator, numbers, rows = random.Random(seed), itertools.count(), []
    (folder / "images").mkdir(exist_ok=True)
    for sequence in range(count):
        trace = generator.choices("ab", k=generator.randint(1, 4))
        for symbol in trace:
            name = f"images/{seed}-{next(numbers)}.img"
            (folder / name).write_bytes(encode(symbol, generator))
            rows.append([f"s{sequence}", str(int(trace[-1] == "b")), name, symbol])
    return rows


def write_table(path, rows, header="sequence,label,image"):
    width = header.count(",") + 1
    path.write_text("".join(",".join(row[:width]) + "\n" for row in [[header], *rows]))
    return path


def read_metadata(path):
    data = path.read_bytes()
    return json.loads(data[8 : 8 + int.from_bytes(data[:8], "little")])["__metadata__"]
