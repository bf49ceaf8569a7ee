"""`train` on drawn data: IDX files, sampling, recipes, engines and progress."""

import csv
import gzip
import os
import pty
import random
import subprocess

import pytest
from idx_sets import (
    FILES,
    SIDE,
    TEST_IMAGES,
    TEST_LABELS,
    TRAIN_IMAGES,
    TRAIN_LABELS,
    idx,
    idx_files,
    save,
)

QUICK = ["--sequences", 64, "--test-sequences", 32, "--epochs", 1, "--threads", 1]


@pytest.fixture
def response(built):
    return built("-f", "G(a -> F b)", "--exclusive")


@pytest.fixture
def images(tmp_path):
    return save(tmp_path / "images", FILES)


def test_with_no_data_it_learns_synthetic_shapes(response, tmp_path):
    run = response("train", "--sequences", 1000, "--epochs", 3, "--out", tmp_path)
    assert "synthetic" in run.stderr and "warning" not in run.stderr
    assert "epoch 3/3" in run.stderr and "\r" not in run.stderr and "\x1b" not in run.stderr
    with open(tmp_path / "metrics.csv") as file:
        rows = list(csv.DictReader(file))
    assert [row["epoch"] for row in rows] == ["1", "2", "3"]
    assert float(rows[-1]["sequence_accuracy"]) > 0.98 and float(rows[-1]["image_accuracy"]) > 0.98
    assert f"{100 * float(rows[-1]['image_accuracy']):.2f}%" in run.stdout


def test_a_terminal_gets_a_bar(response, images):
    reader, terminal = pty.openpty()
    command = [response.path, "train", "--images", images, *map(str, QUICK)]
    environment = {**os.environ, "TERM": "xterm"}
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, env=environment, check=True)
    shown = os.read(reader, 65536)
    os.close(reader)
    os.close(terminal)
    assert b"\r[####" in shown and b"epoch 1/1" not in shown


@pytest.mark.parametrize("channels", [1, 3])
def test_it_learns_the_chosen_classes_of_an_idx_set(response, tmp_path, channels):
    folder = save(tmp_path / "images", idx_files(channels))
    result = response.json("train", "--images", folder, "--classes", "2,0", "--sequences", 500)
    assert result["image_accuracy"] == 1 and result["sequence_accuracy"] == 1
    assert result["test_images"] == 20 and not result["synthetic"]
    assert result["images_per_second"] > 0 and result["seconds"] > 0
    assert "image_accuracy_up_to_maps" not in result


def test_accuracy_is_on_the_test_images_and_never_relabelled(response, tmp_path):
    swapped = idx([30], [(1, 0, 2)[i % 3] for i in range(30)])
    folder = save(tmp_path / "images", {**FILES, TEST_LABELS: swapped})
    result = response.json("train", "--images", folder, "--sequences", 500, "--epochs", 10)
    assert result["history"][-1]["train_sequence_accuracy"] > 0.95
    assert result["image_accuracy"] == 0


def test_a_seed_decides_the_run_however_the_files_are_packed(response, images, tmp_path):
    packed = {name + ".gz": gzip.compress(contents) for name, contents in FILES.items()}
    dotted = {"emnist-" + name.replace("-idx", ".idx"): data for name, data in FILES.items()}
    folders = [images, save(tmp_path / "packed", packed), save(tmp_path / "dotted", dotted)]
    folders.append(save(tmp_path / "both", FILES | packed))

    def history(folder, seed):
        options = ["--images", folder, *QUICK, "--threads", 3, "--epochs", 3, "--seed", seed]
        return response.json("train", *options)["history"]

    first = history(images, 1)
    assert all(history(folder, 1) == first for folder in folders)
    assert history(images, 2) != first


def test_both_engines_agree(response, images):
    options = ["--images", images, "--sequences", 200, "--lengths", "1..12", "--epochs", 3]
    generated, interpreted = (
        response.json("train", *options, "--recipe", "plain", "--engine", engine)["history"]
        for engine in ("generated", "interpreted")
    )
    assert generated[-1]["loss"] < generated[0]["loss"]
    for ours, theirs in zip(generated, interpreted, strict=True):
        assert ours == pytest.approx(theirs, rel=1e-3)


def test_the_papers_recipe_and_baseline_learn(response, images):
    options = ["--images", images, "--recipe", "paper", "--sampling", "all", "--sequences", 900]
    for head in "automaton", "lstm":
        result = response.json("train", *options, "--head", head, "--batch", 8, "--epochs", 6)
        assert result["settings"]["rate"] == 0.001
        assert result["sequence_accuracy"] > 0.95


def test_long_sequences_train(response, images):
    options = ["--images", images, *QUICK, "--sequences", 4, "--test-sequences", 2]
    assert 0 < response.json("train", *options, "--lengths", 3000)["loss"] < 10


def test_streams_classifiers_and_booleans_train_together(built):
    spec = "oneof x, y { a, b }\nbool p, q\nrule G(x = a -> F(y = b & p))\nrule !q W y = a"
    result = built("-f", spec).json("train", "--sequences", 2000, "--epochs", 6, "--test-every", 6)
    assert result["image_accuracy"] > 0.95 and result["sequence_accuracy"] > 0.95
    assert "image_accuracy" not in result["history"][0]


def test_a_restart_goes_without_distortions_that_blur_the_classes(response, tmp_path):
    """The two classes differ only in how bright they are."""
    noise, classes = random.Random(0), [i % 2 for i in range(60)]
    pixels = [100 + 25 * c + noise.randrange(30) for c in classes for _ in range(SIDE * SIDE)]
    greys, labels = idx([60, SIDE, SIDE], pixels), idx([60], classes)
    files = {TRAIN_IMAGES: greys, TEST_IMAGES: greys, TRAIN_LABELS: labels, TEST_LABELS: labels}
    options = ("--images", save(tmp_path / "greys", files), "--sequences", 800, "--test-every", 99)
    assert response.json("train", *options)["loss"] < 0.05
    assert response.json("train", *options, "--restarts", 1)["loss"] > 0.2


