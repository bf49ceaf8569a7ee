"""Trainers on the user's own tables and image files."""

import csv
import random

import pytest
from frames import bar, bmp, jpeg, pgm, png, read_metadata, write_frames, write_table

RESPONSE = ("-f", "G(a -> F b)", "--exclusive")
LABELLED = "sequence,label,image,symbol"
QUICK = ("--recipe", "plain", "--epochs", 6, "--batch", 16, "--threads", 1)


@pytest.fixture(scope="module")
def trainer(built):
    return built(*RESPONSE)


@pytest.fixture
def model_of(trainer, tmp_path):
    def train(table):
        trainer("train", "--data", table, *QUICK, "--epochs", 1, "--out", tmp_path / "run")
        return (tmp_path / "run/model.safetensors").read_bytes()

    return train


def test_learns_from_sequence_labels_and_predicts(trainer, tmp_path):
    train = write_table(tmp_path / "train.csv", write_frames(tmp_path, 100))
    rows = write_frames(tmp_path, 30, seed=1)
    test = write_table(tmp_path / "test.csv", rows, LABELLED)
    result = trainer.json("train", "--data", train, "--test", test, *QUICK, "--out", tmp_path)
    assert result["sequence_accuracy"] == result["image_accuracy"] == 1
    model = tmp_path / "model.safetensors"
    assert trainer.json("eval", "--model", model, "--data", test)["image_accuracy"] == 1

    new = write_table(tmp_path / "new.csv", [[row[0], row[2]] for row in rows], "sequence,image")
    lines = trainer("predict", "--model", model, "--data", new).stdout.splitlines()
    assert lines[0] == "sequence,probability,accepted,symbols" and len(lines) == 31
    for line in csv.DictReader(lines):
        steps = [row for row in rows if row[0] == line["sequence"]]
        assert line["symbols"] == ";".join(row[3] for row in steps)
        assert line["accepted"] == steps[0][1] == str(round(float(line["probability"])))

    report = (tmp_path / "report.html").read_text()
    assert "Confusion matrix" in report and "data:image/png;base64,iVBOR" in report
    assert report.count("<svg") == 3 and "http" not in report


def test_holds_out_whole_sequences_and_invents_no_image_accuracy(trainer, tmp_path):
    table = write_table(tmp_path / "all.csv", write_frames(tmp_path, 50))
    result = trainer.json("train", "--data", table, *QUICK, "--epochs", 1)
    assert result["train_sequences"] + result["test_sequences"] == 50
    assert 10 <= result["test_sequences"] <= 11
    assert "image_accuracy" not in result and not result["synthetic"]


def test_tables_as_people_save_them_give_the_same_model(model_of, tmp_path):
    rows = write_frames(tmp_path, 20)
    clean = model_of(write_table(tmp_path / "clean.csv", rows))
    for yes, no in ("TRUE", "False"), ("yes", "NO"), ("Accepted", "rejected"):
        lines = ["Frames of May;;", "Image;Label;Sequence", ";;"]
        for name, label, image, _ in rows:
            lines.append(";".join([image.replace("/", "\\"), yes if label == "1" else no, name]))
        (tmp_path / "saved.csv").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
        assert model_of(tmp_path / "saved.csv") == clean


def test_rows_may_be_interleaved(trainer, model_of, tmp_path):
    rows = write_frames(tmp_path, 20)
    model_of(write_table(tmp_path / "grouped.csv", rows))
    step = {row[2]: sum(other[0] == row[0] for other in rows[:i]) for i, row in enumerate(rows)}
    write_table(tmp_path / "mixed.csv", sorted(rows, key=lambda row: step[row[2]]))
    grouped, mixed = (
        trainer("predict", "--model", tmp_path / "run/model.safetensors", "--data", tmp_path / name)
        for name in ("grouped.csv", "mixed.csv")
    )
    assert grouped.stdout == mixed.stdout


