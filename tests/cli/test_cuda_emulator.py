"""The emulator exposes mistakes, and our idea of NVIDIA's libraries is NVIDIA's."""

import ctypes
import importlib
import signal
import sys

import gpu
import pytest

#: In the order of faults.cu: the exit status, and what is printed.
FAULTS = {
    "none": (0, None),
    "no barrier": (0, "is wrong"),
    "unwritten shared memory": (0, "4 is wrong"),
    "past shared memory": (-signal.SIGSEGV, None),
    "past global memory": (-signal.SIGSEGV, None),
    "divergent barrier": (-signal.SIGABRT, "do not meet"),
    "divergent shuffle": (-signal.SIGABRT, "do not meet"),
    "host pointer": (-signal.SIGABRT, "points to the host"),
    "host reads the device": (-signal.SIGSEGV, None),
    "too many threads": (1, None),
    "too much shared memory": (1, None),
}


@pytest.fixture(scope="module")
def faults(program, tmp_path_factory):
    path = tmp_path_factory.mktemp("faults") / "faults"
    gpu.link(path, gpu.ROOT / "tests/cuda/faults.cu")
    return program(path)


@gpu.emulated
@pytest.mark.parametrize("fault", FAULTS)
def test_mistakes_are_exposed(faults, fault):
    status, message = FAULTS[fault]
    result = faults(list(FAULTS).index(fault), env=gpu.environment(), status=status)
    printed = result.stdout + result.stderr
    assert message in printed if message else printed == ""


@gpu.emulated
def test_a_race_goes_differently_with_each_seed(faults):
    assert len({faults(1, env=gpu.environment(order=seed)).stdout for seed in range(4)}) > 1


HEADERS = ("-include", "cuda.h", "-include", "nvrtc.h")


@gpu.needs_toolkit
def test_the_trainers_declarations_are_nvidias():
    folders = f"-I{gpu.TOOLKIT}/include", f"-I{gpu.ROOT}/runtime"
    gpu.run("cc", "-fsyntax-only", *HEADERS, *folders, gpu.ROOT / "tests/cuda/signatures.c")


SIZES_HOLD = """
template <class R, class... A> constexpr unsigned long sizes(R (*)(A...)) {
    unsigned long digits = sizeof(R);
    return ((digits = 10 * digits + sizeof(A)), ...);
}
"""


@gpu.needs_toolkit
def test_the_python_launchers_declarations_are_nvidias(ltlfc, tmp_path, monkeypatch):
    ltlfc("emit", "-f", "F a", "--target", "python", "-o", tmp_path / "package")
    (tmp_path / "package/__init__.py").unlink()  # which would load the compiled library
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path)])
    cuda, nvrtc = (importlib.import_module(f"package.{it}") for it in ("_cuda", "_nvrtc"))
    claims = [
        f"sizes((decltype(&{name}))0) == 4{''.join(str(ctypes.sizeof(it)) for it in arguments)}"
        for name, arguments in {**cuda.SIGNATURES, **nvrtc.SIGNATURES}.items()
    ]
    claims += [
        f"CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY{it} == {getattr(cuda, it)}"
        for it in ("_MAJOR", "_MINOR")
    ]
    source = SIZES_HOLD + "".join(f"static_assert({claim});\n" for claim in claims)
    flags = "-std=c++17", "-fsyntax-only", f"-I{gpu.TOOLKIT}/include", *HEADERS
    gpu.run("g++", *flags, "-x", "c++", "-", input=source)

    for stub in gpu.TOOLKIT.glob("lib*/stubs/libcuda.so"):
        assert all(hasattr(ctypes.CDLL(str(stub)), name) for name in cuda.SIGNATURES)
