"""Saved models: their format, resuming, damage, and use under another spec."""

import itertools
import json
import resource
import signal
import subprocess

import pytest
from frames import read_metadata, write_frames, write_table

RESPONSE = ("-f", "G(a -> F b)", "--exclusive")
REORDERED = ("-f", "oneof v {b, a} rule a & X b", "--net", "paper")
SHORT = ("--sequences", 96, "--test-sequences", 20, "--threads", 1)


@pytest.fixture(scope="module")
def trainer(built):
    return built(*RESPONSE)


@pytest.fixture(scope="module")
def saved(trainer, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    trainer("train", *SHORT, "--epochs", 2, "--out", folder)
    return folder / "model.safetensors"


@pytest.fixture(scope="module")
def version_1(root):
    """Two epochs of `train_on_bars`, by the first release, with the paper's net."""
    return root / "tests/fixtures/model-v1.safetensors"


@pytest.fixture
def bars(tmp_path):
    rows = write_frames(tmp_path, 200)
    return write_table(tmp_path / "bars.csv", rows), rows


def train_on_bars(trainer, table, *options):
    settings = ("--recipe", "plain", "--batch", 8, "--threads", 1)
    return trainer.json("train", "--data", table, *settings, *options)


def test_metadata_describes_the_model(saved):
    metadata = read_metadata(saved)
    assert (metadata["format"], metadata["format_version"]) == ("ltlfc-model", "2")
    assert "G(a -> F b)" in metadata["spec"] and "conv" in metadata["net"]
    assert json.loads(metadata["symbols"])[0]["names"] == ["a", "b"]
    assert json.loads(metadata["preprocessing"])["scale"] > 0


def test_version_1_opens_and_resumes(built, version_1, bars, tmp_path):
    trainer = built(*RESPONSE, "--net", "paper")
    table, rows = bars
    labelled = write_table(tmp_path / "labelled.csv", rows, "sequence,label,image,symbol")
    assert trainer.json("eval", "--model", version_1, "--data", labelled)["image_accuracy"] == 1
    (tmp_path / "model.safetensors").write_bytes(version_1.read_bytes())
    result = train_on_bars(trainer, table, "--epochs", 3, "--out", tmp_path, "--resume")
    assert result["sequence_accuracy"] == 1
    assert len((tmp_path / "metrics.csv").read_text().splitlines()) == 1 + 3


def test_a_classifier_moves_to_another_spec_by_symbol_name(built, version_1, bars):
    table, rows = bars
    predicted = built(*REORDERED).json("predict", "--model", version_1, "--data", table)
    assert len(predicted["sequences"]) == 200
    for sequence in predicted["sequences"]:
        trace = ";".join(row[3] for row in rows if row[0] == sequence["sequence"])
        assert sequence["symbols"] == trace
        assert sequence["accepted"] == trace.startswith("a;b")


def test_eval_draws_no_large_training_set(trainer, saved):
    long = ("--lengths", 30000, "--test-sequences", 2)
    assert trainer.json("eval", "--model", saved, *long)["test_sequences"] == 2


def test_training_can_start_from_a_model(built, version_1, bars):
    trainer = built(*RESPONSE, "--net", "paper")
    frozen = ("--epochs", 1, "--rate", 1e-9)
    assert train_on_bars(trainer, bars[0], *frozen)["sequence_accuracy"] < 0.9
    assert train_on_bars(trainer, bars[0], *frozen, "--model", version_1)["sequence_accuracy"] == 1


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_resuming_gives_the_same_bytes_as_an_unbroken_run(trainer, tmp_path, how):
    options = [str(word) for word in ("train", *SHORT, "--epochs", 90, "--restarts", 2)]
    broken = tmp_path / "broken"
    command = [trainer.path, *options, "--out", broken]
    # The pipe is too small for all the progress lines, so the run cannot end before the signal.
    with subprocess.Popen(command, stderr=subprocess.PIPE, bufsize=0, pipesize=4096) as process:
        next(line for line in process.stderr if line.startswith(b"epoch 2/"))
        process.send_signal(how)
        process.stderr.read()
    assert process.returncode == (130 if how == signal.SIGINT else -how)
    assert json.loads(read_metadata(broken / "model.safetensors")["training"])["epochs_done"] < 90
    trainer("eval", "--model", broken / "model.safetensors", *SHORT)
    trainer(*options, "--out", broken, "--resume")
    trainer(*options, "--out", tmp_path)
    resumed, unbroken = (folder / "model.safetensors" for folder in (broken, tmp_path))
    assert resumed.read_bytes() == unbroken.read_bytes()


def test_ctrl_c_among_unsaved_epochs_leaves_a_whole_one(trainer, tmp_path):
    """Tiny epochs are saved only now and then."""
    tiny = ("--sequences", 8, "--batch", 1, "--test-sequences", 2, "--threads", 1, "--epochs", 700)
    options = [str(word) for word in ("train", *tiny, "--restarts", 1)]
    broken = ["--out", tmp_path / "broken"]
    for again in range(6):
        command = [trainer.path, *options, *broken, *["--resume"][:again]]
        with subprocess.Popen(command, stderr=subprocess.PIPE, bufsize=0, pipesize=4096) as process:
            for _ in range(5):
                next(line for line in process.stderr if line.startswith(b"epoch "))
            process.send_signal(signal.SIGINT)
            process.stderr.read()
    trainer(*options, *broken, "--resume")
    trainer(*options, "--out", tmp_path)
    resumed, unbroken = (folder / "model.safetensors" for folder in (broken[1], tmp_path))
    assert resumed.read_bytes() == unbroken.read_bytes()


def test_a_resumed_run_keeps_its_net_and_its_winner(built, trainer, tmp_path):
    options = ("train", *SHORT, "--out", tmp_path, "--epochs")
    assert "winner" in built(*RESPONSE, "--net", "paper")(*options, 3).stderr
    net = read_metadata(tmp_path / "model.safetensors")["net"]
    assert "restarts)" not in trainer(*options, 20, "--resume").stderr
    assert read_metadata(tmp_path / "model.safetensors")["net"] == net


def test_ctrl_c_in_the_first_epoch_loses_no_earlier_model(trainer, saved, tmp_path):
    long_epoch = ("--sequences", 50000, "--batch", 1, "--model", saved, "--out", tmp_path)
    model = tmp_path / "model.safetensors"

    def interrupt(*options):
        command = [trainer.path, "train", *map(str, (*SHORT, *long_epoch, *options))]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            said = "".join(
                itertools.takewhile(lambda line: not line.startswith("recipe"), process.stderr)
            )
            process.send_signal(signal.SIGINT)
            return said + process.stderr.read()

    assert "after 0 epochs" in interrupt()
    trainer("eval", "--model", model, *SHORT)
    assert f"starts again from {saved}" in interrupt("--resume")
    model.write_bytes(saved.read_bytes())
    assert "is unchanged" in interrupt() and model.read_bytes() == saved.read_bytes()


def test_resuming_a_finished_run_scores_the_test_set_given(trainer, bars, tmp_path):
    table, rows = bars
    flipped = [[name, str(1 - int(label)), image] for name, label, image, _ in rows]
    wrong = write_table(tmp_path / "wrong.csv", flipped)
    run = ("--epochs", 2, "--out", tmp_path)
    assert train_on_bars(trainer, table, *run, "--test", table)["sequence_accuracy"] == 1
    resumed = train_on_bars(trainer, table, *run, "--test", wrong, "--resume")
    assert resumed["sequence_accuracy"] == 0


def test_a_full_disk_keeps_the_previous_model(trainer, saved, tmp_path):
    model = tmp_path / "model.safetensors"
    model.write_bytes(saved.read_bytes())

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    result = trainer("train", *SHORT, "--out", tmp_path, status=4, preexec_fn=limit_files)
    assert f"cannot write {model}" in result.stderr
    assert list(tmp_path.iterdir()) == [model] and model.read_bytes() == saved.read_bytes()


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda data: b"", "not a safetensors file"),
        (lambda data: data[:100], "truncated"),
        (lambda data: data[:-1], "truncated"),
        (lambda data: data[:-1] + bytes([data[-1] ^ 1]), "checksum"),
        (lambda data: data.replace(b'"dtype"', b'"dtyp?"', 1), "malformed"),
        (
            lambda data: data.replace(b'n":"2"', b'n":"9"').replace(b"checksum", b"ignoreme"),
            "version 9",
        ),
    ],
)
def test_a_damaged_model_is_refused(trainer, saved, tmp_path, damage, reason):
    (tmp_path / "m").write_bytes(damage(saved.read_bytes()))
    assert reason in trainer("eval", "--model", tmp_path / "m", status=2).stderr


def test_a_mismatch_is_refused(built, trainer, saved, version_1):
    assert "holds the net" in trainer("eval", "--model", version_1, status=2).stderr
    other = built("-f", "oneof x, y {a, b} bool p, q rule X(x = a) & G(p -> F(y = b | q))")
    assert "no classifier for the Booleans p, q" in other("eval", "--model", saved, status=2).stderr
    resume = ("train", *SHORT, "--epochs", 2, "--out", saved.parent, "--resume")
    assert "with --batch 64" in trainer(*resume, "--batch", 8, status=2).stderr
    assert "other data" in trainer(*resume, "--classes", "2,3", status=2).stderr
