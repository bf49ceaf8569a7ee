"""Times a layer's rescaled path against its plain one, in C, and runs its filter a billion steps.

Usage: layer_paths.py LTLFC [paths | filter]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

DRIVER = Path(__file__).with_suffix(".c")
LIGHT = "oneof x { r, g, y }\nrule r & G(r -> WX !y) & G(g -> WX !r) & G(y -> WX !g)"
SPECS = {
    "a light's cycle": LIGHT,
    "three responses and a ban": "oneof x { idle, a, b, c, d, e, f, ban }\n"
    "rule G(a -> F b) & G(c -> F d) & G(e -> F f) & G(ban -> WX idle) & G(b -> WX !d)"
    " & G(idle -> WX !ban)",
    "a delay, as tables": "oneof x { idle, a, b }\nrule G(a -> WX[8] b)",
}


def build(ltlfc: str, spec: str, folder: str) -> str:
    emit = [ltlfc, "emit", "-", "--target", "layer", "--name", "subject", "-o", folder]
    subprocess.run(emit, input=spec, text=True, check=True, capture_output=True)
    sources, program = [str(DRIVER), f"{folder}/subject.c"], f"{folder}/driver"
    subprocess.run(["cc", "-O2", f"-I{folder}", *sources, "-o", program], check=True)
    return program


def report_paths(name: str, program: str) -> None:
    for limit in "avx512", "avx2":
        printed = subprocess.check_output(program, env=os.environ | {"LTLFC_SIMD": limit})
        states, plain, rescaled, zeros = map(float, printed.split())
        print(
            f"  {name:<28}{states:4.0f} states, up to {limit:<7}{plain:8.0f} us plain"
            f"{rescaled / plain:6.1f} x rescaled{zeros / plain:6.1f} x with zeros"
        )


def report_filter(program: str) -> None:
    size, seconds, settled, last = subprocess.check_output([program, "filter"], text=True).split()
    print(
        f"Filter for a light's cycle, with stay and forget: {size} bytes, {seconds} ns a step\n"
        f"  on repeating readings: {settled} after 1e5 steps, {last} after 1e9"
    )


def main() -> None:
    ltlfc, *parts = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        if "filter" not in parts:
            print("Layer in C, forward and backward: batch 64, 500 steps")
            for name, spec in SPECS.items():
                report_paths(name, build(ltlfc, spec, folder))
        if "paths" not in parts:
            report_filter(build(ltlfc, LIGHT, folder))


if __name__ == "__main__":
    main()