def test_more_symbols_get_more_and_smaller_steps(built, response):
    few = ("train", "--sequences", 300, "--test-sequences", 10, "--test-every", 999, "--epochs", 1)
    four = built("-f", "oneof s { a, b, c, d } G(a -> X b) & G(c -> F d)")
    sizes = [trainer.json(*few)["settings"] for trainer in (response, four)]
    assert [(size["batch"], size["rate"]) for size in sizes] == [(64, 0.012), (16, 0.006)]


def test_image_labels_settle_a_symmetric_spec(built, images):
    trainer = built("-f", "!(F a & F b)", "--exclusive")
    options = ["--images", images, "--sequences", 300, "--epochs", 10, "--threads", 1]
    free = [trainer.json("train", *options, "--seed", seed) for seed in range(8)]
    assert {result["image_accuracy"] for result in free} == {0, 1}
    assert {result["image_accuracy_up_to_maps"] for result in free} == {1}
    for seed in range(8):
        result = trainer.json("train", *options, "--seed", seed, "--labelled", 1)
        assert result["image_accuracy"] == 1


def test_one_sided_labels_get_a_warning(response, images):
    options = ["--images", images, *QUICK, "--sampling", "uniform", "--frequencies", "1,1e6"]
    assert "one-sided: all training sequences are accepted" in response("train", *options).stderr


def test_a_spec_that_is_always_true_is_refused(built, images):
    trainer = built("-f", "F a | F b", "--exclusive")
    assert "always true" in trainer("train", status=2).stderr
    allowed = ["train", "--images", images, *QUICK, "--allow-trivial"]
    assert "no trace of length 1..4 is rejected" in trainer(*allowed, status=2).stderr
    assert trainer.json(*allowed, "--sampling", "all")["sequence_accuracy"] == 1


PACKED = gzip.compress(FILES[TRAIN_IMAGES])
BAD_FILES = [
    ({TRAIN_IMAGES: FILES[TRAIN_IMAGES][:-1]}, 2, f"{TRAIN_IMAGES} is truncated"),
    ({TEST_LABELS: b""}, 2, f"{TEST_LABELS} is truncated"),
    ({TRAIN_IMAGES: PACKED[:-3]}, 2, "is truncated"),
    ({TRAIN_IMAGES: PACKED[:-8] + bytes(8)}, 2, "damaged gzip"),
    ({TRAIN_IMAGES: FILES[TRAIN_IMAGES] + b"x"}, 2, "longer than its IDX header says"),
    ({TRAIN_IMAGES: b"<html>Not found</html>"}, 2, "is not an IDX file"),
    ({TRAIN_IMAGES: idx([60, SIDE, SIDE], [], kind=13)}, 2, "not unsigned bytes"),
    ({TRAIN_IMAGES: FILES[TRAIN_LABELS]}, 2, "does not hold images"),
    ({TRAIN_LABELS: FILES[TRAIN_IMAGES]}, 2, "does not hold labels"),
    ({TRAIN_LABELS: FILES[TEST_LABELS]}, 2, "has 60 images, but"),
    ({TRAIN_IMAGES: idx([60, 2**31, 2**31], [])}, 3, "the limit is"),
    ({TEST_IMAGES: idx([30, 8, 8], bytes(30 * 64))}, 2, "differ in size"),
    ({TEST_LABELS: idx([30], bytes(30))}, 2, "no images of class 1"),
    ({TEST_IMAGES: None}, 2, f"no IDX file named like {TEST_IMAGES}"),
    ({"other-" + TRAIN_IMAGES: b""}, 2, "keep one data set in a folder"),
]


@pytest.mark.parametrize("change, status, message", BAD_FILES, ids=[row[2] for row in BAD_FILES])
def test_a_bad_idx_set_is_refused_with_its_cause(response, tmp_path, change, status, message):
    folder = save(tmp_path / "images", FILES | change)
    run = response("train", "--images", folder, *QUICK, status=status)
    assert message in run.stderr and str(folder) in run.stderr and run.stdout == ""


@pytest.mark.parametrize(
    "options, status, message",
    [
        ("--lengths 4..1", 2, "such as 2..10"),
        ("--lengths 0", 2, "from 1 up"),
        ("--lengths 1..1000000", 3, "limit of 100000 steps"),
        ("--lengths 100000 --sequences 2000", 3, "limit of 100000000 frames"),
        ("--lengths 1..40 --sampling all", 3, "limit of 1000000 traces"),
        ("--classes 0", 2, "each of the spec's 2 symbols"),
        ("--classes 0,b", 2, "numbers with commas"),
        ("--classes 1,1", 2, "two symbols"),
        ("--classes 0,7", 2, "no images of class 7"),
        ("--classes 0,999", 2, "no images of class 999"),
        ("--frequencies 0,1", 2, "--frequencies takes"),
        ("--split 50", 2, "needs --sampling all"),
        ("--labelled 21", 2, "the 20 training images of class 0"),
        ("--augmentation 50", 2, "--augmentation"),
        ("--lighting 5", 2, "--lighting"),
        ("--decay 1000", 2, "erases the weights"),
        ("--rate 1e30 --epochs 3", 2, "no longer finite"),
    ],
)
def test_bad_options_are_refused_with_their_cause(response, images, options, status, message):
    run = response("train", "--images", images, *QUICK, *options.split(), status=status)
    assert message in run.stderr
