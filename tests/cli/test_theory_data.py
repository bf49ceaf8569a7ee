"""Theories on data: the examples, batches, held-out rows, predictions and stopped runs."""

import csv
import io
import json
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from arrays import lines, npy
from frames import bar, png
from machine import SANITIZED
from real_logic import read_model


@pytest.fixture(scope="module")
def example(built, program, root, tmp_path_factory):
    """example(name) is its trainer, a folder of synthetic data, and the options that name those."""
    folder, made = root / "examples/real-logic", {}

    def make(name):
        if name not in made:
            data = tmp_path_factory.mktemp(name)
            options = program(sys.executable, "-B", folder / "make_data.py")(name, data).stdout
            made[name] = built(folder / f"{name}.ltn"), data, options.split()
        return made[name]

    return make


@pytest.fixture(scope="module")
def iris(example, tmp_path_factory):
    trainer, data, options = example("iris")
    run = tmp_path_factory.mktemp("iris-run")
    return trainer, data, run, trainer.json("train", *options, "--epochs", 200, "--out", run)


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_iris_and_its_predictions(iris, tmp_path):
    trainer, data, run, result = iris
    assert result["test"]["queries"]["accuracy"] > 0.95
    assert [result[key] for key in ("rows", "epochs", "steps")] == [120, 200, 400]
    model, rows = run / "model.safetensors", table((data / "test.csv").read_text())
    scored = table(trainer("predict", "--model", model, "--data", data / "test.csv").stdout)
    right = [row["species"] == score["Is"] for row, score in zip(rows, scored, strict=True)]
    assert sum(right) / 30 == pytest.approx(result["test"]["queries"]["accuracy"])

    # One row, with no label and its columns in another order, gets the same score.
    names = ["name", *reversed(list(rows[4])[:4])]
    alone = lines(tmp_path / "new.csv", [names, ["=new", *(rows[4][n] for n in names[1:])]])
    for _ in range(2):
        trainer("predict", "--model", model, "--data", alone, "--out", tmp_path / "scores.csv")
    [score] = table((tmp_path / "scores.csv").read_text())
    assert score | {"scored_row": "5"} == scored[4] and score["scored_row"].endswith("=new")
    as_json = trainer.json("predict", "--model", model, "--data", alone)["rows"]["=new"]
    assert as_json["Is(1)"] == pytest.approx(float(score["Is(1)"]), abs=1e-6)
    trainer("predict", "--model", model, "--data", alone, "--out", alone, status=2)


def test_test_rows_leave_no_trace_in_the_model(iris, tmp_path):
    trainer, data, run, _ = iris
    trainer("train", "--data", data / "train.csv", "--epochs", 200, "--out", tmp_path)
    assert read_model(tmp_path / "model.safetensors") == read_model(run / "model.safetensors")


def test_nor_do_held_out_ones(example, tmp_path):
    """Only a change to a training row changes the model, and two of these are held out."""
    trainer, data, _ = example("houses")
    header, *rows = (data / "train.csv").read_text().splitlines()[:9]

    def model(rows):
        path = lines(tmp_path / "rows.csv", [header, *rows])
        result = trainer.json(
            "train", "--data", path, "--hold-out", 0.25, "--steps", 2, "--out", tmp_path
        )
        assert (result["rows"], result["test"]["rows"]) == (6, 2)
        return (tmp_path / "model.safetensors").read_bytes()

    changed = [model([*rows[:i], f"{i}x" + ",7" * 7, *rows[i + 1 :]]) for i in range(8)]
    assert changed.count(model(rows)) == 2


def test_disc_and_crabs(example, tmp_path):
    for name, least in ("crabs", 0.9), ("disc", 0.85):
        trainer, _, options = example(name)
        result = trainer.json("train", *options, "--out", tmp_path)
        assert result["test"]["queries"]["accuracy"] > least
    page = (tmp_path / "report.html").read_text()
    assert (page.count("<circle"), page.count('r="3" fill="#fff"')) == (100, 50)


def test_houses(example, tmp_path):
    trainer, data, options = example("houses")
    result = trainer.json("train", *options, "--out", tmp_path)
    assert result["test"]["rmse"]["estimate"] < 3.5  # the noise is 2, and the prices' spread 8
    assert (tmp_path / "report.html").read_text().count("<circle") == 414
    scores = trainer.json(
        "predict", "--model", tmp_path / "model.safetensors", "--data", data / "test.csv"
    )
    rows = table((data / "test.csv").read_text())
    errors = [
        scores["rows"][r["No"]]["estimate"] - float(r["Y house price of unit area"]) for r in rows
    ]
    assert (sum(e * e for e in errors) / 84) ** 0.5 == pytest.approx(
        result["test"]["rmse"]["estimate"], rel=1e-4
    )


