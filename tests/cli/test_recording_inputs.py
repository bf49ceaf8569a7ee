"""What a trainer reads: arrays, CSV signals, numeric columns, folders and video."""

import csv
import json
import math
import os
import random
import shutil
import struct
import subprocess

import pytest
from arrays import lines, npy, npy_header
from frames import bar, pgm, read_metadata

RESPONSE = ("-f", "G(a -> F b)", "--exclusive")
ONCE = ("--epochs", 1, "--restarts", 1, "--threads", 1, "--hold-out", 0, "--assume-accepted")
WINDOWS = ("--window", 8, "--hop", 4)
SIGNAL = [[(7 * i) % 23, (i * i) % 17] for i in range(41)]


@pytest.fixture(scope="module")
def trainer(built):
    return built(*RESPONSE)


@pytest.fixture
def weights_from(trainer, tmp_path):
    """The tensors of a short run on one recording, or with no contents, on a table."""

    def train(name, contents, *options):
        table = tmp_path / name
        if contents is not None:
            table.write_bytes(contents)
            table = lines(tmp_path / "table.csv", ["recording", name])
        trainer("train", "--data", table, *ONCE, *options, "--out", tmp_path / "run")
        data = (tmp_path / "run/model.safetensors").read_bytes()
        return data[8 + struct.unpack("<Q", data[:8])[0] :]

    return train


def text(rows, header="", separator=","):
    return (header + "".join(separator.join(map(str, row)) + "\n" for row in rows)).encode()


def test_a_signal_gives_the_same_model_however_it_is_saved(weights_from, tmp_path):
    expected = weights_from("s.npy", npy(SIGNAL), *WINDOWS)
    decimal = [[i / 50, f"{x},000", f"{y},0"] for i, (x, y) in enumerate(SIGNAL)]
    for name, contents in [
        *(("s.npy", npy(SIGNAL, descr)) for descr in ("<f2", "<f8", ">f4", "<i2", ">i8", "|u1")),
        ("s.npy", npy(SIGNAL, fortran=True)),
        ("s.csv", text(SIGNAL)),
        ("s.csv", text(SIGNAL, "# x,y\n")),
        ("s.csv", text([[i, *row] for i, row in enumerate(SIGNAL)], ",0,1\n")),
        ("S.TSV", text(SIGNAL, "x\ty\n", "\t")),
        ("s.csv", text(decimal, "\ufeffLogger 7\nTime (s);x;y\n", ";").replace(b"\n", b"\r\n")),
    ]:
        assert weights_from(name, contents, *WINDOWS) == expected, contents[:60]
    lines(tmp_path / "own.csv", ["x,sequence,y", *([x, "s", y] for x, y in SIGNAL)])
    assert weights_from("own.csv", None, *WINDOWS) == expected
    cut = [SIGNAL[i : i + 8] for i in range(0, 34, 4)]
    assert weights_from("cut.npy", npy(cut)) == expected
    assert weights_from("s.npy", npy(SIGNAL), "--window", 8) != expected


def test_rows_like_the_first_of_a_bare_csv_are_kept(weights_from):
    rows = [[0, 0], [0, 0], *SIGNAL]
    assert weights_from("s.csv", text(rows)) == weights_from("s.npy", npy(rows))


def test_the_model_keeps_its_windows_and_finds_its_columns_by_name(trainer, weights_from, tmp_path):
    weights_from("s.csv", text(SIGNAL, "x,y\n"), *WINDOWS)
    model = tmp_path / "run/model.safetensors"
    saved = json.loads(read_metadata(model)["preprocessing"])
    assert (saved["window"], saved["hop"], saved["columns"]) == (8, 4, ["x", "y"])
    assert len(saved["mean"]) == 2 and "conv1d" in read_metadata(model)["net"]
    command = ("predict", "--model", model, "--data", tmp_path / "table.csv", "--steps")
    expected = trainer(*command).stdout
    assert len(expected.splitlines()) == 1 + 9
    lines(tmp_path / "s.csv", ["Y,note,X", *([y, "calm", x] for x, y in SIGNAL)])
    assert trainer(*command).stdout == expected
    lines(tmp_path / "s.csv", ["x,z", *SIGNAL])
    assert "s.csv:1: the header lacks the input y" in trainer(*command, status=2).stderr


