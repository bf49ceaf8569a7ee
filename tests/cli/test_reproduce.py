"""make reproduce, cut down to one formula and a few small images."""

import csv
import os

from idx_sets import FILES, save


def test_reproduce_reports_and_resumes(program, ltlfc, root, tmp_path):
    folder = tmp_path / "reproduce"
    make = program(
        *("make", "-C", root, "reproduce", "FORMULAS=init", "SEEDS=1 2"),
        *(f"REPRODUCE={folder}", f"MNIST={save(tmp_path / 'mnist', FILES)}"),
        *(f"LTLFC={ltlfc.path}", f"--old-file={ltlfc.path}"),
    )
    environment = {"MAKEFLAGS": "", "CFLAGS": os.environ.get("CFLAGS", "") + " -O0"}
    assert make(env=environment).stdout.count("RUN ") == 12
    with open(folder / "results.csv") as file:
        rows = list(csv.DictReader(file))
    assert len({(row["data"], row["method"], row["seed"]) for row in rows}) == 12
    page = (folder / "report.html").read_text()
    assert page.count("<svg") == 12

    (folder / "runs/init.exclusive/restricted+lstm+2.json").unlink()
    assert make(env=environment).stdout.count("RUN ") == 1
    with open(folder / "results.csv") as file:
        assert list(csv.DictReader(file)) == rows


def test_every_example_can_be_trained(ltlfc, root):
    examples = root / "examples"
    assert len(list(examples.glob("paper/*.ltlf"))) == 20
    ungroundable = {
        spec.stem
        for folder in ("paper", "three-streams", "ten-symbols", "two-classifiers")
        for spec in examples.glob(f"{folder}/*.ltlf")
        if ltlfc.json("explain", spec)["groundable"] is not True
    }
    assert ungroundable == {"choice", "co-existence", "exclusive-choice", "not-co-existence"}
