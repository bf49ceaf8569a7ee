"""pip gives `import ltlfc` and the command, with the sources gone."""

import shutil
import sys

import pytest

# These builds are about where files end up, so they skip the optimiser.
QUICKLY = {"CFLAGS": "-O0", "MAKEFLAGS": ""}
USE = """
import ltlfc, numpy
spec = ltlfc.compile("G(a -> F b)", exclusive=True)
print(round(float(numpy.exp(spec.layer()(numpy.full((1, 2, 2), 0.5))[0, 1])), 3))
print(spec.monitor().run("ab").name, ltlfc.__version__)
"""


@pytest.fixture
def venv(program, tmp_path):
    program(sys.executable)("-m", "venv", tmp_path / "venv")
    return tmp_path / "venv"


def assert_works(program, venv, ltlfc):
    options = {"cwd": venv, "env": {"LTLFC_CACHE": venv / "cache"}}
    version = ltlfc("--version").stdout
    printed = program(venv / "bin/python")("-c", USE, **options).stdout.split()
    assert printed == ["0.5", "SATISFIED_SO_FAR", version.split()[-1]]
    command = program(venv / "bin/ltlfc")
    assert command("--version").stdout == version
    command("check", "-f", "G a", "--trace", "a;-", status=1)
    [package] = venv.glob("lib/*/site-packages/ltlfc")
    assert (package / "py.typed").exists()
    linked = program("ldd")(*(package / "_native").iterdir()).stdout
    assert not [
        name for name in ("stb", "blas", "csv", "jansson", "expat") if f"lib{name}" in linked
    ]


def test_a_wheel_from_the_sdist_builds_without_the_trainers_libraries(
    program, ltlfc, root, venv, tmp_path
):
    python = program(venv / "bin/python")
    python("-m", "pip", "install", "build", "numpy")
    (tmp_path / "stb_image.h").write_text("#error not installed\n")
    hidden = {"CC": f"cc -I{tmp_path}"}
    python(
        "-m", "build", "--outdir", tmp_path / "dist", root, env={**QUICKLY, **hidden}, timeout=900
    )
    [wheel] = tmp_path.glob("dist/ltlfc-*-py3-none-linux_*.whl")
    python("-m", "pip", "install", wheel)
    assert_works(program, venv, ltlfc)


def test_a_git_url_also_builds_trainers(program, ltlfc, root, venv, tmp_path):
    clone = tmp_path / "clone"
    program("git")("clone", "--quiet", root, clone)
    pip = program(venv / "bin/python", "-m", "pip")
    pip("install", "numpy", f"git+file://{clone}", env=QUICKLY, timeout=900)
    shutil.rmtree(clone)
    assert_works(program, venv, ltlfc)
    program(venv / "bin/ltlfc")("build", "-f", "G(a -> F b)", "--exclusive", "-o", venv / "trainer")
    few = ("--sequences", 20, "--test-sequences", 10, "--epochs", 1, "--recipe", "plain")
    assert program(venv / "trainer").json("train", *few)["test_sequences"] == 10
