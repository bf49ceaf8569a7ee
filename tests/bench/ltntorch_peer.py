"""The theories of examples/real-logic in LTNtorch, with the same nets and rules.

Each starts from the weights and the standardisation in a saved theory. The connectives are the
plain ones, as ours are. The aggregators are LTNtorch's stable ones, without which it diverges.
"""

import csv
import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import ltn
import torch
from ltn import fuzzy_ops
from make_data import PRICE
from safetensors import safe_open
from torch import Tensor, nn

Not = ltn.Connective(fuzzy_ops.NotStandard())
And = ltn.Connective(fuzzy_ops.AndProd(stable=False))
Iff = ltn.Connective(
    fuzzy_ops.Equiv(fuzzy_ops.AndProd(stable=False), fuzzy_ops.ImpliesReichenbach(stable=False))
)
Forall = ltn.Quantifier(fuzzy_ops.AggregPMeanError(p=2), quantifier="f")
Exists = ltn.Quantifier(fuzzy_ops.AggregPMean(p=2), quantifier="e")
together = fuzzy_ops.SatAgg(fuzzy_ops.AggregPMeanError(p=2))


class Geometric(fuzzy_ops.AggregationOperator):
    def __call__(self, xs: Tensor, dim: int | tuple[int, ...]) -> Tensor:
        return (xs + 1e-12).log().mean(dim).exp()


Likelihood = ltn.Quantifier(Geometric(), quantifier="f")


