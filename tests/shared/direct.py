"""A second reading of the spec language, by its definitions, that shares nothing with ltlfc.

It takes what the FRET and Timescales corpora use. A trace is a list of dictionaries.
"""

import math
import operator
import re

TOKEN = re.compile(r"\[\d+\.\.\d*\]|\d+\.?\d*(?:e-?\d+)?|\w+|<->|->|[<>!]=|\S")
LEVELS = [["<->"], ["->"], ["|"], ["xor"], ["&"], ["U", "R", "S"], None]
LEVELS += [["<", "<=", ">", ">=", "=", "!="], ["+", "-"], ["*", "/"]]
PREFIXES = ["!", "X", "Y", "WY", "F", "G", "O", "H"]
POINTWISE = {
    "<->": operator.eq,
    "->": lambda a, b: b or not a,
    "|": operator.or_,
    "xor": operator.ne,
    "&": operator.and_,
    "!": operator.not_,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "!=": lambda a, b: a < b or a > b,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: a / b if b else math.nan,
    "abs": abs,
    "sin": math.sin,
    "cos": math.cos,
    "sqrt": lambda a: math.sqrt(a) if a >= 0 else math.nan,
}


def negated(steps):
    return [not step for step in steps]


def until(way, goal, least, most):
    way, goal = bytes([*way, False]), bytes(goal)
    lasts = (min(now + most, way.index(False, now)) for now in range(len(goal)))
    return [goal.find(True, now + least, last + 1) >= 0 for now, last in enumerate(lasts)]


def apply(name, window, *operands):
    a, b = operands[0], operands[-1]
    if name in POINTWISE:
        return [POINTWISE[name](*values) for values in zip(*operands, strict=True)]
    if name in ("G", "H", "R"):
        dual = {"G": "F", "H": "O", "R": "U"}[name]
        return negated(apply(dual, window, *map(negated, operands)))
    if name in ("O", "S"):
        mirror = {"O": "F", "S": "U"}[name]
        return apply(mirror, window, *(steps[::-1] for steps in operands))[::-1]
    if name in ("F", "U"):
        return until(a if name == "U" else [True] * len(a), b, *window)
    return [*a[1:], False] if name == "X" else [b[0] if name == "prev" else name == "WY", *a[:-1]]


class Evaluator:
    def __init__(self, formula, trace):
        self.tokens = ["", *reversed(TOKEN.findall(formula))]
        self.trace = trace

    def window(self):
        if not self.tokens[-1].startswith("["):
            return 0, len(self.trace)
        least, most = self.tokens.pop()[1:-1].split("..")
        return int(least), int(most or len(self.trace))

    def level(self, depth):
        if depth == len(LEVELS):
            return self.primary()
        if LEVELS[depth] is None and self.tokens[-1] in PREFIXES:
            return apply(self.tokens.pop(), self.window(), self.level(depth))
        steps = self.level(depth + 1)
        while self.tokens[-1] in (LEVELS[depth] or []):
            name, window = self.tokens.pop(), self.window()
            leans_right = name in ("->", "U", "R", "S")
            steps = apply(name, window, steps, self.level(depth + (not leans_right)))
        return steps

    def primary(self):
        token, length = self.tokens.pop(), len(self.trace)
        if token == "(" or self.tokens[-1] == "(":
            if token != "(":
                self.tokens.pop()
            arguments = [self.level(0)]
            while self.tokens.pop() == ",":
                arguments.append(self.level(0))
            return arguments[0] if token == "(" else apply(token, None, *arguments)
        if token in ("true", "false", "last"):
            return [token == "true" or (token == "last" and i == length - 1) for i in range(length)]
        return [float(token) if token[0].isdigit() else step[token] for step in self.trace]


def truths(formula, trace):
    evaluator = Evaluator(formula, trace)
    steps = evaluator.level(0)
    assert evaluator.tokens == [""], formula
    return steps


def holds(formula, trace):
    return truths(formula, trace)[0]
