"""A guard finds its instances through indexes. Trying every tuple in Python has to agree, and
domains whose product is out of reach have to cost only their instances."""

import itertools
import math
import random
import statistics

import pytest
from arrays import lines
from test_theory_gradients import STRICT

HEAD = """
domain node from $nodes (id: u, v)
domain digit { -2, -1, 0..9 }
function t(node) -> number = column, group(node) -> digit = column, boss(node) -> node = column
predicate Edge(node, node) = given, Marked(node) = given, Alike(node, node) = equal(0.7)
facts Edge from $edges (a, b: truth)
facts Marked from $nodes (id: marked)
"""


def remainder(a, b):
    return int(math.fmod(a, b))


# Each guard, and the same in Python, where None is an empty cell.
GUARDS = {
    "Edge(x, y)": lambda x, y: y["id"] in x["edges"],
    "Edge(y, x) >= 0.3 & x != y": lambda x, y: x["id"] in y["weak"] and x is not y,
    "Edge(x, y) < 0.3": lambda x, y: y["id"] not in x["weak"],
    "Marked(x) & !Marked(y)": lambda x, y: x["marked"] and not y["marked"],
    "distance(x, y) <= 1": lambda x, y: math.dist(x["at"], y["at"]) <= 1,
    "2 < distance(y, x) | x = y": lambda x, y: math.dist(x["at"], y["at"]) > 2 or x is y,
    "abs(t(x) - t(y)) <= 0.3": lambda x, y: abs(x["t"] - y["t"]) <= 0.3,
    "t(y) >= t(x) + 0.1 & t(x) + 0.7 > t(y)": lambda x, y: x["t"] + 0.1 <= y["t"] < x["t"] + 0.7,
    "t(x) - 2 * t(y) = 0.1": lambda x, y: x["t"] - 2 * y["t"] == 0.1,
    "-(t(y) + t(x)) > t(x) * t(y) - 3": lambda x, y: -(y["t"] + x["t"]) > x["t"] * y["t"] - 3,
    "group(x) = group(y) & x < y": lambda x, y: (
        x["group"] + 0 == y["group"] + 0 and x["id"] < y["id"]
    ),
    "group(x) / 2 + group(y) % 3 = 1": lambda x, y: (
        int(x["group"] / 2) + remainder(y["group"], 3) == 1
    ),
    "6 / group(y) != group(x)": lambda x, y: (
        y["group"] != 0 and int(6 / y["group"]) != x["group"] + 0
    ),
    "boss(boss(y)) = x": lambda x, y: y["boss"]["boss"]["id"] == x["id"],
    "group(x) in { -1, 3..5 } & Alike(x, y) > 0.3": lambda x, y: (
        x["group"] in (-1, 3, 4, 5) and math.dist(x["at"], y["at"]) < -math.log(0.3) / 0.7
    ),
}
THEORY = (
    HEAD
    + "".join(
        f"query flat{i}: forall x, y where {guard}: Alike(x, y)\n" for i, guard in enumerate(GUARDS)
    )
    + """
query nested: forall x: exists[mean] y where abs(t(x) - t(y)) <= 0.3 & x != y: Alike(x, y)
query paths: forall x, y, z where Edge(x, z) & Edge(z, y): Alike(x, y)
query sums: forall x: exists[mean] a in digit, b in digit where 3 * a - b = group(x): a > b
"""
)


