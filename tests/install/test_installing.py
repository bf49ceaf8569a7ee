"""Each way to install gives an ltlfc whose trainers work once the sources are gone."""

import os
import shutil
import tarfile

import pytest

RESPONSE = ("-f", "G(a -> F b)", "--exclusive")
# These builds are about where files end up, so they skip the optimiser.
QUICKLY = ("CFLAGS=-O0", f"-j{os.cpu_count()}")


@pytest.fixture(scope="module")
def make_in(program):
    return program("env", "-u", "MAKEFLAGS", "make", *QUICKLY, "-C")


@pytest.fixture(scope="module")
def from_tarball(make, make_in, tmp_path_factory):
    """A folder with a staged installation and a Debian package, both made from `make dist`."""
    folder = tmp_path_factory.mktemp("tarball")
    make("dist", f"BUILD={folder}")
    [tarball] = folder.glob("ltlfc-*.tar.gz")
    with tarfile.open(tarball) as archive:
        archive.extractall(folder)
    sources = folder / tarball.name.removesuffix(".tar.gz")
    make_in(sources, "install", "deb", f"DESTDIR={folder}/staged here", "PREFIX=/opt/ltlfc")
    [package] = sources.glob("build/ltlfc_*.deb")
    shutil.move(package, folder / "ltlfc.deb")
    shutil.rmtree(sources)
    return folder


def assert_learns(trainer):
    options = ("--sequences", 300, "--test-sequences", 50, "--epochs", 4, "--batch", 8)
    assert trainer.json("train", *options, "--recipe", "plain")["image_accuracy"] > 0.9


def assert_trains(program, prefix, folder):
    program(prefix / "bin/ltlfc")("build", *RESPONSE, "-o", "t", cwd=folder)
    assert_learns(program(folder / "t"))


def test_an_emitted_trainer_builds_with_make(program, make_in, from_tarball, tmp_path):
    ltlfc = program(from_tarball / "staged here/opt/ltlfc/bin/ltlfc")
    ltlfc("emit", *RESPONSE, "--target", "trainer", "--name", "response", "-o", tmp_path)
    make_in(tmp_path)
    assert_learns(program(tmp_path / "response"))


def test_from_the_tarball(program, from_tarball, tmp_path):
    assert_trains(program, from_tarball / "staged here/opt/ltlfc", tmp_path)


def test_from_the_package(program, from_tarball, tmp_path):
    program("dpkg-deb")("--extract", from_tarball / "ltlfc.deb", tmp_path)
    assert (tmp_path / "usr/share/man/man1/ltlfc.1.gz").exists()
    assert (tmp_path / "usr/share/doc/ltlfc/examples/pixels-to-verdict/watch.c").exists()
    assert_trains(program, tmp_path / "usr", tmp_path)


def test_from_a_git_url(program, make, make_in, root, tmp_path):
    if not (root / ".git").exists():
        pytest.skip("these sources are not a git checkout")
    prefix, clone = tmp_path / "prefix", tmp_path / "clone"
    program("git")("clone", "--quiet", f"file://{root}", clone)
    make_in(clone, "install", f"PREFIX={prefix}")
    shutil.rmtree(clone)
    assert_trains(program, prefix, tmp_path)

    env = {"PKG_CONFIG_PATH": f"{prefix}/share/pkgconfig"}
    found = program("pkg-config")("--variable=ltlfc", "ltlfc", env=env).stdout
    assert found == f"{prefix}/bin/ltlfc\n"

    (tmp_path / "door.ltlf").write_text("G(open -> F closed)")
    (tmp_path / "main.c").write_text(
        '#include "door.h"\nint main(void) { door_monitor m; door_event e = {0}; door_init(&m);\n'
        "return door_step(&m, e) != DOOR_SATISFIED_SO_FAR; }\n"
    )
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(user C)\nfind_package(Ltlfc 0.1 REQUIRED)\n"
        "ltlfc_add_monitor(door SPEC door.ltlf)\n"
        "add_executable(user main.c)\ntarget_link_libraries(user door)\n"
    )
    program("cmake")("-S", tmp_path, "-B", tmp_path / "b", f"-DCMAKE_PREFIX_PATH={prefix}")
    program("cmake")("--build", tmp_path / "b")
    program(tmp_path / "b/user")()

    make("uninstall", f"PREFIX={prefix}")
    assert [path for path in prefix.rglob("*") if path.is_file()] == []


@pytest.mark.parametrize("spec", ["response/response.ltlf", "smokers/smokers.ltn"])
def test_an_emitted_folder_has_all_that_it_needs(program, ltlfc, make_in, root, tmp_path, spec):
    ltlfc("emit", root / "examples" / spec, "--target", "trainer", "--name", "it", "-o", tmp_path)
    make_in(tmp_path)
    assert "train" in program(tmp_path / "it")("--help").stdout
