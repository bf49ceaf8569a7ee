"""Runs the sensor tutorial's commands, and checks what its model and its embedded program say."""

import csv
import os
import random
import re
import shutil

import pytest

PHASES = "idle fill wash spin".split()


def run_blocks(language, folder, program, ltlfc, root):
    tutorial = (root / "docs/sensors.md").read_text()
    assert (folder / "washer.ltlf").read_text() in tutorial
    script = "".join(re.findall(f"```{language}\n(.*?)```", tutorial, re.DOTALL))
    env = {"PATH": f"{ltlfc.path.parent}:{os.environ['PATH']}"}
    return program("bash")("-euo", "pipefail", "-c", script, cwd=folder, env=env)


def rows_of(text):
    return list(csv.DictReader(text.splitlines()))


@pytest.fixture(scope="module")
def folder(program, ltlfc, root, tmp_path_factory):
    """Where the tutorial was followed."""
    path = tmp_path_factory.mktemp("washer")
    shutil.copytree(root / "examples/washer", path, dirs_exist_ok=True)
    said = run_blocks("sh", path, program, ltlfc, root).stderr
    assert said.count("warning") == 1 and "give predict and eval --stay" in said
    return path


@pytest.fixture
def with_model(program, folder):
    files = ("--model", folder / "run/model.safetensors", "--data", folder / "logs/test.csv")
    return lambda *words: program(folder / "washer-trainer")(*words, *files).stdout


def test_accepted_recordings_alone_teach_the_phases(folder, with_model):
    scores = dict(re.findall(r"(\w+ \w+) +([\d.]+)%", with_model("eval")))
    assert float(scores["image accuracy"]) > 93 and float(scores["the label"]) > 93
    verdicts = rows_of((folder / "verdicts.csv").read_text())
    assert [row["accepted"] for row in verdicts] == 5 * ["1", "0"]


def test_the_embedded_filter_agrees_with_predict(program, folder):
    steps = rows_of((folder / "steps.csv").read_text())
    for verdict in rows_of((folder / "verdicts.csv").read_text()):
        log = (folder / "logs" / verdict["sequence"]).read_text()
        shown = re.findall(
            r"(\w+): finished (.*), fault (.*)", program(folder / "replay")(input=log).stdout
        )
        assert [row[0] for row in shown] == [
            r["symbol"] for r in steps if r["sequence"] == verdict["sequence"]
        ]
        assert float(shown[-1][1]) == pytest.approx(float(verdict["probability"]), abs=0.011)
        assert (float(shown[-1][2]) > 0.5) == (verdict["accepted"] == "0")


@pytest.mark.skipif(not shutil.which("arm-none-eabi-gcc"), reason="needs the Arm compiler")
def test_it_compiles_for_a_microcontroller(folder, program, ltlfc, root):
    run_blocks("bash", folder, program, ltlfc, root)
    objects = [folder / name for name in ("panel.o", "ear.o", "washer.o")]
    link = ("-mcpu=cortex-m4", "-mthumb", "-nostdlib", "-Wl,-e,panel_take")
    program("arm-none-eabi-gcc")(*link, *objects, "-lgcc", "-o", folder / "panel.elf")


def test_steps_are_the_networks_reading_and_decoding_obeys_the_spec(folder, with_model, ltlfc):
    read, decoded = (
        rows_of(with_model("predict", "--steps", *more)) for more in ([], ["--decode"])
    )
    assert list(read[0]) == ["sequence", "step", "accepted", "symbol", *("p_" + p for p in PHASES)]
    for row in read:
        assert row["symbol"] == max(PHASES, key=lambda name, row=row: float(row["p_" + name]))
    for row in decoded:
        assert sum(float(row["p_" + name]) for name in PHASES) == pytest.approx(1, abs=1e-3)
    faulty = [row for row in decoded if row["sequence"] == "test-1.csv"]
    assert [row["step"] for row in faulty] == [str(i) for i in range(len(faulty))]
    assert (faulty[0]["accepted"], faulty[-1]["accepted"]) == ("0", "1")
    trace = ";".join(row["symbol"] for row in faulty)
    ltlfc("check", folder / "washer.ltlf", "--trace", trace)
    assert rows_of(with_model("predict", "--decode"))[1]["symbols"] == trace
    as_read = rows_of(with_model("predict"))[1]["symbols"]
    ltlfc("check", folder / "washer.ltlf", "--trace", as_read, status=1)


def test_the_report_draws_timelines(folder):
    report = (folder / "run/report.html").read_text()
    assert report.count('<figure class="timeline">') == 6 and report.count('class="wave"') == 18
    caption = report.partition("<b>test-1.csv</b>")[2].partition("</figcaption>")[0]
    assert "the spec is lost at step" in caption


def test_a_run_at_chance_says_why(program, folder, tmp_path):
    data = ("--data", folder / "logs/train.csv", "--assume-accepted", "--window", 32)
    frozen = ("--epochs", 1, "--rate", 0, "--out", tmp_path)
    chance, collapse = program(folder / "washer-trainer").json("train", *data, *frozen)["warnings"]
    assert "at chance" in chance and "raise --epochs" in chance and "collapsed" in collapse
    assert "at chance" in (tmp_path / "report.html").read_text()


def test_noise_learned_by_heart_is_at_chance(program, folder, tmp_path):
    generator = random.Random(0)
    for i in range(8):
        rows = (f"{generator.random()},{generator.random()}\n" for _ in range(32 * 40))
        (tmp_path / f"{i}.csv").write_text("x,y\n" + "".join(rows))
    (tmp_path / "all.csv").write_text("recording\n" + "".join(f"{i}.csv\n" for i in range(8)))
    train = ("train", "--data", tmp_path / "all.csv", "--assume-accepted", "--restarts", 1)
    trainer = program(folder / "washer-trainer")
    by_heart = (*train, "--window", 32, "--augmentation", 0, "--epochs", 300, "--threads", 1)
    assert not any("at chance" in w for w in trainer.json(*by_heart, "--hold-out", 0)["warnings"])
    assert "at chance" in trainer.json(*by_heart)["warnings"][0]


def test_a_run_on_single_samples_suggests_a_window(program, folder, tmp_path):
    (tmp_path / "one.csv").write_text(f"recording\n{folder}/logs/wash-0.csv\n")
    train = ("train", "--data", tmp_path / "one.csv", "--assume-accepted", "--hold-out", 0)
    options = ("--epochs", 200, "--restarts", 1, "--rate", 0, "--threads", 1)
    assert "--window" in program(folder / "washer-trainer").json(*train, *options)["warnings"][0]
