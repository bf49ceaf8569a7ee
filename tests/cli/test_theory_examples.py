"""The Real Logic examples, and what their trainers print and save."""

import csv
import re
import shutil

import pytest
from machine import SANITIZED
from real_logic import read_model, write_model

SEEDS = [1] if SANITIZED else range(1, 6)
FRIENDS = "ab ae af ag bc cd ef gh ij im kl mn".split()


@pytest.fixture(scope="module")
def smokers(built, root):
    return built(root / "examples/smokers/smokers.ltn")


@pytest.fixture(scope="module")
def facts_alone(built, root):
    return built(root / "examples/smokers/facts.ltn")


@pytest.fixture(scope="module")
def run(smokers, tmp_path_factory):
    folder = tmp_path_factory.mktemp("smokers")
    return folder, smokers.json("train", "--steps", 300, "--out", folder)


def assert_fits_the_facts(result):
    atoms, given = result["atoms"], result["given"]
    true = {f"S({x})" for x in "aefgin"} | {"C(a)", "C(e)"} | {f"F({x},{y})" for x, y in FRIENDS}
    assert len(given) == result["facts_fitted"] == 65 and len(atoms) == 2 * 14 + 14 * 14
    assert {atom for atom in given if atoms[atom] > 0.5} == true


@pytest.mark.parametrize("seed", SEEDS)
def test_cancer_is_inferred_only_with_the_axioms(smokers, facts_alone, seed):
    without, result = (each.json("train", "--seed", seed) for each in (facts_alone, smokers))
    assert_fits_the_facts(without)
    assert_fits_the_facts(result)
    assert min(without["atoms"]["C(i)"], without["atoms"]["C(n)"]) < 0.5
    assert [x for x in "ijklmn" if result["atoms"][f"C({x})"] > 0.5] == ["i", "n"]
    *first_four, harms = result["rules"].values()
    assert len(first_four) == 4 and min(first_four) > 0.9
    assert harms == pytest.approx(12 / 14, abs=0.02)  # f and g smoke, and have no cancer
    assert without["queries"]["harms"] < harms - 0.05 and without["rules"] == {}


def test_documents(built, root):
    trainer = built(root / "examples/documents/documents.ltn")
    expected = {"together": 0.8765, "first": 0.8616, "second": 0.7385, "either": 0.8616}
    assert trainer.json("query")["queries"] == pytest.approx(expected, abs=1e-4)
    printed = trainer("train")
    assert "nothing to train" in printed.stderr
    assert "together  0.88   sim(concat(o1, o2), o3)\n" in printed.stdout


def test_points_need_the_rule_and_no_file_once_built(ltlfc, program, root, tmp_path):
    folder = shutil.copytree(root / "examples/points", tmp_path / "sources")
    text = (folder / "points.ltn").read_text()
    (folder / "labels.ltn").write_text(text.replace("rule smooth", "query smooth"))
    for name in ("points", "labels"):
        ltlfc("build", folder / f"{name}.ltn", "-o", tmp_path / name, cwd="/")
    shutil.rmtree(folder)
    for seed in SEEDS:
        result = program(tmp_path / "points").json("train", "--seed", seed)
        assert result["facts"] == 4 and result["queries"]["accuracy"] > 0.95
    assert program(tmp_path / "labels").json("train")["queries"]["accuracy"] < 0.8


def test_a_seed_decides_the_result(smokers, run):
    again, other = (smokers.json("train", "--epochs", 300, "--seed", seed) for seed in (1, 2))
    assert run[1]["atoms"] == again["atoms"] != other["atoms"]


