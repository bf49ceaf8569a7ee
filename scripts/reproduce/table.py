"""Usage: table.py RUN.json...   Prints a row for each setting, over all its seeds."""

import sys
from statistics import mean

from runs import Result, forgiving, markdown, percent, read_runs

HEADER = "spec,data,method,seeds,sequences %,images %,worst,up to maps,CPU s".split(",")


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
    runs = read_runs(sys.argv[1:])
    print(markdown([HEADER, *([*setting, *summarise(runs[setting])] for setting in runs)]))


if __name__ == "__main__":
    main()
