"""A slow, obvious Real Logic, in double precision and with the paper's unfactored formulas.

A term is a name or (function, term, ...). A formula is (predicate, term, ...), (connective,
formula, ...), (comparison, left, right) or (quantifier, aggregator, binders, guard, body). A binder
is a string of one-letter variables that move together; their domains are in `variables`.
"""

import itertools
import json
import math
import operator
import struct
from dataclasses import dataclass, field

COMPARISONS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, ">=": operator.ge}
CONNECTIVES = ("&", "|", "xor", "->", "<->")
NORMS = {
    "lukasiewicz": (lambda a, b: max(0, a + b - 1), lambda a, b: min(1, a + b)),
    "product": (lambda a, b: a * b, lambda a, b: a + b - a * b),
    "godel": (min, max),
}
IMPLICATIONS = {
    "lukasiewicz": lambda a, b: min(1, 1 - a + b),
    "reichenbach": lambda a, b: 1 - a + a * b,
    "kleene_dienes": lambda a, b: max(1 - a, b),
    "godel": lambda a, b: 1 if a <= b else b,
    "goguen": lambda a, b: 1 if a <= b else b / a,
}
AGGREGATORS = {
    "min": min,
    "max": max,
    "mean": lambda ts: sum(ts) / len(ts),
    "harmonic": lambda ts: len(ts) / sum(1 / (t + 1e-4) for t in ts) - 1e-4,
    "geometric": lambda ts: math.prod(t + 1e-12 for t in ts) ** (1 / len(ts)),
    "pmean(3)": lambda ts: (sum(t**3 for t in ts) / len(ts)) ** (1 / 3),
    "pmean(1.5)": lambda ts: (sum(t**1.5 for t in ts) / len(ts)) ** (1 / 1.5),
    "pmean_error": lambda ts: 1 - math.sqrt(sum((1 - t) ** 2 for t in ts) / len(ts)),
}


def read_model(path):
    """The metadata, and each tensor's shape and elements."""
    data = path.read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    header = json.loads(data[8:start])
    metadata = header.pop("__metadata__")
    shapes = {name: entry["shape"] for name, entry in header.items()}
    tensors = {
        name: struct.unpack_from(
            f"<{math.prod(shapes[name])}f", data, start + at["data_offsets"][0]
        )
        for name, at in header.items()
    }
    return metadata, shapes, tensors


def write_model(path, metadata, shapes, tensors):
    header, data = {"__metadata__": {k: v for k, v in metadata.items() if k != "checksum"}}, b""
    for name, elements in tensors.items():
        offsets = [len(data), len(data) + 4 * len(elements)]
        header[name] = {"dtype": "F32", "shape": shapes[name], "data_offsets": offsets}
        data += struct.pack(f"<{len(elements)}f", *elements)
    text = json.dumps(header).encode()
    path.write_bytes(len(text).to_bytes(8, "little") + text + data)
    return path


def spell(node):
    if isinstance(node, str | float):
        return str(node)
    head, *parts = node
    if head in ("forall", "exists"):
        aggregator, binders, guard, body = parts
        names = ", ".join(b if len(b) == 1 else f"diag({', '.join(b)})" for b in binders)
        where = f" where {spell(guard)}" if guard else ""
        return f"({head}[{aggregator}] {names}{where}: {spell(body)})"
    if head in CONNECTIVES or head in COMPARISONS:
        return f"({spell(parts[0])} {head} {spell(parts[1])})"
    return f"!{spell(parts[0])}" if head == "!" else f"{head}({', '.join(map(spell, parts))})"


def dot(a, b):
    return sum(map(operator.mul, a, b))


def rows(elements, width):
    return [elements[at : at + width] for at in range(0, len(elements), width)]


def layer(weight, bias, v):
    return [dot(row, v) + b for row, b in zip(rows(weight, len(v)), bias, strict=True)]


@dataclass
class Theory:
    declarations: str
    constants: dict  # domain: names
    variables: dict  # letter: domain
    groundings: dict  # symbol: kind
    rules: list  # (low, high, formula)
    semantics: str = "lukasiewicz"
    implication: str = "lukasiewicz"
    overall: str = "harmonic"
    given: tuple = ()  # atoms
    terms: dict = field(default_factory=dict)  # domain: what variables range over, past constants

    def text(self):
        rules = [f"rule r{i} [{v}, {w}]: {spell(f)}" for i, (v, w, f) in enumerate(self.rules)]
        facts = [f"facts {spell(atom)}" for atom in self.given]
        logic = f"set semantics = {self.semantics}, rules = {self.overall}"
        return "\n".join([logic, self.declarations, *rules, *facts])