def test_every_view_tells_given_from_inferred(smokers, run):
    folder, result = run
    missed = 65 - result["facts_fitted"]
    page = (folder / "report.html").read_text()
    cells = re.findall(r'<td class="(\w+)', page)
    assert [cells.count(kind) for kind in ("given", "missed", "inferred")] == [
        65 - missed,
        missed,
        159,
    ]
    assert "S(x) &#38; F(x, y) -&#62; S(y)" in page and f"{result['rules']['spreads']:.3f}" in page
    listing = smokers("query", "--model", folder / "model.safetensors").stdout
    assert [len(re.findall(rf"\d\.\d\d[{mark}]", listing)) for mark in "*!"] == [
        65 - missed,
        missed,
    ]
    with open(folder / "atoms.csv") as file:
        rows = {tuple(row[:3]): row[3:] for row in csv.reader(file)}
    assert rows["F", "a", "b"][1:] == ["1", "1"] and rows["C", "i", ""][1:] == ["", ""]
    assert float(rows["F", "b", "a"][0]) == pytest.approx(result["atoms"]["F(b,a)"], abs=1e-6)
    last = (folder / "metrics.csv").read_text().split()[-1].split(",")
    assert (last[0], float(last[1])) == ("300", pytest.approx(result["satisfaction"], abs=1e-6))


def test_the_whole_theory_saves_and_loads(ltlfc, program, smokers, facts_alone, run, tmp_path):
    model, result = run[0] / "model.safetensors", run[1]
    (tmp_path / "saved.ltn").write_text(facts_alone("source", "--model", model).stdout)
    ltlfc("build", tmp_path / "saved.ltn", "-o", tmp_path / "saved")
    for trainer in (smokers, program(tmp_path / "saved")):
        assert trainer("query", "--model", model).stderr == ""
        loaded = trainer.json("query", "--model", model)
        for key in ("given", "atoms", "rules", "queries"):
            assert loaded[key] == pytest.approx(result[key], abs=1e-6) or loaded[key] == result[key]
    assert "another knowledge base" in facts_alone("query", "--model", model).stderr
    further = smokers.json("train", "--model", model, "--steps", 300)
    assert further["satisfaction"] > result["satisfaction"]


def test_constants_load_by_name(smokers, run, tmp_path):
    metadata, shapes, tensors = read_model(run[0] / "model.safetensors")
    people = tensors["domain.person"]
    tensors["domain.person"] = people[30:60] + people[:30] + people[60:]
    metadata["domain.person"] = metadata["domain.person"].replace('"a","b"', '"b","a"')
    model = write_model(tmp_path / "swapped", metadata, shapes, tensors)
    assert smokers.json("query", "--model", model)["atoms"] == pytest.approx(
        run[1]["atoms"], abs=1e-6
    )
    metadata["domain.person"] = metadata["domain.person"].replace('"a"', '"z"')
    write_model(model, metadata, shapes, tensors)
    assert "no vector for the constant 'a'" in smokers("query", "--model", model, status=2).stderr


def test_unusable_models_are_refused(smokers, root, run, tmp_path):
    def refusal(model):
        return smokers("train", "--model", model, "--out", tmp_path / "out", status=2).stderr

    saved, bad = run[0] / "model.safetensors", tmp_path / "bad"
    metadata, shapes, tensors = read_model(saved)
    assert "newer ltlfc" in refusal(
        write_model(bad, metadata | {"format_version": "3"}, shapes, tensors)
    )
    assert "not finite" in refusal(
        write_model(bad, metadata, shapes, tensors | {"predicate.S.u": [float("nan")] * 10})
    )
    assert "predicate.S.u is F32[2, 5]" in refusal(
        write_model(bad, metadata, shapes | {"predicate.S.u": [2, 5]}, tensors)
    )
    bad.write_bytes(saved.read_bytes()[:-4] + b"\1\2\3\4")
    assert "damaged" in refusal(bad)
    assert "ltlfc-theory" in refusal(root / "tests/fixtures/model-v1.safetensors")
    assert not (tmp_path / "out").exists()
    assert "--model" in smokers("query", status=2).stderr


def test_a_version_1_file_still_rebuilds_and_loads(ltlfc, program, smokers, root, tmp_path):
    model = root / "tests/fixtures/theory-v1.safetensors"
    (tmp_path / "old.ltn").write_text(smokers("source", "--model", model).stdout)
    ltlfc("build", tmp_path / "old.ltn", "-o", tmp_path / "old")
    result = program(tmp_path / "old").json("query", "--model", model)
    when_saved = {"tensor": 0.2517765, "mlp": 0.5308844, "cosine": 0.9020751}
    assert result["queries"] == pytest.approx(when_saved, abs=1e-5)


def test_divergence_is_an_error(smokers):
    assert "diverged" in smokers("train", "--rate", 1e38, "--steps", 20, status=2).stderr