def test_clusters(example, tmp_path):
    trainer, data, _ = example("clusters")
    trainer("train", "--data", data / "train.csv", "--out", tmp_path)
    model = tmp_path / "model.safetensors"
    scored = table(trainer("predict", "--model", model, "--data", data / "test.csv").stdout)
    rows = table((data / "test.csv").read_text())
    found = {(row["origin"], score["In"]) for row, score in zip(rows, scored, strict=True)}
    assert len(found) == len({cluster for _, cluster in found}) == 4


@pytest.mark.parametrize("name", ["addition", "long-addition"])
def test_addition(example, name):
    trainer, _, options = example(name)
    length = ("--steps", 3) if SANITIZED else ("--epochs", 5 if name == "addition" else 20)
    result = trainer.json("train", *options, *length, "--threads", 2)
    assert SANITIZED or result["test"]["queries"]["accuracy"] > 0.95
    assert result["incomplete"] == ["Shows"] and result["test"]["rows"] in (100, 200)


def test_threads_share_the_same_step(example):
    trainer, _, options = example("addition")
    one, two, again = (
        trainer.json("train", *options[:4], "--steps", 2, "--batch", 64, "--threads", n)[
            "satisfaction"
        ]
        for n in (1, 2, 2)
    )
    assert two == again == pytest.approx(one, rel=1e-4)


def catches_ctrl_c(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("SigCgt:")[1].split()[0], 16) >> (signal.SIGINT - 1) & 1


def test_ctrl_c_saves_the_work_and_resume_goes_on_as_if_unbroken(iris, tmp_path):
    trainer, data, _, _ = iris
    options = ["train", "--data", str(data / "train.csv"), "--batch", "16"]
    stopped, whole = tmp_path / "stopped", tmp_path / "whole"
    command = [*trainer.command, *options, "--epochs", "100000000", "--out", str(stopped)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while not catches_ctrl_c(process):
            assert process.poll() is None
            time.sleep(0.01)
        time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert "--resume goes on" in process.communicate()[1] and process.returncode == 130
    done = json.loads(read_model(stopped / "resume.safetensors")[0]["run"])["steps_done"]
    trainer("query", *options[1:], "--model", stopped / "model.safetensors")
    trainer(*options, "--steps", done + 21, "--out", stopped, "--resume")
    trainer(*options, "--steps", done + 21, "--out", whole)
    assert read_model(stopped / "model.safetensors") == read_model(whole / "model.safetensors")
    assert not list(stopped.glob("model-*"))


def test_resume_refuses_another_run(iris, tmp_path):
    trainer, data, run, _ = iris

    def refusal(*options, rows="train.csv", out=run):
        arguments = ("--data", data / rows, "--out", out, "--resume", *options)
        return trainer("train", *arguments, status=2).stderr

    assert "--batch 64; resume with the same" in refusal("--batch", 8)
    assert "other data" in refusal(rows="test.csv")
    assert "has had 400 steps" in refusal("--epochs", 1)
    assert "resume.safetensors" in refusal(out=tmp_path)


def test_an_earlier_model_is_kept_and_a_bad_folder_costs_no_training(iris, tmp_path):
    trainer, data, _, _ = iris
    options = ("train", "--data", data / "train.csv", "--out")
    trainer(*options, tmp_path, "--steps", 1)
    first = (tmp_path / "model.safetensors").read_bytes()
    assert "kept as" in trainer(*options, tmp_path, "--steps", 2).stderr
    assert (tmp_path / "model-1.safetensors").read_bytes() == first
    (tmp_path / "report.html").write_text("mine")
    for out in (tmp_path, tmp_path / "report.html" / "run"):
        printed = trainer(*options, out, "--epochs", 10**9, status=None, timeout=60)
        assert printed.returncode in (2, 4) and "report.html" in printed.stderr


HEADER = "sepal_length,sepal_width,petal_length,petal_width,species"


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([HEADER, "1,2,3,4,0", "1,2,3,4,rose"], (), "t.csv:3: column species has 'rose'"),
        ([HEADER, "1,2,x,4,0"], (), "t.csv:2: column petal_length has 'x'"),
        ([HEADER, ",,,,1"], (), "t.csv:2: '1' has no features"),
        ([HEADER[:-8], "1,2,3,4"], (), "no column 'species'"),
        ([HEADER, "1,2,3,4,0"], ("--hold-out", 0.2), "leaves none to test on"),
        ([HEADER, "1,2,3,4,0"], ("--data", "flour=t.csv"), "NAME is one of flowers"),
        ([HEADER, "1,2,3,4,0"], ("--data", "flower=t.csv"), "two files for flowers"),
        ([HEADER, "1,2,3,4,0"], ("--hold-out", 0.2, "--test", "t.csv"), "not both"),
    ],
)
def test_bad_data(iris, tmp_path, rows, options, message):
    lines(tmp_path / "t.csv", rows)
    assert message in iris[0]("train", "--data", "t.csv", *options, cwd=tmp_path, status=2).stderr


