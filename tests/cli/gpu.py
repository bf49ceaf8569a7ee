"""Where the CUDA tests run their kernels. $TEST_GPU chooses:

unset      a few cases, in the emulator of tests/cuda/emulator
emulated   all of them there; and nvcc and NVRTC compile every form, if they are installed
real       all of them on a GPU, and again under compute-sanitizer
"""

import functools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
EMULATOR = ROOT / "tests/cuda/emulator"
MODE = os.environ.get("TEST_GPU", "")
REAL = MODE == "real"
NVCC = shutil.which("nvcc")
TOOLKIT = Path(NVCC).resolve().parents[1] if NVCC else None
ARCHITECTURES, OLDEST_AND_NEWEST = (75, 80, 86, 89, 90), (75, 90)

thorough = pytest.mark.skipif(not MODE, reason="left to make test-emulated")
emulated = pytest.mark.skipif(REAL, reason="needs the emulator")
needs_toolkit = pytest.mark.skipif(not NVCC, reason="nvcc is not installed")
sanitizer = pytest.mark.skipif(
    not (REAL and shutil.which("compute-sanitizer")), reason="needs compute-sanitizer and a GPU"
)
SANITIZERS = [
    ("compute-sanitizer", "--error-exitcode", "9", "--tool", tool)
    for tool in ("memcheck", "racecheck", "synccheck")
]

_SCRATCH = tempfile.TemporaryDirectory()


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr + result.stdout
    return result


@functools.cache
def libraries():
    """A folder with the emulator's libcuda.so.1 and libnvrtc.so.13. They go without sanitizers,
    which cannot follow fibres."""
    folder = Path(_SCRATCH.name)
    common = ["cc", "-std=c11", "-D_GNU_SOURCE", "-O2", "-shared", "-fPIC", f"-I{ROOT}/runtime"]
    driver = [EMULATOR / f"{name}.c" for name in ("driver", "memory", "settings", "threads")]
    run(*common, *driver, "-Wl,-soname,libcuda.so.1", "-ldl", "-o", folder / "libcuda.so.1")
    run(*common, EMULATOR / "nvrtc.c", "-o", folder / "libnvrtc.so.13")
    return folder


def environment(**settings):
    """For a program that loads the driver. Settings are the emulator's, less EMULATED_."""
    cache = {"LTLFC_CACHE": f"{_SCRATCH.name}/cache"}
    if REAL:
        return cache
    settings = {"programs": libraries(), "compiler": EMULATOR / "compile.sh", **settings}
    own = {f"EMULATED_{name.upper()}": str(value) for name, value in settings.items()}
    return {**cache, **own, "LD_LIBRARY_PATH": str(libraries())}


def link(output, cuda_source, *others):
    """A program from CUDA source, and objects that call CUDA's runtime."""
    if REAL:
        run(NVCC, "-std=c++17", "-arch=native", "-lineinfo", cuda_source, *others, "-o", output)
    else:
        driver = libraries() / "libcuda.so.1"
        run(EMULATOR / "compile.sh", cuda_source, "-x", "none", *others, driver, "-o", output)


def runtime_headers():
    return TOOLKIT / "include" if REAL else EMULATOR


def compile_with_nvcc(source, architectures):
    """Fails on any warning. Returns what the assembler says of each kernel's resources."""
    targets = [f"-gencode=arch=compute_{architectures[0]},code=sm_{it}" for it in architectures]
    flags = ["-std=c++17", "-Werror", "all-warnings", "-Xptxas", "-v"]
    return run(NVCC, *flags, *targets, "-c", source, "-o", f"{source}.o").stderr
