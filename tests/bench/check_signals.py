"""Times `ltlfc check` on recorded runs, beside only reading the CSV and beside Reelay.

The runs are synthetic. Reelay is handed rows that are already parsed, and only its loop is timed.
"""

import argparse
import csv
import json
import random
import tempfile
import time
from pathlib import Path

import reelay
from check_log import Cost, measure

ROWS, RUNS, REELAY_ROWS = 1_000_000, 5, 200_000
RESPOND = "G((s -> O[{a}..{b}] p) & !(!s S[{b}..] p))"
RESPOND_IN_REELAY = "({s} -> once[A:B] {p}) and not((not {s}) since[B:] {p})"
VEHICLE = """time t in ms
double speed, limit
bool brake
let fast = speed > limit + 5
rule brakes: G(fast -> F[0..{b}0ms] brake)
rule smooth: G(abs(speed - prev(speed, 0)) <= 3)
rule armed: G(brake -> O[{a}..{b}] fast)
"""


def write_respond(path: Path, a: int, b: int) -> None:
    """Each p is answered by an s within the window, but for one in a hundred."""
    draw = random.Random(1)
    lines = ["time,p,s\n"]
    while len(lines) <= ROWS:
        delay, answered = draw.randint(a, b), draw.random() < 0.99
        for step in range(delay + 1):
            lines.append(f"{len(lines)},{int(step == 0)},{int(step == delay and answered)}\n")
    path.write_text("".join(lines[: ROWS + 1]))


def write_vehicle(path: Path, rows: int) -> None:
    draw, speed = random.Random(2), 0.0
    cells = []
    for _ in range(ROWS):
        speed += draw.gauss(0, 1) + (100 - speed) / 200
        cells.append(f"{speed:.2f},110,{int(speed > 117)}\n")
    with path.open("w") as file:
        file.write("t,speed,limit,brake\n")
        file.writelines(f"{10 * row},{cells[row % ROWS]}" for row in range(rows))


def time_reelay(path: Path, a: int, b: int) -> tuple[float, int]:
    """Seconds a row, and the failures in the first REELAY_ROWS."""
    with path.open() as file:
        rows = [{"p": row["p"] == "1", "s": row["s"] == "1"} for row in csv.DictReader(file)]
    pattern = RESPOND_IN_REELAY.replace("A", str(a)).replace("B", str(b))
    monitor = reelay.discrete_timed_monitor(pattern=pattern, semantics="boolean", condense=False)
    start = time.process_time()
    failures = sum(not monitor.update(row)["value"] for row in rows[:REELAY_ROWS])
    return (time.process_time() - start) / REELAY_ROWS, failures


def best_of_turns(commands: list[list[str | Path]], scratch: Path) -> list[Cost]:
    turns = [[measure(command, scratch) for command in commands] for _ in range(RUNS)]
    return [min(costs) for costs in zip(*turns, strict=True)]


def compare_with_reelay(check: list[str | Path], table: Path, a: int, b: int) -> float:
    seconds, failures = time_reelay(table, a, b)
    head = table.with_name("head.csv")
    head.write_text("".join(table.read_text().splitlines(keepends=True)[: REELAY_ROWS + 1]))
    ours = json.loads(measure([*check, head], table.parent).output)["constraints"][0]["failures"]
    if ours != failures:
        raise SystemExit(f"ltlfc finds {ours} failures, and Reelay {failures}")
    return seconds * ROWS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("ltlfc", "reader"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    print("| run | bounds | check, ns a row | x splitting | x reading | Reelay / check | peak MB |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        table, spec = scratch / "run.csv", scratch / "spec.ltlf"
        check = [options.ltlfc, "check", "--json", spec]
        for name, text in (("Respond", RESPOND), ("vehicle", VEHICLE)):
            for a, b in ((3, 10), (300, 1000)):
                spec.write_text(text.format(a=a, b=b))
                write_respond(table, a, b) if text == RESPOND else write_vehicle(table, ROWS)
                floors = [[options.reader, table], [options.reader, table, "numbers"]]
                split, read, ours = best_of_turns([*floors, [*check, table]], scratch)
                peer = compare_with_reelay(check, table, a, b) if text == RESPOND else None
                print(
                    f"| {name} | {a}..{b} | {ours.seconds / ROWS * 1e9:.0f} "
                    f"| {ours.seconds / split.seconds:.2f} | {ours.seconds / read.seconds:.2f} "
                    f"| {f'{peer / ours.seconds:.1f}' if peer else ''} | {ours.megabytes:.0f} |"
                )
        write_vehicle(table, 10 * ROWS)
        large = measure([*check, table], scratch)
        if json.loads(large.output)["events"] != 10 * ROWS:
            raise SystemExit("the long run was not read whole")
        nanoseconds = large.seconds / (10 * ROWS) * 1e9
        print(f"| vehicle x 10 | 300..1000 | {nanoseconds:.0f} | | | | {large.megabytes:.0f} |")


if __name__ == "__main__":
    main()