@dataclass
class Problem:
    net: nn.Module
    rows: int
    satisfaction: Callable[[Tensor, float], Tensor]  # of these rows, this far through training

    def train(self, epochs: int, batch: int, rate: float) -> float:
        """Gives the CPU seconds that the steps took."""
        optimiser = torch.optim.Adam(self.net.parameters(), lr=rate, fused=True)
        per_epoch = -(-self.rows // batch)
        start = time.process_time()
        for epoch in range(epochs):
            for step, rows in enumerate(torch.randperm(self.rows).split(batch)):
                optimiser.zero_grad()
                (1 - self.satisfaction(rows, (epoch + step / per_epoch) / epochs)).backward()
                optimiser.step()
        return time.process_time() - start


class Saved:
    """A folder with train.csv and an untrained model."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with safe_open(folder / "model.safetensors", "pt") as file:
            self.inputs = json.loads(file.metadata()["inputs"])
            self.tensors = {name: file.get_tensor(name) for name in file.keys()}
        with open(folder / "train.csv") as table:
            self.rows = list(csv.DictReader(table))

    def columns(self, *names: str) -> Tensor:
        return torch.tensor([[float(row[name]) for name in names] for row in self.rows])

    def scale(self, domain: str) -> tuple[Tensor, Tensor]:
        return torch.tensor(self.inputs[domain]["mean"]), torch.tensor(self.inputs[domain]["scale"])

    def features(self, domain: str) -> Tensor:
        mean, scale = self.scale(domain)
        return (self.columns(*self.inputs[domain]["features"]) - mean) * scale

    def net(self, symbol: str, *layers: nn.Module) -> nn.Module:
        net = nn.Sequential(*layers)
        net.load_state_dict({key: self.tensors[f"{symbol}.{key}"] for key in net.state_dict()})
        return net

    def perceptron(self, symbol: str, *widths: int) -> nn.Module:
        pairs = zip(widths, widths[1:], strict=False)
        layers = [layer for pair in pairs for layer in (nn.Linear(*pair), nn.ELU())]
        return self.net(symbol, nn.Flatten(), *layers[:-1])


def of_classes(net: nn.Module, head: Callable[[Tensor], Tensor]) -> ltn.Predicate:
    """A predicate of an input and a class's number."""
    return ltn.Predicate(func=lambda x, c: head(net(x)).gather(1, c.long().view(-1, 1)))


def softmax(logits: Tensor) -> Tensor:
    return logits.softmax(1)


def number(value: int) -> ltn.Constant:
    return ltn.Constant(torch.tensor([value]))


def stage(schedule: list[int], progress: float) -> int:
    return schedule[min(int(progress * len(schedule)), len(schedule) - 1)]


def disc(saved: Saved) -> Problem:
    points, inside = saved.features("point"), saved.columns("inside")[:, 0] == 1
    net = saved.perceptron("predicate.Disc", 2, 16, 16, 1)
    in_disc = ltn.Predicate(func=lambda x: net(x).sigmoid())

    def satisfaction(rows: Tensor, _: float) -> Tensor:
        within = ltn.Variable("within", points[rows[inside[rows]]])
        without = ltn.Variable("without", points[rows[~inside[rows]]])
        return together(Forall(within, in_disc(within)), Forall(without, Not(in_disc(without))))

    return Problem(net, len(points), satisfaction)


def iris(saved: Saved) -> Problem:
    flowers, species = saved.features("flower"), saved.columns("species")[:, 0]
    net = saved.perceptron("predicate.Is", 4, 16, 16, 8, 3)
    is_a, kinds = of_classes(net, softmax), [number(k) for k in range(3)]

    def satisfaction(rows: Tensor, _: float) -> Tensor:
        groups = [ltn.Variable("x", flowers[rows[species[rows] == k]]) for k in range(3)]
        return together(*(Forall(x, is_a(x, k)) for x, k in zip(groups, kinds, strict=True)))

    return Problem(net, len(flowers), satisfaction)


def crabs(saved: Saved) -> Problem:
    features = saved.features("crab")
    labels = torch.tensor([[t in (row["sp"], row["sex"]) for row in saved.rows] for t in "BOMF"])
    net = saved.perceptron("predicate.Has", 5, 16, 16, 8, 4)
    has, traits = of_classes(net, torch.sigmoid), [number(t) for t in range(4)]

    def satisfaction(rows: Tensor, _: float) -> Tensor:
        groups = [ltn.Variable("x", features[rows[label[rows]]]) for label in labels]
        known = [Forall(x, has(x, t)) for x, t in zip(groups, traits, strict=True)]
        x = ltn.Variable("x", features[rows])
        apart = [Forall(x, Not(And(has(x, a), has(x, b)))) for a, b in (traits[:2], traits[2:])]
        return together(*known, *apart)

    return Problem(net, len(features), satisfaction)


def houses(saved: Saved) -> Problem:
    features, prices = saved.features("house"), saved.columns(PRICE)
    net, (mean, scale) = saved.perceptron("function.estimate", 6, 8, 8, 1), saved.scale("money")
    estimate = ltn.Function(func=lambda x: mean + net(x) / scale)
    close = ltn.Predicate(func=lambda u, v: torch.exp(-0.05 * (u - v).norm(dim=1)))

    def satisfaction(rows: Tensor, _: float) -> Tensor:
        x, y = ltn.Variable("x", features[rows]), ltn.Variable("y", prices[rows])
        return Forall(ltn.diag(x, y), close(estimate(x), y)).value

    return Problem(net, len(features), satisfaction)


def clusters(saved: Saved) -> Problem:
    points, (mean, scale) = saved.columns("x", "y"), saved.scale("point")
    net = saved.perceptron("predicate.In", 2, 16, 16, 16, 4)
    member = of_classes(net, softmax)
    c = ltn.Variable("c", torch.arange(4))
    overall = fuzzy_ops.SatAgg(Geometric())

    def satisfaction(rows: Tensor, progress: float) -> Tensor:
        x, y = (ltn.Variable(name, (points[rows] - mean) * scale) for name in "xy")
        distances = torch.cdist(points[rows], points[rows]).flatten()
        truths = member(x, c).value

        def of(point: str) -> ltn.LTNObject:
            """The net runs once. A connective changes its operands, so each gets its own."""
            return ltn.LTNObject(truths, [point, "c"])

        return overall(
            Forall(x, Exists(c, of("x"), p=stage(CLUSTER_STAGES, progress))),
            Likelihood(c, Exists(x, of("x"), p=1)),
            Forall([c, x, y], Iff(of("x"), of("y")), [x, y], lambda *_: distances < 0.2),
            Forall([c, x, y], Not(And(of("x"), of("y"))), [x, y], lambda *_: distances > 1),
        )

    return Problem(net, len(points), satisfaction)


def addition(saved: Saved) -> Problem:
    """The net reads each picture once. LTNtorch's own example has it read once for each digit."""
    side, (mean, scale) = saved.inputs["picture"]["shape"][1], saved.scale("picture")
    pixels = torch.frombuffer(
        bytearray((saved.folder / "train.idx").read_bytes()[16:]), dtype=torch.uint8
    )
    pictures = (pixels.view(-1, 1, side, side) - mean) * scale
    pairs, sums = saved.columns("left", "right").long() - 1, saved.columns("sum")
    features = saved.tensors["predicate.Shows.7.weight"].shape[1]
    net = saved.net(
        "predicate.Shows",
        *(
            nn.Conv2d(1, 6, 5),
            nn.ReLU(),
            nn.MaxPool2d(2),
            nn.Conv2d(6, 16, 5),
            nn.ReLU(),
            nn.MaxPool2d(2),
        ),
        *(
            nn.Flatten(),
            nn.Linear(features, 120),
            nn.ReLU(),
            nn.Linear(120, 84),
            nn.ReLU(),
            nn.Linear(84, 10),
        ),
    ).to(memory_format=torch.channels_last)
    shows = ltn.Predicate(func=lambda read, d: read.gather(1, d.long()))
    a, b = (ltn.Variable(name, torch.arange(10)) for name in "ab")

    def satisfaction(rows: Tensor, progress: float) -> Tensor:
        read = softmax(net(pictures[pairs[rows].flatten()])).view(-1, 2, 10)
        x, y, n = ltn.diag(
            ltn.Variable("x", read[:, 0]),
            ltn.Variable("y", read[:, 1]),
            ltn.Variable("n", sums[rows]),
        )
        adds_up = Exists(
            [a, b],
            And(shows(x, a), shows(y, b)),
            [a, b, n],
            lambda a, b, n: a.value + b.value == n.value,
            p=stage(ADDITION_STAGES, progress),
        )
        return Likelihood([x, y, n], adds_up).value

    return Problem(net, len(pairs), satisfaction)


CLUSTER_STAGES, ADDITION_STAGES = [1, 6], [1, 2, 4, 6]
PROBLEMS = {make.__name__: make for make in (disc, iris, crabs, houses, clusters, addition)}