class Evaluation:
    def __init__(self, theory, tensors):
        self.theory, self.tensors, self.atoms, self.vectors = theory, tensors, {}, {}
        for domain, names in theory.constants.items():
            elements = tensors[f"domain.{domain}"]
            self.vectors.update(
                zip(names, rows(elements, len(elements) // len(names)), strict=True)
            )
        self.truths = [self.truth(formula, {}) for _, _, formula in theory.rules]
        losses = [
            max(v - t, t - w, 0) for (v, w, _), t in zip(theory.rules, self.truths, strict=True)
        ]
        self.satisfaction = AGGREGATORS[theory.overall]([1 - loss for loss in losses])

    def vector(self, term):
        if isinstance(term, str):
            return self.vectors[term]
        name, vectors = term[0], [self.vector(part) for part in term[1:]]
        if self.theory.groundings[name] == "sum":
            return [sum(column) for column in zip(*vectors, strict=True)]
        weight, bias = (self.tensors[f"function.{name}.{part}"] for part in ("weight", "bias"))
        return layer(weight, bias, [x for vector in vectors for x in vector])

    def atom(self, atom):
        name, vectors = atom[0], [self.vector(term) for term in atom[1:]]
        kind, v = self.theory.groundings[name], [x for vector in vectors for x in vector]
        if kind == "given":
            return float(atom in self.theory.given)
        if kind == "cosine":
            return max(0, dot(*vectors) / math.prod(math.hypot(*vector) for vector in vectors))
        if kind == "tensor":
            w, linear, z, u = (self.tensors[f"predicate.{name}.{part}"] for part in "WVbu")
            if v:
                forms = [dot(row, v) for row in rows(w, len(v))]
                z = map(operator.add, layer(forms, z, v), layer(linear, [0] * len(z), v))
            return 1 / (1 + math.exp(-dot(u, map(math.tanh, z))))
        for i in itertools.count():
            weight, bias = (self.tensors[f"predicate.{name}.{i}.{p}"] for p in ("weight", "bias"))
            v = layer(weight, bias, v)
            if f"predicate.{name}.{i + 1}.weight" not in self.tensors:
                return 1 / (1 + math.exp(-v[0]))
            v = [math.tanh(z) for z in v]

    def close(self, term, bound):
        if isinstance(term, str):
            return bound.get(term, term)
        return (term[0], *(self.close(part, bound) for part in term[1:]))

    def values(self, variable):
        domain = self.theory.variables[variable]
        return self.theory.constants[domain] + self.theory.terms.get(domain, [])

    def quantify(self, quantifier, aggregator, binders, guard, body, bound):
        loops = [list(zip(*map(self.values, binder), strict=True)) for binder in binders]
        truths = []
        for choice in itertools.product(*loops):
            inner = bound | dict(zip("".join(binders), itertools.chain(*choice), strict=True))
            if not guard or self.truth(guard, inner, crisp=True):
                truths.append(self.truth(body, inner))
        return AGGREGATORS[aggregator](truths) if truths else float(quantifier == "forall")

    def connect(self, connective, a, b):
        both, either = NORMS[self.theory.semantics]
        implies = IMPLICATIONS[self.theory.implication]
        same = both(implies(a, b), implies(b, a))
        return {"&": both(a, b), "|": either(a, b), "->": implies(a, b), "<->": same}.get(
            connective, 1 - same
        )

    def truth(self, formula, bound, crisp=False):
        head, *parts = formula
        if head == "!":
            return 1 - self.truth(parts[0], bound, crisp)
        if head in CONNECTIVES:
            return self.connect(head, *(self.truth(part, bound, crisp) for part in parts))
        if head in COMPARISONS and isinstance(parts[1], float):
            return float(COMPARISONS[head](self.truth(parts[0], bound), parts[1]))
        if head in COMPARISONS:
            places = (self.values(parts[0]).index(self.close(part, bound)) for part in parts)
            return float(COMPARISONS[head](*places))
        if head in ("forall", "exists"):
            truth = self.quantify(head, *parts, bound)
        else:
            atom = self.close(formula, bound)
            if atom not in self.atoms:
                self.atoms[atom] = self.atom(atom)
            truth = self.atoms[atom]
        return float(truth > 0.5) if crisp else truth
