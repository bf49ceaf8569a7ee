"""No command loses a file of the user's, or leaves one of its own behind."""

import os
import resource
import signal
import subprocess
import time

import pytest

RESPONSE = ("-f", "G(a -> F b)", "--exclusive")
LOG = "case,activity\n" + "".join(f"{case},a\n{case},b\n" for case in range(300))
QUICK = ("--epochs", 1, "--sequences", 20, "--threads", 1)


def contents(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def wait_for(condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.fixture(scope="module")
def trainer(built):
    return built(*RESPONSE)


@pytest.fixture(scope="module")
def model(trainer, tmp_path_factory):
    run = tmp_path_factory.mktemp("run")
    trainer("train", *QUICK, "--out", run)
    return run / "model.safetensors"


@pytest.mark.parametrize(
    ("arguments", "file"),
    [
        ("emit gate.ltlf --target monitor -o .", "gate.c"),
        ("emit gate.ltlf --target layer -o .", "gate.h"),
        ("emit gate.ltlf --target trainer -o .", "runtime/base/file.c"),
        ("show gate.ltlf -o mine.dot", "mine.dot"),
        ("build gate.ltlf -o people.csv", "people.csv"),
        ("check gate.ltlf log.csv --csv other.csv", "other.csv"),
        ("check gate.ltlf log.csv --html index.html", "index.html"),
        ("TRAINER export-c --model MODEL --name eye --out .", "eye.h"),
        ("TRAINER export-data --sequences 4 --out .", "test.csv"),
        ("TRAINER train --out .", "report.html"),
    ],
)
def test_the_users_file_stays(ltlfc, trainer, model, tmp_path, arguments, file):
    (tmp_path / "gate.ltlf").write_text("G(a -> F b)")
    (tmp_path / "log.csv").write_text(LOG)
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_text("sequence,label,image\n1,1,test/cat.png\n")
    before = contents(tmp_path)
    words = [model if word == "MODEL" else word for word in arguments.split()]
    run, words = (trainer, words[1:]) if words[0] == "TRAINER" else (ltlfc, words)
    assert f"{file} is not from ltlfc" in run(*words, status=2, cwd=tmp_path).stderr
    assert contents(tmp_path) == before


def test_an_input_stays_under_any_name(ltlfc, tmp_path):
    (tmp_path / "gate.ltlf").write_text("G(a -> F b)")
    (tmp_path / "log.csv").write_text(LOG)
    (tmp_path / "link.dot").symlink_to("gate.ltlf")
    before = contents(tmp_path)
    shown = ltlfc("show", "gate.ltlf", "-o", "link.dot", status=2, cwd=tmp_path)
    with open(tmp_path / "log.csv") as log:
        checked = ltlfc(
            "check", "gate.ltlf", "-", "--csv", "log.csv", status=2, cwd=tmp_path, stdin=log
        )
    assert "is an input" in shown.stderr
    assert "is an input" in checked.stderr
    assert contents(tmp_path) == before


def test_a_result_does_not_replace_a_model(ltlfc, model):
    assert "holds a model" in ltlfc("show", *RESPONSE, "-o", model, status=2).stderr


def test_every_command_runs_again_over_its_own_output(ltlfc, trainer, model, tmp_path):
    (tmp_path / "log.csv").write_text(LOG)
    for seed in 1, 2:
        spec = ("-f", f"G(a -> F b) | F c{seed}")
        for name in "a.dot", "a.hoa", "a.json", "a.svg":
            ltlfc("show", *spec, "-o", name, cwd=tmp_path)
        for target in "monitor", "layer", "trainer":
            ltlfc("emit", *spec, "--target", target, "-o", target, cwd=tmp_path)
        ltlfc("build", *spec, "--target", "monitor", "-o", "watch", cwd=tmp_path)
        ltlfc("check", *spec, "log.csv", "--csv", "r.csv", "--html", "r.html", cwd=tmp_path)
        trainer("export-c", "--model", model, "--out", "c", cwd=tmp_path)
        trainer("export-data", "--sequences", 4, "--seed", seed, "--out", "data", cwd=tmp_path)
        predict = ("predict", "--model", model, "--data", "data/train.csv", "--out")
        trainer(*predict, "p.csv", cwd=tmp_path)
        trainer(*predict, "p.json", "--json", cwd=tmp_path)
    assert "c2" in (tmp_path / "monitor/spec.h").read_text()
    (tmp_path / "trained").write_bytes(trainer.path.read_bytes())
    ltlfc("build", *RESPONSE, "--target", "monitor", "-o", tmp_path / "trained")


def test_a_monitor_over_a_layer_is_pointed_out(ltlfc, tmp_path):
    def emit(target):
        return ltlfc("emit", *RESPONSE, "--target", target, "-o", tmp_path).stderr

    assert "--name" not in emit("layer") + emit("layer")
    assert "a monitor replaces a layer" in emit("monitor")
    assert "--name" in emit("layer")


def test_an_earlier_model_is_kept(trainer, tmp_path):
    models = []
    for seed in 1, 2, 3:
        said = trainer("train", *QUICK, "--seed", seed, "--out", tmp_path).stderr
        assert ("earlier model is kept" in said) == (seed > 1)
        models.append((tmp_path / "model.safetensors").read_bytes())
    assert [(tmp_path / f"model-{n}.safetensors").read_bytes() for n in (1, 2)] == models[:2]


def test_a_second_run_in_one_folder_is_refused(trainer, tmp_path):
    endless = [trainer.path, "train", "--epochs", "99999", "--sequences", "20", "--threads", "1"]
    with subprocess.Popen([*endless, "--out", tmp_path], stderr=subprocess.DEVNULL) as first:
        try:
            wait_for((tmp_path / "model.safetensors").exists)
            first.send_signal(signal.SIGSTOP)
            assert "another run" in trainer("train", *QUICK, "--out", tmp_path, status=2).stderr
        finally:
            first.kill()
    trainer("train", *QUICK, "--out", tmp_path)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_check_leaves_nothing(ltlfc, tmp_path, number):
    command = [ltlfc.path, "check", *RESPONSE, "-", "--html", "r.html", "--csv", "r.csv"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, cwd=tmp_path) as check:
        check.stdin.write(b"case,activity\n" + b"1,a\n" * 100000)  # more than a pipe holds
        check.stdin.flush()
        check.send_signal(number)
    assert contents(tmp_path) == {}


def test_a_limit_on_file_size_leaves_nothing(ltlfc, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    check = ("check", *RESPONSE, "-", "--html", tmp_path / "r.html")
    assert "too large" in ltlfc(*check, input=LOG, preexec_fn=limit, status=4).stderr
    assert contents(tmp_path) == {}


def test_a_terminated_build_stops_its_compiler_and_leaves_nothing(ltlfc, tmp_path):
    scratch, started, slow = tmp_path / "tmp", tmp_path / "started", tmp_path / "slow-cc"
    scratch.mkdir()
    slow.write_text(f"#!/bin/sh\ntouch '{started}'\nsleep 600\n")
    slow.chmod(0o755)
    with subprocess.Popen(
        [ltlfc.path, "build", *RESPONSE, "--target", "monitor", "-o", scratch / "watch"],
        env={**os.environ, "CC": str(slow), "TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
    ) as build:
        wait_for(started.exists)
        build.terminate()
        build.communicate(timeout=200)  # returns once no child holds the pipe
    assert build.returncode == -signal.SIGTERM
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize(
    "start",
    [
        "/* A monitor for gate.ltlf. Generated by ltlfc 0.1.0; do not edit. */\n",
        "/* gate: a differentiable automaton under the exact semantics. Generated by ltlfc from\n",
        "digraph automaton {\n    rankdir=LR;\n",
        'HOA: v1\ntool: "ltlfc" "0.1.0"\n',
        "case,events,fitness,violations,rule_1\n",
        "<!DOCTYPE html>\n<footer>Made by ltlfc 0.1.0.</footer>\n",
    ],
)
def test_what_the_first_release_wrote_is_still_ours(ltlfc, tmp_path, start):
    (tmp_path / "out").write_text(start)
    ltlfc("show", *RESPONSE, "--json", "-o", tmp_path / "out")
    assert (tmp_path / "out").read_text().startswith("{")


def test_standard_output_by_name_keeps_what_its_file_holds(ltlfc, tmp_path):
    (tmp_path / "log.csv").write_text(LOG)
    (tmp_path / "job.txt").write_text("earlier\n")
    command = [ltlfc.path, "check", *RESPONSE, tmp_path / "log.csv", "--csv", "/dev/stdout"]
    with (tmp_path / "job.txt").open("a") as job:
        subprocess.run(command, stdout=job, check=True)
    text = (tmp_path / "job.txt").read_text()
    assert text.startswith("earlier\ncase,events,") and "300 satisfied" in text
