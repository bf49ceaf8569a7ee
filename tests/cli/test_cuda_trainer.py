"""The training step's kernels and host code, against the CPU's."""

import functools
import os
import shutil
from typing import NamedTuple

import gpu
import pytest

RESPONSE = ("-f", "G(a -> F b)", "--exclusive")
BRIEFLY = ("--sequences", 12, "--test-sequences", 6, "--batch", 6, "--lengths", "1..2")
TRAINER = (*RESPONSE, "--cuda", "--net", "conv 5x5x2 stride 4, relu")
SPECS = {
    "response": RESPONSE,
    "fuzzy": (*RESPONSE, "--semantics", "product"),
    "mixed": (
        "-f",
        """oneof x { p, q, r }
           oneof y { p, r } like x
           given bool door
           bool alarm, idle
           rule r: G(x = p & door -> F(y = r | alarm)) & (idle U x = q)""",
        "--style",
        "table",
    ),
}


class Case(NamedTuple):
    spec: str
    net: str
    inputs: tuple  # type, channels, height and width
    batch: int = 3
    stay: float = 0
    shared: int = 64 << 10


EVERY_KIND = (
    "conv 3x3x4 pad 1, relu, pool 3 stride 2, tanh, conv 3x3x5 stride 2 pad 1, elu, dropout 0.2, "
    "dense 7, sigmoid"
)
CASES = {
    "every kind of layer and term": Case("mixed", EVERY_KIND, ("bytes", 3, 9, 11), stay=0.8),
    "no room in shared memory": Case(
        "mixed", EVERY_KIND, ("floats", 1, 56, 58), 2, shared=48 << 10
    ),
    "small": Case("response", "small", ("bytes", 1, 28, 28)),
    "paper, on images that it pads": Case("fuzzy", "paper", ("bytes", 1, 12, 15)),
    "lenet": Case("response", "lenet", ("bytes", 1, 16, 16), batch=2, shared=227 << 10),
    "signals": Case("mixed", "signal", ("floats", 3, 1, 64), stay=0.9),
    "more rows than blocks": Case("response", "dense 3, relu", ("floats", 5, 1, 1), batch=130),
    "global maxima": Case("response", "conv 3x3x3, relu, global max", ("bytes", 1, 10, 10)),
}
QUICK = "every kind of layer and term"