def test_a_window_has_the_symbol_of_its_middle_sample(trainer, weights_from, tmp_path):
    by_sample = ["a" if i == 4 * 2 + 4 else "b" if i % 4 == 0 else "a" for i in range(41)]
    lines(tmp_path / "samples.txt", by_sample)
    (tmp_path / "steps.txt").write_bytes(b"b\r\nB\r\na" + 6 * b"\r\nb")
    lines(tmp_path / "other.txt", 9 * "b")
    lines(tmp_path / "s.csv", ["x,y", *SIGNAL])
    lines(
        tmp_path / "with.csv",
        ["x,y,symbol", *([*r, s] for r, s in zip(SIGNAL, by_sample, strict=True))],
    )
    models = []
    for row in "s.csv,samples.txt", "s.csv,steps.txt", "with.csv,", "s.csv,other.txt":
        lines(tmp_path / "t.csv", ["recording,symbols", row])
        models.append(weights_from("t.csv", None, *WINDOWS))
    assert models[0] == models[1] == models[2] != models[3]


FRAMES = [bar("ab"[i % 2], random.Random(i)) for i in range(12)]


def test_frames_give_the_same_model_from_an_array_or_a_folder(weights_from, tmp_path):
    size = ("--size", f"{len(FRAMES[0][0])}x{len(FRAMES[0])}")
    expected = weights_from("clip.npy", npy(FRAMES, "|u1"))
    assert weights_from("first.npy", npy([[frame] for frame in FRAMES], "|u1")) == expected
    (tmp_path / "clip").mkdir()
    for i, frame in enumerate(FRAMES):
        (tmp_path / "clip" / (f"Frame{i:03}.pgm" if i % 3 else f"frame{i}.PGM")).write_bytes(
            pgm(frame)
        )
    (tmp_path / "clip/.DS_Store").write_text("")
    (tmp_path / "clip/Thumbs.db").write_text("")
    lines(tmp_path / "t.csv", ["recording", "clip"])
    assert weights_from("t.csv", None, *size) == expected


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
def test_a_lossless_video_gives_the_same_model_as_its_frames(trainer, weights_from, tmp_path):
    size = f"{len(FRAMES[0][0])}x{len(FRAMES[0])}"
    video = tmp_path / "-a: $clip.mkv"
    raw = ["-f", "rawvideo", "-pix_fmt", "gray", "-s", size, "-i", "-", "-c:v", "ffv1"]
    pixels = bytes(value for frame in FRAMES for row in frame for value in row)
    subprocess.run(["ffmpeg", "-v", "error", *raw, f"file:{video}"], input=pixels, check=True)
    table = lines(tmp_path / "t.csv", ["recording", video.name])
    assert weights_from("t.csv", None, "--size", size) == weights_from("c.npy", npy(FRAMES, "|u1"))
    run = trainer("train", "--data", table, *ONCE, status=2, env={"PATH": str(tmp_path)})
    assert "needs the ffmpeg program" in run.stderr
    video.write_bytes(b"not a video")
    assert (
        f"cannot read {video} as a video"
        in trainer("train", "--data", table, *ONCE, status=2).stderr
    )


GOOD = npy(SIGNAL)
BAD_RECORDINGS = [
    ("b.npy", GOOD[:-1], "b.npy is truncated"),
    ("b.npy", GOOD[:30], "b.npy is truncated"),
    ("b.npy", GOOD + GOOD, "b.npy is longer than one array"),
    ("b.npy", npy_header("<f4", [2**62, 2**62]), "b.npy is truncated"),
    ("b.npy", npy_header("|O", [3]) + b"pickle", "b.npy is an object array"),
    ("b.npy", npy_header("<U3", [1]) + bytes(12), "b.npy holds the type <U3"),
    ("b.npy", npy_header([("x", "<f4")], [1]) + bytes(4), "b.npy holds records"),
    ("b.npy", npy_header("<f4", [0, 2]), "b.npy is an empty array"),
    ("b.npz", b"PK\3\4" + bytes(30), "b.npz is a .npz archive"),
    ("b.npy", npy([*SIGNAL, [0, math.nan]]), "b.npy has NaN in row 41"),
    ("b.npy", npy([*SIGNAL, [0, 1e300]], "<f8"), "b.npy has a number that is infinite"),
    ("b.npy", npy([[*row, 0] for row in SIGNAL]), "b.npy gives windows of 8 samples in 3 channels"),
    ("b.npy", npy(list(zip(*SIGNAL, strict=True))), "samples go in rows"),
    ("b.npy", npy(FRAMES, "|u1"), "b.npy has 3 dimensions"),
    ("b.csv", text([*SIGNAL, [1, "NaN"]], "x,y\n"), "b.csv:43: column y: 'NaN' is NaN"),
    ("b.csv", text([*SIGNAL, [1, ""]]), "b.csv:42: column 2: the cell is empty"),
    ("b.csv", b"x,y\n", "b.csv has no rows"),
    ("b.csv", None, "b.csv: No such file"),
]


