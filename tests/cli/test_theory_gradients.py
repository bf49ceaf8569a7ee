"""Compiled theories against the obvious evaluator: truths, and gradients by finite differences."""

import math
import random

import pytest
from machine import SANITIZED
from real_logic import AGGREGATORS, CONNECTIVES, Evaluation, Theory, dot, read_model, write_model

RATE, STEP = 100, 1e-6
STRICT = "-Wall -Wextra -Wshadow -Wpedantic -Werror"


def forall(binders, body, guard=None, by="mean"):
    return ("forall", by, binders.split(), guard, body)


def exists(binders, body, guard=None, by="max"):
    return ("exists", by, binders.split(), guard, body)


def true(*formulas):
    return [(1, 1, formula) for formula in formulas]


def names(stem, count):
    return [f"{stem}{i}" for i in range(1, count + 1)]


def compile_theory(ltlfc, program, cc, theory, folder):
    (folder / "theory.ltn").write_text(theory.text())
    environment = {"CFLAGS": " ".join([*cc.command[1:], STRICT, *(["-O0"] if SANITIZED else [])])}
    ltlfc("build", folder / "theory.ltn", "-o", folder / "theory", env=environment)
    return program(folder / "theory")


def step_from(trainer, model, folder, *options):
    trainer("train", "--model", model, "--steps", 1, "--out", folder, *options)
    return read_model(folder / "model.safetensors")[2]


def gradient_of(before, after):
    """Undoes RMSProp's first step, which is RATE g / sqrt(0.9 + 0.1 g^2)."""
    steps = ((a - b) / RATE for a, b in zip(before, after, strict=True))
    return [step * math.sqrt(0.9 / (1 - 0.1 * step**2)) for step in steps]


def random_weights(trainer, folder, chance, fixed):
    """Large enough that no tanh is nearly linear, with each W far from symmetric."""
    trainer("train", "--steps", 0, "--out", folder)
    metadata, shapes, tensors = read_model(folder / "model.safetensors")
    for name, elements in tensors.items():
        spread = {"W": 0.25, "u": 1}.get(name[-1], 0.6)
        tensors[name] = [
            x if (name, i) in fixed else chance.gauss(0, spread) for i, x in enumerate(elements)
        ]
    return write_model(folder / "start.safetensors", metadata, shapes, tensors), tensors


def check(trainer, theory, folder, fixed=()):
    chance = random.Random(5)
    model, tensors = random_weights(trainer, folder, chance, fixed)
    result, expected = trainer.json("query", "--model", model), Evaluation(theory, tensors)
    truths = [result["rules"][f"r{i}"] for i in range(len(theory.rules))]
    assert truths == pytest.approx(expected.truths, abs=2e-5)
    assert result["satisfaction"] == pytest.approx(expected.satisfaction, abs=2e-5)

    before = step_from(trainer, model, folder, "--rate", 0)
    after = step_from(trainer, model, folder, "--rate", RATE, "--penalty", 0)
    moved = set()
    for name, elements in tensors.items():
        gradient = gradient_of(before[name], after[name])
        assert all(gradient[i] == 0 for tensor, i in fixed if tensor == name)
        way = [0 if (name, i) in fixed else chance.gauss(0, 1) for i in range(len(elements))]
        nudged = [x + STEP * d for x, d in zip(elements, way, strict=True)]
        ahead = Evaluation(theory, tensors | {name: nudged})
        slope = (expected.satisfaction - ahead.satisfaction) / STEP
        size = math.hypot(*gradient)
        assert size > 0 or not elements, name
        assert dot(gradient, way) == pytest.approx(slope, abs=1e-3 * size), name
        moved |= {i for i, truth in enumerate(ahead.truths) if truth != expected.truths[i]}
    assert moved == set(range(len(theory.rules))), "a rule without a gradient tests nothing"


@pytest.mark.parametrize(
    ("semantics", "implication", "setting", "overall"),
    [
        ("lukasiewicz", "lukasiewicz", "", "harmonic"),
        ("product", "reichenbach", "", "pmean_error"),
        ("godel", "kleene_dienes", "", "mean"),
        ("product", "goguen", "set implication = goguen", "pmean(3)"),
        ("godel", "godel", "set implication = godel", "mean"),
    ],
)
def test_connectives_and_aggregators(
    ltlfc, program, cc, tmp_path, semantics, implication, setting, overall
):
    p, q, r = ("P", "x"), ("P", "y"), ("R", "x", "y")
    rules = true(
        *(forall("x y", (connective, r, ("!", q))) for connective in CONNECTIVES),
        *(forall("x", exists("y", r, by=by), by=by) for by in AGGREGATORS),
        forall("x y", r, guard=("&", ("!=", "x", "y"), ("|", p, ("<", "y", "a3")))),
        forall("x y", r, guard=("xor", (">=", r, 0.4), ("->", p, ("<->", q, ("==", "x", "a1"))))),
        forall("x", p, guard=("!", exists("y", ("&", r, ("==", "y", "a1")), ("<", "y", "x")))),
        forall(
            "x", ("&", exists("y", r, ("<", "y", "x")), forall("y", r, ("<", "x", "y"))), by="max"
        ),
        ("<->", ("P", "a2"), forall("x", exists("y", forall("z", ("|", r, ("R", "z", "x")))))),
    )
    rules += [(0, 0.01, forall("x", p)), (0, 1, exists("x", p)), (0.95, 0.99, ("!", ("P", "a1")))]
    theory = Theory(
        f"domain a[2] {{ a1..a5 }} predicate P(a) = tensor(3), R(a, a) = tensor(3) {setting}",
        constants={"a": names("a", 5)},
        variables=dict.fromkeys("xyz", "a"),
        groundings={"P": "tensor", "R": "tensor"},
        rules=rules,
        semantics=semantics,
        implication=implication,
        overall=overall,
    )
    check(compile_theory(ltlfc, program, cc, theory, tmp_path), theory, tmp_path)