def write_graph(folder, count, chance):
    nodes = [
        {
            "id": i,
            "at": (chance.randrange(8) / 2, chance.randrange(8) / 2),
            "t": chance.randrange(30) / 10,
            "group": chance.choice([None, *range(-2, 10)]),
            "marked": chance.random() < 0.3,
            "edges": set(chance.sample(range(count), 2)),
        }
        for i in range(count)
    ]
    edges, cells = [["a", "b", "truth"]], [["id", "u", "v", "t", "group", "boss", "marked"]]
    for x in nodes:
        x["boss"], x["weak"] = (
            chance.choice([None, *nodes[:3]]),
            x["edges"] | {chance.randrange(count)},
        )
        edges += [[x["id"], y, 1 if y in x["edges"] else 0.4] for y in x["weak"]]
        boss, group = (
            x["boss"]["id"] if x["boss"] else "",
            "NA" if x["group"] is None else x["group"],
        )
        cells.append([x["id"], *x["at"], x["t"], group, boss, x["marked"]])
    files = {"nodes": cells, "edges": edges}
    return nodes, [f"--data={name}={lines(folder / f'{name}.csv', files[name])}" for name in files]


def passes(guard, x, y):
    try:
        return guard(x, y)
    except TypeError:
        return False


def alike(x, y):
    return math.exp(-0.7 * math.dist(x["at"], y["at"]))


def mean_or(empty, truths):
    truths = list(truths)
    return statistics.fmean(truths) if truths else empty


@pytest.fixture(scope="module")
def build(ltlfc, program, cc, tmp_path_factory):
    def run(text):
        folder = tmp_path_factory.mktemp("guards")
        (folder / "theory.ltn").write_text(text)
        environment = {"CFLAGS": " ".join([*cc.command[1:], STRICT])}
        ltlfc("build", folder / "theory.ltn", "-o", folder / "theory", env=environment)
        return program(folder / "theory")

    return run


def test_lookups_find_what_trying_every_tuple_finds(build, tmp_path):
    trainer = build(THEORY)
    for seed in range(3):
        nodes, options = write_graph(tmp_path, 40, random.Random(seed))
        pairs, digits = list(itertools.product(nodes, nodes)), range(-2, 10)
        expected = {
            f"flat{i}": mean_or(1, (alike(x, y) for x, y in pairs if passes(guard, x, y)))
            for i, guard in enumerate(GUARDS.values())
        }
        expected["nested"] = statistics.fmean(
            mean_or(0, (alike(x, y) for y in nodes if abs(x["t"] - y["t"]) <= 0.3 and x is not y))
            for x in nodes
        )
        expected["paths"] = statistics.fmean(
            alike(x, nodes[y]) for x in nodes for z in x["edges"] for y in nodes[z]["edges"]
        )
        expected["sums"] = statistics.fmean(
            mean_or(0, (a > b for a in digits for b in digits if 3 * a - b == x["group"]))
            for x in nodes
            if x["group"] is not None
        )
        assert trainer.json("query", *options)["queries"] == pytest.approx(expected, abs=2e-6)


def test_large_domains_cost_their_instances(build, tmp_path):
    """The products have 1.6e9 tuples or more, which the guards' own limit would refuse."""
    trainer = build(
        """
        set max_clauses = 300000
        domain node from $nodes (id: u, v)
        function t(node) -> number = column
        predicate Edge(node, node) = given, Link(node, node) = mlp(2)
        facts Edge from $edges
        rule paths: forall x, y, z where Edge(x, z) & Edge(z, y): Link(x, y)
        rule near: forall x, y where distance(x, y) < 1.5: Link(x, y)
        rule later: forall x: exists y where t(y) - t(x) = 7: !Link(x, y)
        rule all: forall x, y: Link(x, y) -> Link(y, x)
        """
    )
    count = 40000
    nodes = lines(
        tmp_path / "nodes.csv", [["id", "u", "v", "t"], *([i, i, i % 2, i] for i in range(count))]
    )
    edges = lines(tmp_path / "edges.csv", [["a", "b"], *([i, i * 7 % count] for i in range(count))])
    options = ("train", f"--data=nodes={nodes}", f"--data=edges={edges}", "--steps", 2)
    assert "rule all: too many ground clauses" in trainer(*options, status=3).stderr
    printed = trainer(*options, "--batch", 4, timeout=60)
    assert "means over batches of 4" in printed.stderr and "after 2 steps" in printed.stdout