@pytest.mark.parametrize(
    ("name", "contents", "cause"), BAD_RECORDINGS, ids=range(len(BAD_RECORDINGS))
)
def test_a_bad_recording_is_named_with_its_row(trainer, tmp_path, name, contents, cause):
    (tmp_path / "a.npy").write_bytes(GOOD)
    if contents is not None:
        (tmp_path / name).write_bytes(contents)
    table = lines(tmp_path / "t.csv", ["recording", "a.npy", name])
    message = trainer("train", "--data", table, *ONCE, *WINDOWS, status=2).stderr
    assert "t.csv:3: " in message and cause in message


@pytest.mark.parametrize(
    ("table", "symbols", "cause"),
    [
        (
            "recording,symbols\ns.npy,s.txt",
            8 * "a",
            "s.txt has 8 lines, but the recording has 41 samples, in 9",
        ),
        ("recording,symbols\ns.npy,s.txt", "abcabaaaa", "s.txt:3: the spec has no symbol 'c'"),
        ("recording,states\ns.npy,s.txt", 9 * "7", "s.txt:1: state: '7' is not a whole number"),
        ("recording\ns.npy", "", "has no labels: add a label column, or give --assume-accepted"),
        ("recording,label\ns.npy,1\ns.npy,0", "", "t.csv:3: s.npy is on line 2 too"),
        ("sequence,label,file\ns,1,s.npy", "", "column file: 's.npy' is not a number"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(trainer, tmp_path, table, symbols, cause):
    (tmp_path / "s.npy").write_bytes(GOOD)
    lines(tmp_path / "s.txt", symbols)
    (tmp_path / "t.csv").write_text(table)
    assert cause in trainer("train", "--data", tmp_path / "t.csv", *WINDOWS, status=2).stderr


def test_a_few_labelled_recordings_are_not_held_out(trainer, tmp_path):
    (tmp_path / "s.npy").write_bytes(GOOD)
    lines(tmp_path / "s.txt", 9 * "b")
    rows = [[i, "s.npy", "s.txt" if i < 2 else ""] for i in range(12)]
    table = lines(tmp_path / "t.csv", ["sequence,recording,symbols", *rows])
    run = trainer("train", "--data", table, *WINDOWS, "--epochs", 1, "--hold-out", 40, "--json")
    assert "18 labelled" in run.stderr and json.loads(run.stdout)["test_sequences"] == 4


@pytest.mark.skipif("sanitize" in os.environ.get("CFLAGS", ""), reason="sanitizers take memory")
def test_a_million_samples_train_in_little_memory(trainer, tmp_path):
    generator = random.Random(0)
    block = struct.pack("<6000f", *(generator.random() for _ in range(6000)))
    with (tmp_path / "s.npy").open("wb") as file:
        file.writelines([npy_header("<f4", [10**6, 6]), *(1000 * [block])])
    table = lines(tmp_path / "t.csv", ["recording", "s.npy"])
    options = ["train", "--data", table, *ONCE, "--window", 128, "--hop", 16]  # 192 MB if copied
    # GNU time reports the memory: a child of ours would start with our own peak.
    peak = tmp_path / "peak"
    subprocess.run(["time", "-f", "%M", "-o", peak, trainer.path, *map(str, options)], check=True)
    assert int(peak.read_text()) < 150_000


def test_a_plain_state_dict_is_a_model(built, tmp_path):
    trainer = built(*RESPONSE, "--net", "linear")
    tensors = {"fc.weight": ([2, 2], [1, 0, 0, 1]), "fc.bias": ([2], [0, 0.5])}
    header, data = {}, b""
    for name, (shape, values) in tensors.items():
        start, data = len(data), data + struct.pack(f"<{len(values)}e", *values)
        header[name] = {"dtype": "F16", "shape": shape, "data_offsets": [start, len(data)]}
    spelt = json.dumps(header).encode()
    (tmp_path / "m").write_bytes(struct.pack("<Q", len(spelt)) + spelt + data)
    table = lines(tmp_path / "t.csv", ["sequence,label,u,v", "s,1,2,0.5", "s,1,0,1"])
    steps = trainer("predict", "--model", tmp_path / "m", "--data", table, "--steps").stdout
    read = [float(row["p_a"]) for row in csv.DictReader(steps.splitlines())]
    assert read == pytest.approx([1 / (1 + math.exp(-1)), 1 / (1 + math.exp(1.5))], rel=1e-4)
    trainer(
        "train", "--data", table, *ONCE, "--rate", 0, "--model", tmp_path / "m", "--out", tmp_path
    )
    assert (
        trainer(
            "predict", "--model", tmp_path / "model.safetensors", "--data", table, "--steps"
        ).stdout
        == steps
    )


def test_too_many_booleans_are_refused_at_build(ltlfc, tmp_path):
    spec = f"bool {', '.join(f'p{i}' for i in range(65))} rule F p0"
    run = ltlfc("build", "-f", spec, "-o", tmp_path / "t", status=3)
    assert "65 Booleans" in run.stderr and not (tmp_path / "t").exists()
