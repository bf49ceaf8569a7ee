"""Times `ltlfc.compile(...).layer()` in fresh processes: with an empty cache, and then again."""

import os
import statistics
import subprocess
import sys
import tempfile

RUNS = 5
FOUR_RESPONSES = " & ".join(f"G(request{i} -> F grant{i})" for i in range(4))
# Importing PyTorch, and registering the operator with it, is the same whatever the spec.
TIMED = f"""
import time, ltlfc, ltlfc.losses
start = time.perf_counter()
layer = ltlfc.compile({FOUR_RESPONSES!r}, exclusive=True).layer()
print(time.perf_counter() - start, layer.engine.state_count, layer.engine.compiled)
"""


def time_process(cache: str) -> float:
    environment = {**os.environ, "LTLFC_CACHE": cache}
    seconds, *made = subprocess.check_output([sys.executable, "-c", TIMED], env=environment).split()
    if made != [b"17", b"True"]:
        raise SystemExit(f"not a compiled layer of 17 states: {made}")
    return float(seconds)


def main() -> None:
    turns = []
    for _ in range(RUNS):
        with tempfile.TemporaryDirectory() as cache:
            turns.append((time_process(cache), time_process(cache)))
    first, cached = (statistics.median(times) for times in zip(*turns, strict=True))
    print(f"compile and layer, 17 states: first {first:.2f} s, cached {cached * 1e3:.1f} ms")


if __name__ == "__main__":
    main()
