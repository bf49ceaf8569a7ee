"""Builds the emulator of tests/cuda/emulator, and says how programs find it."""

import functools
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ROOT / "tests/cuda/emulator"
COMPILER = SOURCES / "compile.sh"

_SCRATCH = tempfile.TemporaryDirectory()
CACHE = Path(_SCRATCH.name, "cache")


@functools.cache
def libraries() -> Path:
    """A folder with libcuda.so.1 and libnvrtc.so.13. They go without sanitizers, which cannot
    follow fibres."""
    folder = Path(_SCRATCH.name)
    parts = {
        "libcuda.so.1": ("driver", "memory", "settings", "threads"),
        "libnvrtc.so.13": ("nvrtc",),
    }
    flags = ["-std=c11", "-D_GNU_SOURCE", "-O2", "-shared", "-fPIC", f"-I{ROOT}/runtime"]
    for library, names in parts.items():
        sources = [f"{SOURCES}/{name}.c" for name in names]
        output = [f"-Wl,-soname,{library}", "-ldl", "-o", f"{folder}/{library}"]
        subprocess.run(["cc", *flags, *sources, *output], check=True)
    return folder


def environment(**settings: object) -> dict[str, str]:
    """Settings are those of emulator.h, less EMULATED_."""
    settings = {"programs": libraries(), "compiler": COMPILER, **settings}
    own = {f"EMULATED_{name.upper()}": str(value) for name, value in settings.items()}
    return {**own, "LD_LIBRARY_PATH": str(libraries()), "LIBRARY_PATH": str(libraries())}


def read_trace(path: Path, event: str) -> list[list[str]]:
    """The rest of each line of an EMULATED_TRACE that starts with this word."""
    lines = (line.split() for line in path.read_text().splitlines())
    return [words[1:] for words in lines if words[0] == event]