def test_a_table_as_people_save_it(iris, tmp_path):
    trainer, data, run, result = iris
    header, *rows = (data / "train.csv").read_text().splitlines()
    rows = [f"{row}.0".replace(",", ";").replace(".", ",") for row in rows]
    text = "\ufeffIrises;;;;\r\n" + "\r\n".join([header.upper().replace(",", ";"), "", *rows])
    (tmp_path / "t.csv").write_text(text)
    again = trainer.json(
        "query", "--model", run / "model.safetensors", "--data", tmp_path / "t.csv"
    )
    assert again["atoms"] == result["atoms"] and again["rules"] == result["rules"]
    assert "--data flowers=FILE" in trainer("train", status=2).stderr


def flats(path, seed):
    """Features in natural units, which saturate a network that sees them as they are."""
    chance, rows = random.Random(seed), [["id", "year", "area", "metres", "label"]]
    for i in range(60):
        year, area, far = (
            chance.randint(1900, 2020),
            chance.randint(20, 200),
            chance.randint(50, 3000),
        )
        rows.append([f"s{seed}-{i}", year, area, far, int(area / 200 > far / 3000)])
    return lines(path, rows)


def test_a_compiled_table_is_standardised_and_can_be_replaced(ltlfc, program, tmp_path):
    flats(tmp_path / "flats.csv", 1)
    (tmp_path / "kb.ltn").write_text(
        'domain flat from "flats.csv" predicate Dear(flat) facts Dear from "flats.csv" (id: label)'
    )
    ltlfc("build", tmp_path / "kb.ltn", "-o", tmp_path / "kb")
    trainer, others = program(tmp_path / "kb"), flats(tmp_path / "others.csv", 2)
    result = trainer.json("train", "--test", others, "--out", tmp_path)
    assert result["facts_fitted"] == 60 and result["test"]["facts_fitted"] > 40
    scores = trainer.json("predict", "--model", tmp_path / "model.safetensors", "--data", others)[
        "rows"
    ]
    right = [
        (scores[row["id"]]["Dear"] > 0.5) == (row["label"] == "1")
        for row in table(others.read_text())
    ]
    assert sum(right) == result["test"]["facts_fitted"]
    batched = trainer.json("train", "--data", f"flat={others}", "--batch", 16, "--epochs", 1200)
    assert (
        batched["steps"] == 4800
        and batched["facts_fitted"] > 57
        and "Dear(s2-0)" in batched["given"]
    )


def test_image_files_and_arrays(ltlfc, program, tmp_path):
    (tmp_path / "kb.ltn").write_text(
        """
        set optimiser = adam, rate = 0.01, epochs = 40, batch = 16, semantics = product
        domain picture = images(12, 12)   domain feature from "features.npy"
        domain example from $examples     domain kind { a, b }
        function image(example) -> picture = column, label(example) -> kind = column
        predicate Shows(picture, kind) = softmax("conv 3x3x4, relu, pool 2, dropout 0.1")
        predicate Means(feature, kind) = softmax
        rule forall diag(e, f): Shows(image(e), label(e)) & Means(f, label(e))
        """
    )
    ltlfc("build", tmp_path / "kb.ltn", "-o", tmp_path / "kb")
    trainer, chance, kinds = program(tmp_path / "kb"), random.Random(1), "ab" * 16
    for folder in ("old", "new"):
        (tmp_path / folder).mkdir()
        for i, kind in enumerate(kinds):
            (tmp_path / folder / f"{i}.png").write_bytes(png(bar(kind, chance)))
        vectors = [[chance.gauss(900 + 40 * (kind == "a"), 4), chance.random()] for kind in kinds]
        (tmp_path / ("features.npy" if folder == "old" else "new.npy")).write_bytes(npy(vectors))
    examples = lines(
        tmp_path / "t.csv", ["image,label", *(f"old/{i}.png,{k}" for i, k in enumerate(kinds))]
    )
    trainer("train", "--data", examples, "--out", tmp_path, cwd="/")
    fresh = lines(tmp_path / "u.csv", ["image", *(f"new/{i}.png" for i in range(32))])
    for predicate, data in (
        ("Shows", fresh),
        ("Means", f"feature={tmp_path}/new.npy"),
        ("Shows", f"picture={tmp_path}/new"),
    ):
        scores = trainer.json("predict", "--model", tmp_path / "model.safetensors", "--data", data)
        assert "".join(row[predicate] for row in scores["rows"].values()) == kinds
    assert list(scores["rows"])[9:11] == ["9.png", "10.png"]

    (tmp_path / "again.ltn").write_text(trainer("source").stdout)
    ltlfc("build", tmp_path / "again.ltn", "-o", tmp_path / "again")
    assert program(tmp_path / "again")("source").stdout == trainer("source").stdout
