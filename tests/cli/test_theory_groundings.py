"""Nets, classes, columns, distances and arithmetic against plain Python: truths, and gradients by
finite differences. One theory has them all, over a table that is read when training."""

import json
import math
import random
import statistics

import pytest
from arrays import lines
from idx_sets import idx
from real_logic import dot, layer, read_model, rows, write_model
from test_theory_gradients import RATE, STEP, STRICT, gradient_of

THEORY = """
set semantics = product, forall = mean, rules = mean
domain row from $rows (a, b)
domain picture = images from $pictures
domain kind { 0..2 }
domain anchor { low = [-3, 10], high = [5, 50], free }
domain money[1]  domain code[3]

function label(row) -> kind = column, photo(row) -> picture = column, price(row) -> money = column
function guess(row) -> money = mlp(4), embed(picture) -> code = net("conv 2x2x2, elu")
function gap(row, anchor) -> number = distance
predicate Is(row, kind) = softmax("dense 5, elu"), Has(row, code, kind) = sigmoids(3)
predicate Near(row, anchor) = equal(0.03), Close(money, money) = equal(0.2)
predicate Odd(money, anchor) = net("dense 3, sigmoid"), Big(row, anchor) = tensor(2)

rule classes: forall x: Is(x, label(x))
rule images: forall x, k: Has(x, embed(photo(x)), k) -> Is(x, (k + 1) % 3)
rule near: forall x: exists[pmean(1, 3)] y: Near(x, y) & Big(x, y)
rule close: forall[geometric] x: Close(guess(x), price(x))
rule sums: forall x, y: Odd(
    max(guess(x), 9) * sin(guess(x) / 7) - sqrt(abs(gap(x, y))) + guess(x) % 4
    + exp(-distance(x, y) / guess(x)) * cos(min(guess(x), 11)), y)
query best: forall x where guess(x) > 8: argmax(Is(x)) in { 0, 2..5 }
"""
COUNT = 7


def sigmoid(z):
    return 1 / (1 + math.exp(-z))


def elu(z):
    return z if z > 0 else math.expm1(z)


class Table:
    def __init__(self, folder):
        chance = random.Random(2)
        self.rows = [[chance.uniform(-5, 5), chance.uniform(0, 60)] for _ in range(COUNT)]
        self.labels = [0, 2, None, 1, 1, 0, 2]
        self.prices = [round(chance.uniform(5, 15), 2) for _ in range(COUNT)]
        self.pictures = [list(chance.randbytes(9)) for _ in range(3)]
        cells = [
            [*row, "" if label is None else label, i % 3 + 1, price]
            for i, (row, label, price) in enumerate(
                zip(self.rows, self.labels, self.prices, strict=True)
            )
        ]
        lines(folder / "rows.csv", [["a", "b", "label", "photo", "price"], *cells])
        (folder / "pictures.idx").write_bytes(idx([3, 3, 3], sum(self.pictures, [])))
        self.options = (
            "--data",
            f"rows={folder}/rows.csv",
            "--data",
            f"pictures={folder}/pictures.idx",
        )


def scaler(vectors):
    """Standardises by these vectors."""
    columns = [(statistics.fmean(c), statistics.pstdev(c)) for c in zip(*vectors, strict=True)]
    return lambda v: [(x - mean) / spread for x, (mean, spread) in zip(v, columns, strict=True)]


class Plain:
    """The theory above, at the start of training or at its end."""

    def __init__(self, table, tensors, p):
        self.table, self.tensors, self.p = table, tensors, p
        self.anchors = rows(tensors["domain.anchor"], 2)
        self.row, self.anchor = scaler(table.rows), scaler([[-3, 10], [5, 50]])
        self.money = scaler([[price] for price in table.prices])
        self.pixel = scaler([[value] for picture in table.pictures for value in picture])

    def net(self, name, numbers, activation, v):
        for i, number in enumerate(numbers):
            v = layer(*(self.tensors[f"{name}.{number}.{part}"] for part in ("weight", "bias")), v)
            v = [activation(z) for z in v] if i + 1 < len(numbers) else v
        return v

    def guess(self, x):
        [z] = self.net("function.guess", [0, 1], math.tanh, self.row(x))
        return statistics.fmean(self.table.prices) + z * statistics.pstdev(self.table.prices)

    def embed(self, picture):
        weight, bias = (self.tensors[f"function.embed.0.{part}"] for part in ("weight", "bias"))
        seen = [self.pixel([value])[0] for value in picture]
        windows = [[seen[at + step] for step in (0, 1, 3, 4)] for at in (0, 1, 3, 4)]
        maps = [elu(layer(weight, bias, window)[c]) for c in range(2) for window in windows]
        return self.net("function.embed", [3], None, maps)

    def kinds(self, x):
        powers = [math.exp(z) for z in self.net("predicate.Is", [1, 3], elu, self.row(x))]
        return [power / sum(powers) for power in powers]

    def big(self, x, y):
        w, linear, b, u = (self.tensors[f"predicate.Big.{part}"] for part in "WVbu")
        v = self.row(x) + self.anchor(y)
        z = layer([dot(row, v) + k for row, k in zip(rows(w, 4), linear, strict=True)], b, v)
        return sigmoid(dot(u, map(math.tanh, z)))

    def odd(self, x, y):
        g, d = self.guess(x), math.dist(x, y)
        value = max(g, 9) * math.sin(g / 7) - math.sqrt(d) + math.fmod(g, 4)
        value += math.exp(-d / g) * math.cos(min(g, 11))
        v = self.money([value]) + self.anchor(y)
        return sigmoid(self.net("predicate.Odd", [1, 3], sigmoid, v)[0])

    def images(self, i, x):
        v = self.row(x) + self.embed(self.table.pictures[i % 3])
        has = map(sigmoid, self.net("predicate.Has", [0, 1], math.tanh, v))
        return statistics.fmean(1 - a + a * self.kinds(x)[(k + 1) % 3] for k, a in enumerate(has))

    def near(self, x):
        each = [math.exp(-0.03 * math.dist(x, y)) * self.big(x, y) for y in self.anchors]
        return statistics.fmean(t**self.p for t in each) ** (1 / self.p)

    def rules(self):
        table, mean = self.table, statistics.fmean
        labelled = zip(table.rows, table.labels, strict=True)
        errors = [abs(self.guess(x) - y) for x, y in zip(table.rows, table.prices, strict=True)]
        return {
            "classes": mean(self.kinds(x)[k] for x, k in labelled if k is not None),
            "images": mean(self.images(i, x) for i, x in enumerate(table.rows)),
            "near": mean(map(self.near, table.rows)),
            "close": math.exp(-0.2 * mean(errors)),
            "sums": mean(self.odd(x, y) for x in table.rows for y in self.anchors),
        }

    def satisfaction(self):
        return statistics.fmean(self.rules().values())


