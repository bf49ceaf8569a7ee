"""Runs the tutorial's commands, and checks that its embedded program agrees with `predict`."""

import csv
import os
import re
import shutil
import subprocess


def test_tutorial(ltlfc, program, root, tmp_path):
    shutil.copytree(root / "examples/pixels-to-verdict", tmp_path, dirs_exist_ok=True)
    tutorial = (root / "docs/tutorial.md").read_text()
    assert (tmp_path / "valve.ltlf").read_text() in tutorial
    script = "".join(re.findall(r"```sh\n(.*?)```", tutorial, re.DOTALL))
    env = {"PATH": f"{ltlfc.path.parent}:{os.environ['PATH']}"}
    output = program("bash")("-euo", "pipefail", "-c", script, cwd=tmp_path, env=env).stdout
    assert output.endswith(" so far\n")

    rows = list(csv.DictReader((tmp_path / "frames/test.csv").read_text().splitlines()))
    verdicts = list(csv.DictReader((tmp_path / "verdicts.csv").read_text().splitlines()))
    assert len(verdicts) == 40
    for verdict in verdicts:
        steps = [row for row in rows if row["sequence"] == verdict["sequence"]]
        pixels = b"".join((tmp_path / "frames" / row["image"]).read_bytes()[-784:] for row in steps)
        watched = subprocess.check_output(tmp_path / "watch", input=pixels).decode()
        lines = [line.split(": ") for line in watched.splitlines()]
        assert ";".join(symbol for symbol, _ in lines) == verdict["symbols"]
        assert lines[-1][1].startswith("satisfied") == (verdict["accepted"] == "1")
        assert verdict["accepted"] == steps[0]["label"]
