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


def pgm(rows, white=255):
    header = b"P5\n# 1 comment\n%d %d\n%d\n" % (len(rows[0]), len(rows), white)
    return header + bytes(value * white // 255 for row in rows for value in row)


def png(rows, channels=1):
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    colour_type = {1: 0, 2: 4, 3: 2, 4: 6}[channels]
    header = struct.pack(">IIBBBBB", len(rows[0]) // channels, len(rows), 8, colour_type, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + bytes(row) for row in rows))
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunks


def bmp(rows):
    pixels = b"".join(bytes(value for value in row for _ in range(3)) for row in reversed(rows))
    info = struct.pack("<IiiHHIIiiII", 40, len(rows[0]), len(rows), 1, 24, 0, 0, 0, 0, 0, 0)
    return b"BM" + struct.pack("<III", 54 + len(pixels), 0, 54) + info + pixels


def jpeg(rows):
    """A baseline JPEG in which each pixel becomes a flat block of 8 x 8."""

    def segment(marker, body):
        return struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body

    bits, previous = "", 128
    for value in itertools.chain(*rows):
        change, previous = value - previous, value
        size = abs(change).bit_length()
        digits = f"{change if change > 0 else change + (1 << size) - 1:0{size}b}" if size else ""
        bits += f"{size:04b}{digits}0"  # the last bit ends the block
    bits += "1" * (-len(bits) % 8)
    return b"".join(
        [
            b"\xff\xd8",
            segment(0xDB, bytes([0] + [8] * 64)),
            segment(0xC0, struct.pack(">BHH4B", 8, 8 * len(rows), 8 * len(rows[0]), 1, 1, 0x11, 0)),
            segment(0xC4, bytes([0x00, 0, 0, 0, 9, *[0] * 12, *range(9)])),
            segment(0xC4, bytes([0x10, 1, *[0] * 15, 0])),
            segment(0xDA, bytes([1, 1, 0, 0, 63, 0])),
            int(bits, 2).to_bytes(len(bits) // 8, "big").replace(b"\xff", b"\xff\0"),
            b"\xff\xd9",
        ]
    )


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
