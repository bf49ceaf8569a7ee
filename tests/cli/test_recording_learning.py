"""Learning from synthetic recordings: long clips, givens and labelled steps."""

import csv
import json
import random

import pytest
from arrays import lines, npy, vector

RESPONSE = ("-f", "G(a -> F b)", "--exclusive")
ONE = ("--threads", 1, "--test-every", 1000)


def rows_of(run):
    return list(csv.DictReader(run.stdout.splitlines()))


def test_a_stay_keeps_misread_steps_from_turning_long_verdicts(built, root, tmp_path):
    trainer, generator = built(root / "examples/recordings/clips.ltlf"), random.Random(0)
    rows = []
    for i in range(40):
        turns = [0, *(2 if i % 2 and k == 3 else 1 for k in range(9))]
        lights = [
            sum(turns[: k + 1]) % 3 for k in range(10) for _ in range(generator.randint(8, 30))
        ]
        (tmp_path / f"{i}.npy").write_bytes(
            npy([vector(light, generator, 0.28) for light in lights])
        )
        lines(tmp_path / f"{i}.txt", (("red", "green", "yellow")[light] for light in lights))
        rows.append([f"{i}.npy", 1 - i % 2, f"{i}.txt"])
    train = lines(tmp_path / "train.csv", ["recording,label", *(row[:2] for row in rows[:20])])
    test = lines(tmp_path / "test.csv", ["recording,label,symbols", *rows[20:]])
    result = trainer.json(
        "train", "--data", train, "--test", test, "--stay", 0.95, *ONE, "--out", tmp_path
    )
    assert result["image_accuracy"] > 0.97 and result["sequence_accuracy"] >= 0.9
    score = ("eval", "--model", tmp_path / "model.safetensors", "--data", test)
    assert trainer.json(*score)["sequence_accuracy"] < 0.7
    assert trainer.json(*score, "--stay", 0.95)["sequence_accuracy"] == result["sequence_accuracy"]
    assert "below 1" in trainer(*score, "--stay", 1, status=2).stderr


@pytest.mark.parametrize(("noise", "advice"), [(0.3, "eval --stay 0.9"), (0.5, "--decode")])
def test_an_aligned_run_that_rejects_its_own_recordings_suggests_what_helps(
    built, root, tmp_path, noise, advice
):
    generator = random.Random(0)
    for i in range(10):
        lights = [k % 3 for k in range(10) for _ in range(generator.randint(8, 30))]
        (tmp_path / f"{i}.npy").write_bytes(npy([vector(k, generator, noise) for k in lights]))
    lines(tmp_path / "9.txt", (("red", "green", "yellow")[light] for light in lights))
    rows = ["recording,symbols", *(f"{i}.npy," for i in range(9)), "9.npy,9.txt"]
    train = ("train", "--data", lines(tmp_path / "train.csv", rows), "--assume-accepted", *ONE)
    train += ("--hold-out", 0, "--epochs", 20, "--restarts", 3)
    trainer = built(root / "examples/recordings/clips.ltlf")
    printed = trainer(*train, "--out", tmp_path).stderr
    assert advice in printed and advice in (tmp_path / "report.html").read_text()
    assert printed.count("leader of 3 restarts") == 5 and printed.count("winner of 3") == 1
    assert "give predict and eval --stay" not in trainer(*train, "--stay", 0.95).stderr


def test_dense_windows_get_a_net_that_keeps_positions(built, tmp_path):
    """The symbol is whether a click has just passed the middle, or is just about to."""
    steps = range(600)
    lines(tmp_path / "clicks.csv", ["level", *(int(t % 20 == 0) for t in steps)])
    lines(tmp_path / "clicks.txt", ("ab"[t % 20 >= 10] for t in steps))
    table = lines(tmp_path / "train.csv", ["recording,symbols", "clicks.csv,clicks.txt"])
    options = ("--data", table, "--test", table, "--window", 64, "--epochs", 60, *ONE)
    for hop, layer in (1, "dense 64"), (32, "global mean"):
        result = built(*RESPONSE).json("train", *options, "--hop", hop, "--out", tmp_path / layer)
        assert layer.encode() in (tmp_path / layer / "model.safetensors").read_bytes()
        assert hop > 1 or result["image_accuracy"] > 0.9
        assert result["settings"]["augmentation"] == (1.6 if hop == 1 else 0.8)


GIVENS = """
oneof x { 0..3 } oneof y { 2, 3 } like x
given oneof s { 0..6 } double level
rule G(level > prev(level, 0) -> x + y = s)
"""


