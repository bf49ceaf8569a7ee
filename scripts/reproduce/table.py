"""Usage: table.py [--pool] RUN.json...   Prints a row for each setting, and one over all specs."""

import sys
from statistics import mean

from runs import Result, forgiving, markdown, percent, read_runs

HEADER = "spec,data,method,runs,sequences %,images %,worst,up to maps,CPU s".split(",")


def summarise(results: list[Result]) -> list[str]:
    images = [result["image_accuracy"] for result in results]
    return [
        str(len(results)),
        percent(mean(result["sequence_accuracy"] for result in results)),
        percent(mean(images)),
        percent(min(images)),
        percent(mean(map(forgiving, results))),
        f"{mean(result['processor_seconds'] for result in results):.1f}",
    ]


def main() -> None:
    pool = sys.argv[1] == "--pool"
    runs = read_runs(sys.argv[1 + pool :])
    if pool:
        for setting, results in list(runs.items()):
            runs.setdefault(setting._replace(spec="all"), []).extend(results)
    print(markdown([HEADER, *([*setting, *summarise(runs[setting])] for setting in runs)]))


if __name__ == "__main__":
    main()