@pytest.fixture(scope="module")
def comparer(ltlfc, cc, program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("steppers")
    includes = [f"-I{gpu.ROOT}/runtime{it}" for it in ("", "/include")]
    cc(*includes, "-c", gpu.ROOT / "tests/cuda/compare_stepper.c", "-o", folder / "main.o")

    @functools.cache
    def build(spec):
        env = {"LDFLAGS": f"'{folder}/main.o'", "CFLAGS": os.environ.get("CFLAGS", "") + " -O0"}
        ltlfc("build", *SPECS[spec], "--cuda", "-o", folder / spec, env=env)
        return folder / spec

    def compare(name, before=(), status=0, **settings):
        case = CASES[name]
        env = gpu.environment(shared=case.shared, **settings)
        command = program(*before, build(case.spec))
        return command(case.net, *case.inputs, case.batch, case.stay, env=env, status=status)

    return compare


@pytest.mark.parametrize(
    "name", [pytest.param(it, marks=() if it == QUICK else gpu.thorough) for it in CASES]
)
def test_steps_are_the_cpus_in_any_order_of_threads(comparer, name):
    assert comparer(name, order=1).stdout == comparer(name, order=2).stdout != ""


@gpu.emulated
def test_data_that_does_not_fit_is_streamed(comparer, tmp_path):
    def uploads(**settings):
        trace = tmp_path / str(len(settings))
        digest = comparer(QUICK, trace=trace, **settings).stdout
        taken = sum(int(size) for (size,) in gpu.read_trace(trace, "allocate"))
        return digest, taken, max(int(size) for (size,) in gpu.read_trace(trace, "upload"))

    digest, taken, largest = uploads()
    streamed_digest, _, streamed_largest = uploads(memory=taken - largest)
    assert streamed_digest == digest
    assert streamed_largest < largest / 4


@gpu.emulated
def test_running_out_of_memory_is_explained(comparer):
    message = comparer(QUICK, memory=100_000, status=4).stderr
    assert "no memory on the GPU for a batch's activations" in message and "--batch" in message


@gpu.sanitizer
@pytest.mark.parametrize("tool", gpu.SANITIZERS, ids=lambda tool: tool[-1])
@pytest.mark.parametrize("name", [QUICK, "small", "signals"])
def test_compute_sanitizer_finds_nothing(comparer, name, tool):
    comparer(name, before=tool)


def train(trainer, device, *options, env=None, **expected):
    arguments = ("train", *BRIEFLY, "--device", device, *options)
    return trainer.json(*arguments, env={**gpu.environment(), **(env or {})}, **expected)


def test_a_run_is_the_cpus_and_its_model_goes_on_there(built, tmp_path):
    trainer = built(*TRAINER)
    on_cpu = train(trainer, "cpu", "--epochs", 2)
    on_gpu = train(trainer, "cuda", "--epochs", 2, "--out", tmp_path)
    assert on_gpu["loss"] == pytest.approx(on_cpu["loss"], rel=1e-2)
    assert on_gpu["image_accuracy"] == on_cpu["image_accuracy"]
    for epochs, device in ((3, "cpu"), (4, "cuda")):
        train(trainer, device, "--epochs", epochs, "--out", tmp_path, "--resume")
        assert len((tmp_path / "metrics.csv").read_text().splitlines()) == 1 + epochs


@gpu.emulated
def test_restarts_share_their_launches(built, tmp_path):
    env = gpu.environment(trace=tmp_path / "trace")
    train(built(*TRAINER), "cuda", "--epochs", 1, "--restarts", 3, "--recipe", "plain", env=env)
    launches = [(words[0], words[2]) for words in gpu.read_trace(tmp_path / "trace", "launch")]
    assert launches == [(it, "3") for it in ("classify", "score", "learn", "descend")] * 2


@gpu.emulated
@pytest.mark.parametrize(
    ("env", "message"),
    [
        ({"EMULATED_DEVICES": "0"}, "no GPU is usable: cuInit: no CUDA-capable device"),
        ({"LTLFC_NVRTC": "/nonexistent", "LTLFC_CACHE": "/dev/null"}, "NVRTC, which compiles"),
        ({"CXX": "false", "LTLFC_CACHE": "/dev/null"}, "could not compile the kernels for sm_75"),
    ],
)
def test_what_is_missing_is_named(built, env, message):
    arguments = ("train", *BRIEFLY, "--device", "cuda")
    assert message in built(*TRAINER)(*arguments, env={**gpu.environment(), **env}, status=4).stderr


@gpu.emulated
def test_cached_kernels_need_no_compiler(built):
    train(built(*TRAINER), "cuda", "--epochs", 1)
    train(built(*TRAINER), "cuda", "--epochs", 1, env={"LTLFC_NVRTC": "/nonexistent"})


@pytest.mark.skipif(shutil.which("nvidia-smi"), reason="this machine has a driver")
def test_without_a_driver_only_the_cpu_trains(built):
    trainer = built(*TRAINER)
    assert "driver is missing" in trainer("train", *BRIEFLY, "--device", "cuda", status=4).stderr
    trainer("train", *BRIEFLY, "--epochs", 1)


@pytest.mark.parametrize("option", [("--head", "lstm"), ("--engine", "interpreted")])
def test_what_the_gpu_cannot_do_is_refused(built, option):
    result = built(*TRAINER)("train", *BRIEFLY, "--device", "cuda", *option, status=2)
    assert f"{' '.join(option)} runs only with --device cpu" in result.stderr


def test_only_a_trainer_for_the_gpu_carries_its_runtime(ltlfc, tmp_path):
    for folder, options in (("with", ["--cuda"]), ("without", [])):
        ltlfc("emit", *RESPONSE, "--target", "trainer", *options, "-o", tmp_path / folder)
    assert (tmp_path / "with/runtime/cuda/stepper.c").exists()
    assert not (tmp_path / "without/runtime/cuda").exists()


@gpu.thorough
@pytest.mark.skipif("-fsanitize" in os.environ.get("CFLAGS", ""), reason="needs no sanitizers")
def test_a_static_trainer_still_finds_the_driver(built, program):
    trainer = built(*TRAINER, "--static")
    needed = program("readelf")("--dynamic", trainer.path).stdout
    assert "libc.so" in needed and "jansson" not in needed
    train(trainer, "cuda", "--epochs", 1)


@gpu.thorough
@gpu.emulated
@gpu.needs_toolkit
@pytest.mark.parametrize("name", [QUICK, "no room in shared memory"])
def test_nvcc_compiles_the_step(comparer, tmp_path, name):
    comparer(name, programs=tmp_path, cache=tmp_path)
    (source,) = tmp_path.glob("program-*/kernels.cu")
    architectures = gpu.OLDEST_AND_NEWEST if name == QUICK else (90,)
    assert "'sm_90'" in gpu.compile_with_nvcc(source, architectures)


@gpu.thorough
@gpu.emulated
@gpu.needs_toolkit
def test_the_real_nvrtc_compiles_the_step(built, tmp_path):
    env = {**gpu.environment(cache=tmp_path), "LTLFC_NVRTC": str(gpu.real_nvrtc())}
    result = built(*TRAINER)("train", *BRIEFLY, "--device", "cuda", env=env, status=4)
    assert "cuModuleLoadData" in result.stderr  # the emulator cannot run a real image
    assert b".text.classify" in next(tmp_path.glob("cuda/trainer-*")).read_bytes()
