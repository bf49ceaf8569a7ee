"""An emitted trainer holds only the runtime that it uses. tests/install compiles such folders."""


def emitted(ltlfc, spec, folder):
    ltlfc("emit", spec, "--target", "trainer", "-o", folder)
    return {str(path.relative_to(folder / "runtime")) for path in folder.glob("runtime/**/*.[ch]")}


def test_each_kind_of_trainer_leaves_out_the_other(ltlfc, root, tmp_path):
    temporal = emitted(ltlfc, root / "examples/response/response.ltlf", tmp_path / "temporal")
    theory = emitted(ltlfc, root / "examples/smokers/smokers.ltn", tmp_path / "theory")
    assert {"base/error.c", "nn/backend_avx512.c"} <= temporal & theory
    assert {"soft/engine.c", "data/draw.c"} <= temporal - theory
    assert not [path for path in temporal if path.startswith(("theory/", "bench/", "cuda/"))]
    assert not [path for path in theory if path.startswith(("soft/", "bench/", "cuda/"))]
