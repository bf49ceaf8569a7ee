"""Monitors of the Timescales patterns (Ulus, 2019): their size, and their time beside monitors
written by hand and beside Reelay's C++ core. The traces are synthetic and satisfy the patterns."""

import argparse
import ctypes
import platform
import random
import re
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

Result = tuple[float, list[int]]

HERE = Path(__file__).parent
BOUNDS = [(3, 10), (30, 100), (300, 1000)]
STEPS, ROUNDS, NOISE = 1 << 18, 40, 300
ANSWERED = "((s -> O[A..B] p) & !(!s S[B..] p))"
BEHIND, AHEAD = "(r & !q & O q)", "(q & !r & F r)"
# Under G: the past form, and the future form.
PATTERNS = {
    "absent_after": ("O[0..B] q -> (!p S q)", "q -> G[0..B] !p"),
    "absent_before": ("r -> H[0..B] !p", "F[0..B] r -> !p U r"),
    "absent_between": (f"{BEHIND} -> (!p S[A..B] q)", f"{AHEAD} -> !p U[A..B] r"),
    "always_after": ("O[0..B] q -> (p S q)", "q -> G[0..B] p"),
    "always_before": ("r -> H[0..B] p", "F[0..B] r -> p U r"),
    "always_between": (f"{BEHIND} -> (p S[A..B] q)", f"{AHEAD} -> p U[A..B] r"),
    "recur": ("O[0..B] p", "F[0..B] p"),
    "recur_between": (f"{BEHIND} -> ((O[0..B] (p | q)) S q)", f"{AHEAD} -> F[0..B] (p | r) U r"),
    "respond": (ANSWERED, "p -> F[A..B] s"),
    "respond_between": (f"{BEHIND} -> ({ANSWERED} S q)", f"{AHEAD} -> (p -> F[A..B] s) U r"),
}
FORMULAS = {
    f"{tense}{name}": forms[i]
    for i, tense in enumerate(["", "future_"])
    for name, forms in PATTERNS.items()
}
DRIVER = """#include "NAME.h"
uint64_t NAME(const NAME_event *events, size_t length, uint64_t *failures) {
    NAME_monitor m;
    uint64_t sum = 0;
    NAME_init(&m);
    for (size_t i = 0; i < length; i++)
        sum += NAME_step(&m, events[i]);
    failures[0] = NAME_failures(&m, 0);
    failures[1] = NAME_last_failure(&m, 0).step;
    return sum;
}
"""
# On Skylake, where a jump happens to lie can double the time of so small a loop.
STEADY_JUMPS = ["-Wa,-mbranches-within-32B-boundaries"] if platform.machine() == "x86_64" else []
IN_REELAY = {"O": "once", "H": "historically", "S": "since", "!": "not ", "&": "and", "|": "or"}


