"""Times `ltlfc check` with 481 constraints beside only inflating and parsing the same XES log."""

import argparse
import gzip
import json
import os
import random
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

CONSTRAINTS = 481
RUNS = 5


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def measure(command: list[str | Path], scratch: Path) -> Cost:
    """GNU time reports the memory: a child of ours would start with our own peak."""
    peak = scratch / "peak"
    before = os.times()
    result = subprocess.run(
        ["time", "-q", "-f", "%M", "-o", peak, *command], capture_output=True, text=True
    )
    after = os.times()
    if result.returncode > 1 or not result.stdout:
        raise SystemExit(result.stderr)
    return Cost(sum(after[2:4]) - sum(before[2:4]), int(peak.read_text()) / 1024, result.stdout)


def synthetic_log() -> bytes:
    """As many cases and activities as BPIC 2012, and about as many events."""
    draw = random.Random(1)
    parts = ["<log>\n"]
    for case in range(13087):
        parts.append(f'<trace><string key="concept:name" value="{case}"/>\n')
        for step in range(draw.randint(3, 37)):
            parts.append(
                f'<event>\n<string key="org:resource" value="{draw.randrange(69)}"/>\n'
                '<string key="lifecycle:transition" value="complete"/>\n'
                f'<string key="concept:name" value="task {int(24 * draw.random() ** 3)}"/>\n'
                f'<date key="time:timestamp" value="2012-01-01T10:{step:02}:00.000+01:00"/>\n'
                "</event>\n"
            )
        parts.append("</trace>\n")
    return "".join([*parts, "</log>\n"]).encode()


def write_repeated(log: bytes, times: int, path: Path) -> None:
    """The cases `times` over, as gzip members end to end."""
    start, end = log.index(b"<trace>"), log.rindex(b"</log>")
    head, cases, tail = (
        gzip.compress(part, 6) for part in (log[:start], log[start:end], log[end:])
    )
    path.write_bytes(head + cases * times + tail)


def write_model(ltlfc: Path, log: bytes, path: Path) -> None:
    """Every template in turn, over activities drawn from all that the log has."""
    names = Counter(re.findall(rb'<event>.*?key="concept:name" value="(.*?)"', log, re.DOTALL))
    activities = sorted(name.decode() for name in names)
    listing = subprocess.check_output([ltlfc, "templates", "--json"])
    templates = json.loads(listing)["templates"]
    draw = random.Random(2)
    lines: dict[str, None] = {}
    while len(lines) < CONSTRAINTS:
        template = templates[len(lines) % len(templates)]
        lines[f"{template['name']}[{', '.join(draw.sample(activities, template['arity']))}]\n"] = (
            None
        )
    path.write_text("".join(lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("ltlfc", "parser", "log"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    real = options.log.exists()
    log = gzip.decompress(options.log.read_bytes()) if real else synthetic_log()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        model, tenfold = scratch / "model.decl", scratch / "tenfold.xes.gz"
        once = options.log if real else scratch / "once.xes.gz"
        write_model(options.ltlfc, log, model)
        write_repeated(log, 10, tenfold)
        if not real:
            write_repeated(log, 1, once)
        check = [options.ltlfc, "check", "--json", model]
        turns = [
            (measure([options.parser, once], scratch), measure([*check, once], scratch))
            for _ in range(RUNS)
        ]
        large = measure([*check, tenfold], scratch)
    floor, small = (sorted(costs)[RUNS // 2] for costs in zip(*turns, strict=True))
    counts = json.loads(small.output)
    if json.loads(large.output)["events"] != 10 * counts["events"]:
        raise SystemExit("the tenfold log was not read whole")

    name = options.log.name if real else f"a synthetic log, since {options.log} is missing"
    print(
        f"{CONSTRAINTS} constraints on {name}: {counts['traces']} cases, {counts['events']} events"
    )
    print(f"{'':28}{'CPU s':>8}{'peak MB':>9}  ratio")
    for label, cost, ratio in [
        ("inflate and parse only", floor, ""),
        ("ltlfc check", small, f"{small.seconds / floor.seconds:.2f} x parsing (target 1.5)"),
        ("ltlfc check, 10 x the log", large, f"{large.seconds / small.seconds:.1f} x the log once"),
    ]:
        print(f"{label:28}{cost.seconds:8.2f}{cost.megabytes:9.1f}  {ratio}")


if __name__ == "__main__":
    main()