def test_groundings(ltlfc, program, cc, tmp_path):
    """Each on a grid and on a list of tuples, with widths below and above one vector's."""
    theory = Theory(
        """
        domain a[3] { a1, a2 = [0.5, -1, 0.25], a3, a4 }
        domain b[9] { b1..b4 }
        domain c[2] { c1..c70 }
        function f(a, b) -> a, g(a) -> b = affine, s(a, a) -> a = sum
        predicate R(a, b) = tensor(2), T(a, a, a) = tensor(2), L(c, c) = tensor(7), Z = tensor(2)
        predicate M(a, b) = mlp(9, 2), N(c, a) = mlp(3), Cos(a, a) = cosine, G(a, b) = given
        """,
        constants={"a": names("a", 4), "b": names("b", 4), "c": names("c", 70)},
        variables={"x": "a", "y": "a", "z": "a", "u": "b", "v": "c", "w": "c"},
        groundings=dict.fromkeys("RTLZ", "tensor")
        | dict(f="affine", g="affine", s="sum", M="mlp", N="mlp", Cos="cosine", G="given"),
        rules=true(
            forall("x u", ("->", ("R", "x", "u"), ("M", "x", "u"))),
            forall("x y", ("T", "x", "y", "x")),
            forall("x u", ("Cos", ("s", ("f", "x", "u"), "a2"), "x")),
            forall("x y", ("Cos", "x", "y")),
            forall("x y", ("R", ("s", "x", "x"), ("g", "y"))),
            forall("xu", ("M", ("f", ("f", "x", "u"), ("g", "a3")), "u")),
            forall("x u", ("R", "x", "u"), guard=("G", "x", "u")),
            forall("vw", ("&", ("L", "v", "w"), ("Z",))),
            forall("v", ("N", "v", ("s", "a1", "a4"))),
            ("L", "c3", "c66"),
            ("!", ("L", "c70", "c1")),
        ),
        semantics="product",
        implication="reichenbach",
        overall="mean",
        given=(("G", "a3", "b2"), ("G", "a1", "b4")),
    )
    fixed = {("domain.a", i) for i in (3, 4, 5)}
    check(compile_theory(ltlfc, program, cc, theory, tmp_path), theory, tmp_path, fixed)


def test_variables_range_over_terms_to_the_stated_depth(ltlfc, program, cc, tmp_path):
    terms = ["a1"]
    for _ in range(2):
        terms = ["a1", *(("f", t) for t in terms), *(("s", t, u) for t in terms for u in terms)]
    theory = Theory(
        """
        set depth = 2
        domain a[2] { a1 }
        function f(a) -> a, s(a, a) -> a = sum
        predicate R(a, a) = tensor(2)
        """,
        constants={"a": ["a1"]},
        variables={"x": "a", "y": "a"},
        groundings={"R": "tensor", "f": "affine", "s": "sum"},
        rules=true(
            forall("x y", ("R", "x", "y")), forall("x", ("R", ("f", "x"), "x")), ("R", "a1", "a1")
        ),
        terms={"a": terms[1:]},
    )
    trainer = compile_theory(ltlfc, program, cc, theory, tmp_path)
    check(trainer, theory, tmp_path)

    # The penalty alone tells these two steps apart, and Adam's first step is the rate's length.
    model = tmp_path / "start.safetensors"
    start, plain, penalised, adam = (
        step_from(trainer, model, tmp_path, "--rate", rate, *options)["predicate.R.V"]
        for rate, *options in [
            (0,),
            (RATE, "--penalty", 0),
            (RATE, "--penalty", 0.3),
            (0.5, "--penalty", 0, "--optimiser", "adam"),
        ]
    )
    gradient = gradient_of(start, plain)
    expected = [g + 2 * 0.3 * x / len(theory.rules) for g, x in zip(gradient, start, strict=True)]
    assert gradient_of(start, penalised) == pytest.approx(expected, rel=1e-3)
    expected = [x - math.copysign(0.5, g) for g, x in zip(gradient, start, strict=True)]
    assert adam == pytest.approx(expected, abs=1e-3)