@pytest.fixture(scope="module")
def setting(ltlfc, program, cc, tmp_path_factory):
    folder = tmp_path_factory.mktemp("groundings")
    (folder / "theory.ltn").write_text(THEORY)
    environment = {"CFLAGS": " ".join([*cc.command[1:], STRICT])}
    ltlfc("build", folder / "theory.ltn", "-o", folder / "theory", env=environment)
    trainer, table, chance = program(folder / "theory"), Table(folder), random.Random(3)
    trainer("train", *table.options, "--steps", 0, "--out", folder)
    metadata, shapes, tensors = read_model(folder / "model.safetensors")
    for name in tensors.keys() - {"domain.anchor"}:
        spread = random.Random(name)
        tensors[name] = [spread.gauss(0, 0.5) for _ in tensors[name]]
    model = write_model(folder / "start.safetensors", metadata, shapes, tensors)
    trainer("train", *table.options, "--steps", 0, "--model", model, "--out", folder)
    model = folder / "model.safetensors"  # with each W made symmetric
    return trainer, table, model, read_model(model)[2], chance


def test_truths(setting):
    trainer, table, model, tensors, _ = setting
    result, plain = (
        trainer.json("query", *table.options, "--model", model),
        Plain(table, tensors, 3),
    )
    assert result["rules"] == pytest.approx(plain.rules(), abs=2e-5)
    kinds = [plain.kinds(x) for x in table.rows if plain.guess(x) > 8]
    assert result["queries"]["best"] == pytest.approx(
        statistics.fmean(max(k) != k[1] for k in kinds)
    )
    errors = [(plain.guess(x) - y) ** 2 for x, y in zip(table.rows, table.prices, strict=True)]
    assert result["rmse"] == pytest.approx({"guess": math.sqrt(statistics.fmean(errors))}, rel=1e-5)


def test_gradients(setting, tmp_path):
    trainer, table, model, tensors, chance = setting
    options = ("--model", model, "--steps", 1, "--rate", RATE, "--penalty", 0, "--out", tmp_path)
    trainer("train", *table.options, *options, status=None)
    after, start = read_model(tmp_path / "model.safetensors")[2], Plain(table, tensors, 1)
    for name, before in tensors.items():
        # A learned constant moves in standard units, and the fixed ones not at all.
        units = [0, 0, 0, 0, 4, 20] if name == "domain.anchor" else [1] * len(before)
        moves = [
            (a - b) / (unit or 1) for a, b, unit in zip(before, after[name], units, strict=True)
        ]
        gradient = gradient_of(moves, [0] * len(moves))
        way = [chance.gauss(0, 1) for _ in before]
        nudged = [x + STEP * d * unit for x, d, unit in zip(before, way, units, strict=True)]
        slope = (
            start.satisfaction() - Plain(table, tensors | {name: nudged}, 1).satisfaction()
        ) / STEP
        assert math.hypot(*gradient) > 0, name
        assert dot(gradient, way) == pytest.approx(slope, abs=2e-3 * math.hypot(*gradient)), name


def test_the_model_keeps_the_standardisation(setting):
    _, table, model, _, _ = setting
    metadata = read_model(model)[0]
    saved = json.loads(metadata["inputs"])["row"]
    first = [row[0] for row in table.rows]
    assert (metadata["format_version"], saved["features"]) == ("2", ["a", "b"])
    assert saved["mean"][0] == pytest.approx(statistics.fmean(first), rel=1e-5)
    assert saved["scale"][0] == pytest.approx(1 / statistics.pstdev(first), rel=1e-5)