def test_given_variables_and_signals_come_from_columns(built, tmp_path):
    """Where the level falls, s is noise."""
    trainer, generator = built("-f", GIVENS), random.Random(0)
    features = [f"{stream}_{k}" for stream in "xy" for k in range(4)]
    rows = []
    for i in range(900):
        x, y = generator.randrange(4), generator.randrange(2, 4)
        level, s = [(1, x + y), (2, x + y), (0.5, generator.randrange(7))][i % 3]
        rows.append(
            [i // 3, s, level, *vector(x, generator, 0.1), *vector(y, generator, 0.1), x, y]
        )
    header = ["sequence", "s", "level", *features, "x_symbol", "y_symbol"]
    train = lines(tmp_path / "train.csv", [row[:-2] for row in [header, *rows[:600]]])
    test = lines(tmp_path / "test.csv", [header, *rows[600:]])
    options = ("--data", train, "--test", test, "--assume-accepted", *ONE)
    result = trainer.json("train", *options, "--out", tmp_path)
    assert result["image_accuracy"] == result["sequence_accuracy"] == 1
    step = rows_of(
        trainer("predict", "--model", tmp_path / "model.safetensors", "--data", test, "--steps")
    )[0]
    assert step["symbol"] == f"x={rows[600][-2]},y={rows[600][-1]}"
    assert "p_y=1" not in step and float(step["p_y=2"]) + float(step["p_y=3"]) == pytest.approx(
        1, abs=1e-4
    )

    for s, cause in (
        (0, "every trace of 1 step with its given values"),
        ("", "every step needs a value"),
    ):
        lines(train, [header, [0, s, *rows[0][2:]]])
        assert cause in trainer("train", *options, status=2).stderr
    lines(train, [[row[0], *row[2:]] for row in (header, rows[0])])
    assert "takes s as given, but no column has it" in trainer("train", *options, status=2).stderr


def test_givens_are_drawn_exported_and_read_from_files(built, root, tmp_path):
    trainer = built(root / "examples/recordings/addition.ltlf", "--style", "table")
    trainer("export-data", "--sequences", 20, "--test-sequences", 20, "--out", tmp_path)
    with (tmp_path / "test.csv").open() as file:
        first = [row for row in csv.DictReader(file) if row["sequence"] == "1"]
    x, y, s = (
        int("".join(row[key] for row in first[::-1])) for key in ("x_symbol", "y_symbol", "s")
    )
    assert x + y == s + int(first[-1]["overflow"]) * 10 ** len(first)
    (tmp_path / "v.npy").write_bytes(npy([[0, 1], [1, 0]]))
    lines(tmp_path / "s.txt", [9, 9])
    options = ("--data", tmp_path / "t.csv", "--assume-accepted", "--hold-out", 0, "--epochs", 1)
    for overflow, status in ("no", 0), ("yes", 2):  # 99 + 99 is under 199
        lines(tmp_path / "t.csv", ["x,y,s,overflow", ["v.npy", "v.npy", "s.txt", overflow]])
        trainer("train", *options, status=status)


@pytest.mark.parametrize("column", ["verdict", "state"])
def test_verdicts_or_states_of_steps_are_labels_enough(built, ltlfc, tmp_path, column):
    automaton = json.loads(ltlfc("show", *RESPONSE, "--format", "json").stdout)
    (after_b,) = automaton["accepting"]
    marks = {"a": 1 - after_b, "b": after_b} if column == "state" else {"a": "no", "b": "yes"}
    generator = random.Random(0)
    symbols = generator.choices("ab", k=400)
    rows = [
        [i // 10, *vector(s == "a", generator, 0.1), marks[s] if i % 3 else "", s]
        for i, s in enumerate(symbols)
    ]
    header = ["sequence", *"klmn", column, "symbol"]
    train = lines(tmp_path / "train.csv", [row[:-1] for row in [header, *rows[:300]]])
    test = lines(tmp_path / "test.csv", [header, *rows[300:]])
    result = built(*RESPONSE).json("train", "--data", train, "--test", test, *ONE)
    assert result["image_accuracy"] == 1 and "sequence_accuracy" not in result


def test_weak_labels_do_not_drown_those_of_steps(built, tmp_path):
    generator = random.Random(0)
    symbols = generator.choices("ab", k=4000)
    header = ["sequence", "label", *"klmn", "symbol"]
    rows = [
        [i // 20, int(symbols[i // 20 * 20 + 19] == "b"), *vector(s == "a", generator), s]
        for i, s in enumerate(symbols)
    ]
    test = lines(tmp_path / "test.csv", [header, *rows[2000:]])

    def accuracy(known, weak):
        train = lines(tmp_path / "train.csv", [header, *known, *([*row[:-1], ""] for row in weak)])
        result = built(*RESPONSE).json("train", "--data", train, "--test", test, *ONE)
        return result["image_accuracy"]

    assert accuracy(rows[:20], rows[20:2000]) >= accuracy(rows[:20], []) > 0.9
