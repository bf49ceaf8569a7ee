"""Building and installing where tools and libraries are not as on Debian."""

import os
import re

import pytest


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def test_a_compiler_that_cannot_see_the_libraries_is_named(ltlfc, tmp_path):
    own_root = script(
        tmp_path / "conda-cc",
        'case "$*" in *-dumpmachine*) exec cc -dumpmachine ;; *-ljansson*) exit 1 ;; esac',
    )
    build = ("build", "-f", "F a", "-o", tmp_path / "trainer")
    message = ltlfc(*build, env={"CC": str(own_root)}, status=4).stderr
    assert "conda-cc cannot see the system's libraries" in message and "CC=cc" in message
    assert "libraries" not in ltlfc(*build, env={"CC": "false"}, status=4).stderr


def test_an_old_bison_is_named_before_anything_is_built(make, tmp_path):
    script(tmp_path / "bison", "echo 'bison (GNU Bison) 3.0.4'")
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    result = make(f"BUILD={tmp_path}/build", env=env, status=2)
    assert "bison 3.6 or later" in result.stderr and "CC " not in result.stdout


def test_a_package_with_no_pc_file_does_not_hide_the_others(make, tmp_path):
    partial = script(tmp_path / "pkg-config", '[ "$2" != zlib ] && exec pkg-config "$@"')
    show = "--eval=show: ; @echo $(COMPILER_LIBS)"
    words = make(show, "show", f"PKG_CONFIG={partial}").stdout.split()
    assert {"-ljansson", "-lz", "-lexpat"} <= set(words)


def test_either_resizer_of_stb_will_do(program, root, tmp_path):
    compiler = script(tmp_path / "cc", f'exec cc -nostdinc -I{tmp_path} "$@"')
    env = {"CC": str(compiler), "PKG_CONFIG": "false"}
    need = program(root / "scripts/need-packages.sh", "--check", "images")
    (tmp_path / "stb_image.h").touch()
    assert "the header stb_image_resize.h" in need(env=env, status=1).stderr
    (tmp_path / "stb_image_resize2.h").touch()
    need(env=env)


def test_stb_needs_no_library(ltlfc, make, program, cc, root, tmp_path):
    headers_only = script(
        tmp_path / "pkg-config", '[ "$*" = "--libs stb" ] || exec pkg-config "$@"'
    )
    images = tmp_path / "build/runtime/data/image_file.o"
    make(images, f"BUILD={tmp_path}/build", f"PKG_CONFIG={headers_only}", "CFLAGS=-O0")
    runtime = ltlfc.path.with_name("libltlfc_runtime.a")
    source, reader = root / "tests/cli/images/print_image.c", tmp_path / "print_image"
    cc(f"-I{root}/runtime", source, images, runtime, "-lm", "-o", reader)
    (tmp_path / "frame").write_bytes(b"P5 2 1 255\n" + bytes([10, 30]))
    assert program(reader)(tmp_path / "frame", 1, 1, 1).stdout == "20\n"


@pytest.fixture(scope="module")
def prefix(ltlfc, make, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    make("install", f"prefix={folder}", f"LTLFC={ltlfc.path}", "--old-file", ltlfc.path)
    return folder


@pytest.fixture
def configure(program, prefix, tmp_path):
    def run(text, status=0):
        (tmp_path / "CMakeLists.txt").write_text(f"cmake_minimum_required(VERSION 3.19)\n{text}")
        places = ("-S", tmp_path, "-B", tmp_path / "b", f"-DCMAKE_PREFIX_PATH={prefix}")
        program("cmake")(*places, status=status)

    return run


def test_cmake_takes_a_range_of_versions(ltlfc, configure):
    version = re.search(r"[\d.]+", ltlfc("--version").stdout)[0]
    for wanted, status in (f"0...{version}", 0), (f"0...<{version}", 1), ("0...0.0.1", 1):
        configure(f"project(user NONE)\nfind_package(Ltlfc {wanted} REQUIRED)", status)


def test_cmake_exports_a_monitor(program, configure, tmp_path):
    (tmp_path / "door.ltlf").write_text("G(open -> F closed)")
    configure("""
        project(user C)
        find_package(Ltlfc REQUIRED)
        ltlfc_add_monitor(door SPEC door.ltlf)
        ltlfc_add_monitor(gate SPEC door.ltlf HEADER_ONLY)
        install(TARGETS door gate EXPORT monitors)
        install(EXPORT monitors DESTINATION share)""")
    program("cmake")("--build", tmp_path / "b")
    program("cmake")("--install", tmp_path / "b", "--prefix", tmp_path / "out")
    assert {path.name for path in (tmp_path / "out/include").iterdir()} == {"door.h", "gate.h"}
    assert "${_IMPORT_PREFIX}/include" in (tmp_path / "out/share/monitors.cmake").read_text()