def test_every_format_gives_the_same_model(model_of, tmp_path):
    """On flat blocks of 16 greys, which all the formats keep exactly."""

    def model_with(encode):
        def draw(symbol, generator):
            return encode([[v // 16 * 17 for v in row] for row in bar(symbol, generator, 4)])

        return model_of(write_table(tmp_path / "t.csv", write_frames(tmp_path, 10, encode=draw)))

    def in_blocks(encode):
        return lambda rows: encode(
            [[row[x // 8] for x in range(32)] for row in rows for _ in range(8)]
        )

    def rgba(rows):
        return png([[byte for v in row for byte in (v, v, v, 255)] for row in rows], channels=4)

    expected = model_with(jpeg)
    for encode in png, rgba, bmp, pgm, lambda rows: pgm(rows, white=15):
        assert model_with(in_blocks(encode)) == expected


def test_colour_is_kept_when_an_image_has_it(trainer, tmp_path):
    def lamp(symbol, generator):  # equally bright, so that only colour tells them apart
        return png([([76, 76, 76] if symbol == "b" else [255, 0, 0]) * 40] * 30, channels=3)

    rows = write_frames(tmp_path, 60, encode=lamp)
    assert rows[0][3] == "b", "a grey image comes first"
    table = write_table(tmp_path / "lamps.csv", rows)
    result = trainer.json("train", "--data", table, *QUICK, "--size", "20x18", "--out", tmp_path)
    assert result["sequence_accuracy"] == 1
    preprocessing = read_metadata(tmp_path / "model.safetensors")["preprocessing"]
    assert '"channels": 3, "height": 18, "width": 20' in preprocessing


IMAGE = bar("a", random.Random(0))


@pytest.mark.parametrize(
    ("contents", "cause", "status"),
    [
        (None, "No such file", 2),
        (b"", "not a PNG", 2),
        (b"<html>not found</html>", "not a PNG", 2),
        (png(IMAGE)[:-60], "broken image", 2),
        (pgm(IMAGE)[:-1], "cut short", 2),
        (bmp(IMAGE)[:-1], "cut short", 2),
        (jpeg(IMAGE)[:-60], "cut short", 2),
        (png([[128, 0, 128, 255]], channels=2), "transparent ground", 2),
        (pgm(IMAGE) * 2, "several frames", 2),
        (b"P5\n1 1\n0\n\0", "header is unreadable", 2),
        (b"P5\n20000 20000\n255\n", "the limit is 8192", 3),
    ],
    ids=range(11),
)
def test_a_bad_image_is_reported_with_its_row(trainer, tmp_path, contents, cause, status):
    rows = write_frames(tmp_path, 5)
    (tmp_path / rows[3][2]).unlink()
    if contents is not None:
        (tmp_path / rows[3][2]).write_bytes(contents)
    table = write_table(tmp_path / "t.csv", rows)
    message = trainer("train", "--data", table, "--out", tmp_path / "run", status=status).stderr
    assert "t.csv:5: " in message and rows[3][2] in message and cause in message
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{LABELLED}\ns,1,i,\ns,no,i,", "t.csv:3: the label of sequence s changes: on line 2"),
        (f"{LABELLED}\ns,maybe,i,", "t.csv:2: 'maybe' is not a label"),
        (f"{LABELLED}\ns,1,i,\nt,,i,", "t.csv:3: sequence t has no label"),
        (f"{LABELLED}\ns,1,i,c", "t.csv:2: the spec has no symbol 'c'"),
        (f"{LABELLED}\ns,1,i,a\ns,1,i,B", "t.csv:3: i is labelled B here, but otherwise on line 2"),
        (f"{LABELLED}\n,1,i,", "t.csv:2: the sequence cell is empty"),
        ("id,label,file\ns,1,i", "lacks sequence, image; its columns are: id, label, file"),
        (LABELLED, "a header but no rows"),
    ],
)
def test_a_bad_row_is_reported(trainer, tmp_path, text, message):
    (tmp_path / "i").write_bytes(pgm(IMAGE))
    (tmp_path / "t.csv").write_text(text)
    assert message in trainer("train", "--data", tmp_path / "t.csv", status=2).stderr


def test_several_streams_round_trip_through_export_data(built, ltlfc, tmp_path):
    spec = ("-f", "oneof x, y {a, b} bool p, q rule X(x = a) & G(p -> F(y = b | q))")
    trainer = built(*spec)
    counts = ("--sequences", 30, "--test-sequences", 10, "--labelled", 1)
    trainer("export-data", *counts, "--out", tmp_path)
    train, test = tmp_path / "train.csv", tmp_path / "test.csv"
    rows = list(csv.DictReader(train.read_text().splitlines()))
    assert {"x", "y", "x_symbol"} < set(rows[0])
    assert sum(bool(row["x_symbol"]) + bool(row["y_symbol"]) for row in rows) == 2
    result = trainer.json("train", "--data", train, "--test", test, *QUICK, "--out", tmp_path)
    assert (result["train_sequences"], result["test_sequences"]) == (30, 10)
    predicted = trainer.json("predict", "--model", tmp_path / "model.safetensors", "--data", test)
    trace = predicted["sequences"][0]["symbols"]
    assert ltlfc("check", *spec, "--trace", trace, status=None).returncode in (0, 1)

    rows[0].update(sequence="short", label="1")
    with train.open("w") as file:
        csv.writer(file).writerows([rows[0].keys(), rows[0].values()])
    message = trainer("train", "--data", train, status=2).stderr
    assert "train.csv:2: sequence short is labelled accepted, but the spec rejects every" in message