def run(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def episode(name: str, a: int, b: int, draw: random.Random) -> list[str]:
    """What holds at each of some steps."""
    calm = "p" if name.startswith("always") else ""
    if name.endswith(("after", "before")):
        free = draw.choices(["", "p"], k=b)
        if name.endswith("after"):
            return [calm + "q", *[calm] * b, *free]
        return [*free, *[calm] * b, calm + "r"]
    if name == "recur":
        return ["p", *[""] * draw.randint(0, b - 1)]
    if name == "respond":
        return ["p", *[""] * draw.randint(a - 1, b - 1), "s"]
    if name.startswith("re"):
        inner = name.removesuffix("_between")
        rounds = [episode(inner, a, b, draw) for _ in range(draw.randint(1, 5))]
        return ["q", *(step for steps in rounds for step in steps), "r"]
    return [calm + "q", *[calm] * draw.randint(a - 1, b - 1), calm + "r", draw.choice(["", "p"])]


def traces(name: str, a: int, b: int) -> tuple[bytes, bytes]:
    """The one that is timed, and a spoiled one on which the monitors must agree too."""
    draw = random.Random(b)
    steps: list[str] = []
    while len(steps) < STEPS:
        steps += episode(name.removeprefix("future_"), a, b, draw)
    events = {step: bytes(atom in step for atom in "pqrs") for step in set(steps)}
    clean = b"".join(events[step] for step in steps[:STEPS])
    spoiled = bytearray(clean)
    for at in draw.sample(range(len(clean)), NOISE):
        spoiled[at] ^= 1
    return clean, bytes(spoiled)


def bounded(formula: str, a: int, b: int) -> str:
    return formula.replace("A", str(a)).replace("B", str(b))


def for_reelay(formula: str) -> bytes:
    atoms = re.sub("[pqrs]", r"{\g<0>}", formula.replace("..", ":"))
    wrapped = re.sub(r"!(\{.\})|O (\{q\})", r"(\g<0>)", atoms)
    return "".join(IN_REELAY.get(c, c) for c in wrapped).encode()


def build(ltlfc: Path, reelay: Path, folder: Path) -> None:
    shared = ["-O2", *STEADY_JUMPS, "-shared", "-fPIC", "-o"]
    if not (folder / "reelay.so").exists():
        source = HERE / "timescales_reelay.cpp"
        includes = [f"-I{HERE / 'without_cudd'}", f"-I{reelay}"]
        run("c++", "-std=c++17", "-DNDEBUG", *includes, *shared, folder / "reelay.so", source)
    print("| pattern | Cortex-M4 code | state | emit, s |\n|---|---|---|---|")
    for name, formula in FORMULAS.items():
        costs = []
        for a, b in BOUNDS:
            emit = [ltlfc, "emit", "-f", f"bool p, q, r, s G({bounded(formula, a, b)})"]
            emit += ["--target", "monitor", "--name", name, "-o"]
            run(*emit, folder / str(b), "--header-only")
            start = time.perf_counter()
            run(*emit, folder)
            seconds = time.perf_counter() - start
            (folder / "one.c").write_text(f'#include "{name}.c"\n{name}_monitor one;\n')
            cross = ["arm-none-eabi-gcc", "-mthumb", "-mcpu=cortex-m4", "-Os", "-c"]
            run(*cross, folder / "one.c", "-o", folder / "one.o")
            code, _, state = run("arm-none-eabi-size", folder / "one.o").split()[6:9]
            costs.append((int(code), int(state), round(seconds, 2)))
        print(
            f"| {name} |", " | ".join(str(max(column)) for column in zip(*costs, strict=True)), "|"
        )
    for a, b in BOUNDS:
        source = folder / str(b) / "all.c"
        source.write_text("".join(DRIVER.replace("NAME", name) for name in FORMULAS))
        run("cc", *shared, folder / f"ours{b}.so", source)
        by_hand = [HERE / "timescales_by_hand.c", f"-DFROM={a}", f"-DTO={b}"]
        run("cc", *shared, folder / f"hand{b}.so", *by_hand)


def call_monitor(library: ctypes.CDLL, name: str, events: bytes) -> Result:
    """Seconds; and the failures, the last of them, and the sum of the verdicts."""
    function, failures = getattr(library, name), (ctypes.c_uint64 * 2)()
    function.restype = ctypes.c_uint64
    start = time.perf_counter()
    verdicts = function(events, ctypes.c_size_t(STEPS), failures)
    return time.perf_counter() - start, [*failures, verdicts]


def call_reelay(library: ctypes.CDLL, formula: str, events: bytes) -> Result:
    library.create.restype = ctypes.c_void_p
    network = ctypes.c_void_p(library.create(for_reelay(formula)))
    start = time.perf_counter()
    failures = library.run(network, events, ctypes.c_size_t(STEPS))
    seconds = time.perf_counter() - start
    library.destroy(network)
    return seconds, [failures]


def entrants(folder: Path, name: str, a: int, b: int) -> dict[str, Callable[[], Result]]:
    """Each monitor that has this pattern, checked against ours and ready to be timed."""
    hand = ctypes.CDLL(str(folder / f"hand{b}.so"))
    rivals: dict[str, Callable[[bytes], Result]] = {
        "ours": partial(call_monitor, ctypes.CDLL(str(folder / f"ours{b}.so")), name)
    }
    if hasattr(hand, name):
        rivals["hand"] = partial(call_monitor, hand, name)
    if name in PATTERNS:
        reelay = ctypes.CDLL(str(folder / "reelay.so"))
        rivals["Reelay"] = partial(call_reelay, reelay, bounded(FORMULAS[name], a, b))
    clean, spoiled = traces(name, a, b)
    for events in (clean, spoiled):
        results = {rival: call(events)[1] for rival, call in rivals.items()}
        agree = all(result == results["ours"][: len(result)] for result in results.values())
        if not agree or (events is clean and results["ours"][0] > 0):
            raise SystemExit(f"{name} [{a}..{b}]: {results}")
    return {rival: partial(call, clean) for rival, call in rivals.items()}


def race(folder: Path) -> dict[str, list[dict[str, float]]]:
    """Nanoseconds an event, by pattern and bound: the best of laps spread over the whole run,
    since a host can be busy for seconds on end. A second lap finds the trace in the cache."""
    fields = {name: [entrants(folder, name, a, b) for a, b in BOUNDS] for name in FORMULAS}
    best = {name: [dict.fromkeys(field, float("inf")) for field in fields[name]] for name in fields}
    for name in ROUNDS * list(FORMULAS):
        for field, times in zip(fields[name], best[name], strict=True):
            for rival, call in field.items():
                times[rival] = min(times[rival], *(call()[0] / STEPS * 1e9 for _ in range(2)))
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for argument in ("ltlfc", "reelay_headers", "folder"):
        parser.add_argument(argument, type=Path)
    parser.add_argument("--only", choices=["build", "time"])
    options = parser.parse_args()
    folder = options.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    if options.only != "time":
        build(options.ltlfc, options.reelay_headers, folder)
    if options.only == "build":
        return
    print("\n| pattern | ns at 10, 100, 1000 | 1000 / 10 | ours / by hand | Reelay / ours |")
    print("|---|---|---|---|---|")
    for name, times in race(folder).items():
        cells = [
            ", ".join(f"{t['ours']:.1f}" for t in times),
            f"{times[-1]['ours'] / times[0]['ours']:.2f}",
            ", ".join(f"{t['ours'] / t['hand']:.2f}" for t in times if "hand" in t),
            ", ".join(f"{t['Reelay'] / t['ours']:.0f}" for t in times if "Reelay" in t),
        ]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
