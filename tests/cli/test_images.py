"""Image files keep their meaning: depth, orientation, transparency, frames and resizing."""

import itertools
import json
import random
import struct
import zlib
from pathlib import Path

import pytest
from frames import bar, jpeg, pgm, read_metadata, write_frames, write_table

HERE = Path(__file__).parent
UPRIGHT = [[10, 20, 30], [40, 50, 60]]
# How a camera stores UPRIGHT under each EXIF orientation.
STORED = {
    1: [[10, 20, 30], [40, 50, 60]],
    2: [[30, 20, 10], [60, 50, 40]],
    3: [[60, 50, 40], [30, 20, 10]],
    4: [[40, 50, 60], [10, 20, 30]],
    5: [[10, 40], [20, 50], [30, 60]],
    6: [[30, 60], [20, 50], [10, 40]],
    7: [[60, 30], [50, 20], [40, 10]],
    8: [[40, 10], [50, 20], [60, 30]],
}


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def png(rows, channels=1, bits=8, extra=b""):
    colour_type = {1: 0, 2: 4, 3: 2, 4: 6}[channels]
    size = len(rows[0]) // channels, len(rows)
    header = chunk(b"IHDR", struct.pack(">II5B", *size, bits, colour_type, 0, 0, 0))
    lines = (b"\0" + b"".join(v.to_bytes(bits // 8, "big") for v in row) for row in rows)
    pixels = chunk(b"IDAT", zlib.compress(b"".join(lines)))
    return b"\x89PNG\r\n\x1a\n" + header + extra + pixels + chunk(b"IEND", b"")


def exif(orientation, order):
    width = struct.pack(order + "HHII", 0x100, 4, 1, 3)
    turn = struct.pack(order + "HHIHH", 0x112, 3, 1, orientation, 0)
    start = struct.pack(order + "HIH", 42, 8, 2)
    return (b"II" if order == "<" else b"MM") + start + width + turn + bytes(4)


def turned_jpeg(rows, orientation, order=">"):
    def app1(body):
        return b"\xff\xe1" + struct.pack(">H", len(body) + 2) + body

    plain = jpeg(rows)
    return (
        plain[:2] + app1(b"other data") + app1(b"Exif\0\0" + exif(orientation, order)) + plain[2:]
    )


def flat(rows):
    return list(itertools.chain(*rows))


@pytest.fixture(scope="module")
def reader(ltlfc, root, cc, program, tmp_path_factory):
    path = tmp_path_factory.mktemp("images") / "print_image"
    libraries = program("pkg-config")("--libs", "stb").stdout.split()
    runtime = ltlfc.path.with_name("libltlfc_runtime.a")
    cc(f"-I{root}/runtime", HERE / "images/print_image.c", runtime, *libraries, "-lm", "-o", path)
    return program(path)


@pytest.fixture
def read(reader, tmp_path):
    def run(contents, shape, *rules, status=0):
        (tmp_path / "frame").write_bytes(contents)
        result = reader(tmp_path / "frame", *shape, *rules, status=status)
        return [float(word) for word in result.stdout.split()], result.stderr

    return run


def test_sixteen_bits_keep_every_count(read):
    counts = [[29500, 29501, 29680], [0, 1023, 65535]]
    netpbm = b"P5 3 2 65535\n" + struct.pack(">6H", *flat(counts))
    opaque = png([[v for count in row for v in (count, 65535)] for row in counts], 2, 16)
    for contents in png(counts, bits=16), netpbm, opaque:
        assert read(contents, (1, 2, 3)) == (flat(counts), "")
        assert read(contents, (3, 2, 3))[0] == [v for v in flat(counts) for _ in range(3)]
    assert "cut short" in read(netpbm[:-1], (1, 2, 3), status=2)[1]


def test_sixteen_bit_colour_gives_its_luminance(read):
    netpbm = b"P6 1 1 1023\n" + struct.pack(">3H", 256, 512, 768)
    for contents in png([[256, 512, 768]], 3, 16), netpbm:
        assert read(contents, (3, 1, 1))[0] == [256, 512, 768]
        assert read(contents, (1, 1, 1))[0] == [77 + 2 * 150 + 3 * 29]


@pytest.mark.parametrize("orientation", STORED)
def test_an_image_is_turned_upright(read, orientation):
    stored, order = STORED[orientation], "<>"[orientation % 2]
    tagged = png(stored, bits=16, extra=chunk(b"eXIf", exif(orientation, order)))
    assert read(tagged, (1, 2, 3)) == (flat(UPRIGHT), "")
    assert read(turned_jpeg(stored, orientation, order), (1, 16, 24)) == read(
        jpeg(UPRIGHT), (1, 16, 24)
    )


@pytest.mark.parametrize(
    ("contents", "wanted"),
    [
        (png([[0, 0, 0, 255, 0, 51]], 2), [128, 0, 102]),
        (png([[255, 0, 255, 255, 7, 0]], 2), [128, 255, 128]),
        (png([[0, 0, 0, 0, 0, 0, 0, 255, 255, 0, 0, 255]], 4), [128, 0, 76]),
        (png([[0, 200, 9]], extra=chunk(b"tRNS", b"\0\x09")), [0, 200, 128]),
        (png([[9, 0, 9, 65535, 9, 0]], 2, 16), [32768, 9, 32768]),
    ],
    ids=["black ink", "white ink", "one coloured pixel", "colour key", "16 bits"],
)
def test_transparency_is_laid_on_grey_with_a_note(read, contents, wanted):
    values, note = read(contents, (1, 1, 3))
    assert values == wanted
    assert "has transparency" in note


def test_ink_that_the_ground_would_hide_is_refused(read):
    assert "opaque background" in read(png([[126, 0, 126, 255]], 2), (1, 1, 2), status=2)[1]


def test_several_frames_are_refused(read):
    def animated(frames):
        return png(UPRIGHT, extra=chunk(b"acTL", struct.pack(">II", frames, 0)))

    for contents in animated(2), pgm(UPRIGHT) * 2:
        assert "several frames" in read(contents, (1, 2, 3), status=2)[1]
    assert read(animated(1), (1, 2, 3))[0] == flat(UPRIGHT)


def test_models_of_format_1_get_the_pixels_as_stored(read):
    for contents, shape, wanted in [
        (png([[29500, 29696]], bits=16), (1, 1, 2), [115, 116]),
        (png([[9, 0, 200, 255]], 2), (1, 1, 2), [9, 200]),
        (pgm([[1, 2]]) + pgm([[3, 4]]), (1, 1, 2), [1, 2]),
        (turned_jpeg([[10, 90]], 3), (1, 8, 16), ([10] * 8 + [90] * 8) * 8),
    ]:
        values, note = read(contents, shape, "as-stored")
        assert values == wanted
        assert "this model" in note


def test_no_header_that_is_cut_or_garbled_crashes_the_reader(reader, tmp_path):
    generator = random.Random(1)
    for contents in turned_jpeg(UPRIGHT, 6), png(UPRIGHT, extra=chunk(b"eXIf", exif(6, "<"))):
        for at in range(2, 80, 3):
            garbled = contents[:at] + generator.randbytes(2) + contents[at + 2 :]
            (tmp_path / "frame").write_bytes(garbled if at % 2 else contents[:at])
            assert reader(tmp_path / "frame", 1, 2, 3, status=None).returncode in (0, 2, 3)


def cubic(distance, b, c):
    x = abs(distance)
    if x < 1:
        return ((12 - 9 * b - 6 * c) * x**3 + (12 * b + 6 * c - 18) * x**2 + 6 - 2 * b) / 6
    terms = (-b - 6 * c) * x**3 + (6 * b + 30 * c) * x**2 - (12 * b + 48 * c) * x + 8 * b + 24 * c
    return terms / 6 if x < 2 else 0


def resized_line(line, size):
    """As docs/images.md has it."""
    step = len(line) / size
    b, c = (0, 1 / 2) if size > len(line) else (1 / 3, 1 / 3)
    result = []
    for i in range(size):
        taps = range(-2 * len(line), 3 * len(line))
        weights = [cubic((j + 0.5 - (i + 0.5) * step) / max(step, 1), b, c) for j in taps]
        values = [line[min(max(j, 0), len(line) - 1)] for j in taps]
        result.append(sum(w * v for w, v in zip(weights, values, strict=True)) / sum(weights))
    return result


@pytest.mark.parametrize("size", [(7, 5), (28, 31), (13, 40), (3, 17)])
def test_the_resize_filter_is_the_documented_one(read, size):
    generator = random.Random(2)
    rows = [[generator.randrange(256) for _ in range(17)] for _ in range(13)]
    columns = zip(*(resized_line(row, size[1]) for row in rows), strict=True)
    wanted = flat(zip(*(resized_line(column, size[0]) for column in columns), strict=True))
    assert read(png(rows, bits=16), (1, *size))[0] == pytest.approx(wanted, abs=0.01)
    clamped = [min(max(value, 0), 255) for value in wanted]
    assert read(png(rows), (1, *size))[0] == pytest.approx(clamped, abs=0.51)


@pytest.fixture(scope="module")
def trainer(built):
    return built("-f", "G(a -> F b)", "--exclusive", "--net", "paper")


def test_a_narrow_band_of_sixteen_bits_is_learned(trainer, tmp_path):
    def thermal(symbol, generator):
        return png([[29500 + v // 2 for v in row] for row in bar(symbol, generator)], bits=16)

    rows = write_frames(tmp_path, 100, encode=thermal)
    table = write_table(tmp_path / "t.csv", rows)
    result = trainer.json("train", "--data", table, "--epochs", 30, "--out", tmp_path / "run")
    assert result["sequence_accuracy"] == 1
    model = tmp_path / "run/model.safetensors"
    preprocessing = json.loads(read_metadata(model)["preprocessing"])
    assert (preprocessing["bits"], preprocessing["channels"]) == (16, 1)
    assert 29500 < preprocessing["mean"][0] < 29620
    assert trainer.json("eval", "--model", model, "--data", table)["sequence_accuracy"] == 1

    (tmp_path / rows[0][2]).write_bytes(png(UPRIGHT))
    assert "multiplied by 257" in trainer("eval", "--model", model, "--data", table).stderr


def test_a_model_of_format_1_keeps_its_reading_when_trained_further(trainer, root, tmp_path):
    def predictions(model, orientation):
        def encode(symbol, generator):
            return png(bar(symbol, generator), extra=chunk(b"eXIf", exif(orientation, "<")))

        table = write_table(tmp_path / "t.csv", write_frames(tmp_path, 20, encode=encode))
        return trainer("predict", "--model", model, "--data", table).stdout

    old = root / "tests/fixtures/model-v1.safetensors"
    assert predictions(old, 6) == predictions(old, 1)
    train = ["train", "--data", tmp_path / "t.csv", "--epochs", 1]
    trainer(*train, "--model", old, "--out", tmp_path / "further")
    trainer(*train, "--out", tmp_path / "fresh")
    further, fresh = (tmp_path / name / "model.safetensors" for name in ("further", "fresh"))
    assert predictions(further, 6) == predictions(further, 1)
    assert predictions(fresh, 1) != predictions(fresh, 6)
    # The table is left turned, so the run would refuse it as other data if it were read upright.
    trainer(*train, "--resume", "--out", tmp_path / "further")
