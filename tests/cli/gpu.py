"""Where the CUDA tests run their kernels. $TEST_GPU chooses:

unset      a few cases, in the emulator of tests/cuda/emulator
emulated   all of them there; and nvcc and NVRTC compile every form, if they are installed
real       all of them on a GPU, and again under compute-sanitizer
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/cuda"))
import emulation  # noqa: E402

read_trace = emulation.read_trace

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


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr + result.stdout
    return result


def real_nvrtc():
    return min(TOOLKIT.glob("lib*/libnvrtc.so.*"))


def environment(cache=emulation.CACHE, **settings):
    """For a program that loads the driver."""
    return {"LTLFC_CACHE": str(cache), **({} if REAL else emulation.environment(**settings))}


def link(output, cuda_source, *objects):
    """A program from CUDA source, and objects that call CUDA's runtime."""
    if REAL:
        run(NVCC, "-std=c++17", "-arch=native", "-lineinfo", cuda_source, *objects, "-o", output)
    else:
        env = {**os.environ, **environment()}
        run(emulation.COMPILER, cuda_source, "-x", "none", *objects, "-o", output, env=env)


def runtime_headers():
    return TOOLKIT / "include" if REAL else emulation.SOURCES


def compile_with_nvcc(source, architectures):
    """Fails on any warning. Returns what the assembler says of each kernel's resources."""
    targets = [f"-gencode=arch=compute_{architectures[0]},code=sm_{it}" for it in architectures]
    flags = ["-std=c++17", "-Werror", "all-warnings", "-Xptxas", "-v"]
    return run(NVCC, *flags, *targets, "-c", source, "-o", f"{source}.o").stderr
