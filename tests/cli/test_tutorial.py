"""Runs the tutorial's commands, and its embedded program on its frames and on long, noisy clips."""

import csv
import os
import random
import re
import shutil
import subprocess

import pytest


@pytest.fixture(scope="module")
def folder(ltlfc, program, root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tutorial")
    shutil.copytree(root / "examples/pixels-to-verdict", folder, dirs_exist_ok=True)
    tutorial = (root / "docs/tutorial.md").read_text()
    assert (folder / "valve.ltlf").read_text() in tutorial
    script = "".join(re.findall(r"```sh\n(.*?)```", tutorial, re.DOTALL))
    env = {"PATH": f"{ltlfc.path.parent}:{os.environ['PATH']}"}
    output = program("bash")("-euo", "pipefail", "-c", script, cwd=folder, env=env).stdout
    assert " so far, " in output.splitlines()[-1]
    return folder


def read_table(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def pixels(folder, row):
    return (folder / "frames" / row["image"]).read_bytes()[-784:]


def watch(program, frames, *arguments):
    """The symbol and the verdict at each frame."""
    printed = subprocess.check_output([program, *arguments], input=b"".join(frames)).decode()
    return re.findall(r"(\w+): ([a-z ]+),", printed)


def test_watch_agrees_with_predict(folder):
    rows, verdicts = read_table(folder / "frames/test.csv"), read_table(folder / "verdicts.csv")
    assert len(verdicts) == 40
    for verdict in verdicts:
        steps = [row for row in rows if row["sequence"] == verdict["sequence"]]
        lines = watch(folder / "watch", [pixels(folder, row) for row in steps], "0")
        assert ";".join(symbol for symbol, _ in lines) == verdict["symbols"]
        assert lines[-1][1].startswith("satisfied") == (verdict["accepted"] == "1")
        assert verdict["accepted"] == steps[0]["label"]


def test_long_clips_with_misread_frames(folder):
    """One frame in 125 shows the wrong symbol. A faulty clip opens the valve a second time."""
    frames = [pixels(folder, row) for row in read_table(folder / "frames/test.csv")]
    showing = {"open": [], "shut": []}
    for frame, (symbol, _) in zip(frames, watch(folder / "watch", frames), strict=True):
        showing[symbol].append(frame)
    draw, right, crisp_alarms, clips = random.Random(1), 0, 0, 40
    for faulty in [False, True] * (clips // 2):
        changes = draw.sample(range(15, 300, 15), 3 if faulty else 1)
        shut = [sum(t >= change for change in changes) % 2 for t in range(300)]
        seen = [("open", "shut")[it ^ (draw.random() < 0.008)] for it in shut]
        lines = watch(folder / "watch-once", [draw.choice(showing[it]) for it in seen])
        right += any(verdict == "violated" for _, verdict in lines) == faulty
        crisp_alarms += not faulty and "shut open" in " ".join(symbol for symbol, _ in lines)
    assert right >= 0.95 * clips
    assert crisp_alarms > 0.7 * clips / 2
