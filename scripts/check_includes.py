"""Fails if includes go round in a circle, between modules or between folders.

A module is the files that share a path but for its ending. A folder is a child of compiler/ or
runtime/, with all that lies below it. Usage: check_includes.py [ROOT]
"""

import graphlib
import itertools
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

SEARCH_PATH = ("compiler", "runtime", "runtime/include")
INCLUDE = re.compile(r'^\s*#\s*include\s+"([^"]+)"', re.MULTILINE)

Include = tuple[Path, Path]


def find_includes(root: Path) -> Iterator[Include]:
    for path in sorted([*root.glob("compiler/**/*.[chly]"), *root.glob("runtime/**/*.[ch]")]):
        source = path.relative_to(root)
        for name in INCLUDE.findall(path.read_text()):
            places = [Path(folder, name) for folder in (source.parent, *SEARCH_PATH)]
            # Headers that bison, flex or ltlfc itself writes are not in the tree.
            yield from [(source, place) for place in places if (root / place).exists()][:1]


def module_of(path: Path) -> str:
    return str(path.with_suffix(""))


def folder_of(path: Path) -> str:
    return "/".join(path.parts[:2])


def find_cycle(includes: list[Include], group_of: Callable[[Path], str]) -> list[Include]:
    edges = {(group_of(a), group_of(b)): (a, b) for a, b in includes if group_of(a) != group_of(b)}
    graph: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
    for user, used in edges:
        graph.add(used, user)
    try:
        graph.prepare()
    except graphlib.CycleError as error:
        return [edges[pair] for pair in itertools.pairwise(error.args[1])]
    return []


def main() -> int:
    includes = list(find_includes(Path(sys.argv[1] if len(sys.argv) > 1 else ".")))
    upward = [(a, b) for a, b in includes if (a.parts[0], b.parts[0]) == ("runtime", "compiler")]
    faults = {
        "modules include one another": find_cycle(includes, module_of),
        "folders include one another": find_cycle(includes, folder_of),
        "the runtime includes the compiler": upward,
    }
    for fault, culprits in faults.items():
        if culprits:
            print(f"{fault}:", *(f"  {a} includes {b}" for a, b in culprits), sep="\n")
    return 1 if any(faults.values()) else 0


if __name__ == "__main__":
    sys.exit(main())
