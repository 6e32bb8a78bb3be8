"""Random expressions, each both as spec text and as a function of a plain world's scope."""

import operator
from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import NamedTuple

OR, AND, NOT, COMPARISON, UNION, RANGE, SUM, PRODUCT, ATOM = range(9)
OPERATORS = {
    "or": (OR, operator.or_),
    "and": (AND, operator.and_),
    "==": (COMPARISON, operator.eq),
    "!=": (COMPARISON, operator.ne),
    "<": (COMPARISON, operator.lt),
    "<=": (COMPARISON, operator.le),
    ">": (COMPARISON, operator.gt),
    ">=": (COMPARISON, operator.ge),
    "in": (COMPARISON, frozenset.issubset),
    "|": (UNION, operator.or_),
    "..": (RANGE, lambda low, high: range(int(low), int(high) + 1)),
    "+": (SUM, operator.add),
    "-": (SUM, operator.sub),
    "*": (PRODUCT, operator.mul),
    "/": (PRODUCT, Fraction),
}
FRACTIONS = ("0.1", "0.2", "0.3", "10%", "1e-1", "2.5", "-0.5")


class Expression(NamedTuple):
    text: str
    function: Callable
    level: int = ATOM  # how tightly the text binds

    def __call__(self, scope):
        return self.function(scope)

    def __str__(self):
        return self.text

    def within(self, level):
        """The text, in brackets only if precedence calls for them."""
        return self.text if self.level >= level else f"({self.text})"


def constant(text, value):
    return Expression(text, lambda _: value)


def named(name):
    return Expression(name, operator.itemgetter(name))


def literal(text):
    text = str(text)
    value = Fraction(text[:-1]) / 100 if text.endswith("%") else Fraction(text)
    return constant(text, int(value) if value.denominator == 1 else value)


def cell(row, col):
    return constant(f"({row}, {col})", frozenset({(row, col)}))


def symbols(names):
    return constant("{" + ", ".join(names) + "}", names)


def binary(left, sign, right):
    level, function = OPERATORS[sign]
    text = f"{left.within(level + (level == COMPARISON))} {sign} {right.within(level + 1)}"
    first, second = left.function, right.function
    return Expression(text, lambda scope: function(first(scope), second(scope)), level)


def negation(operand):
    return Expression(f"not {operand.within(NOT)}", lambda scope: not operand(scope), NOT)


ROW = Expression("row", lambda scope: min(scope["here"])[0])
COL = Expression("col", lambda scope: min(scope["here"])[1])


class Vocabulary:
    """Makes expressions from the names that it has been told of so far."""

    def __init__(self, random, floor, marks):
        self.random = random
        self.cells = sorted(floor)
        self.places = [constant("floor", floor), *marks]
        self.numbers = []
        self.truths = []
        self.symbols = []  # (name, domain)

    def spot(self):
        return cell(*self.random.choice(self.cells))

    def place(self, depth=1):
        roll = self.random.random()
        if depth and roll < 0.35:
            sign = self.random.choice("||-")
            return binary(self.place(depth - 1), sign, self.place(depth - 1))
        if roll < 0.75:
            return self.random.choice(self.places)
        if roll < 0.88:
            return self.spot()
        corners = zip(*self.random.choices(self.cells, k=2), strict=True)
        (top, bottom), (left, right) = map(sorted, corners)
        cells = frozenset(product(range(top, bottom + 1), range(left, right + 1)))
        return constant(f"({top}..{bottom}, {left}..{right})", cells)

    def destination(self):
        """A place that has some floor."""
        return binary(self.place(), "|", self.spot())

    def number(self, depth=2):
        random = self.random
        if depth and random.random() < 0.55:
            sign = random.choice("+-*/")
            right = self._divisor() if sign == "/" else self.number(depth - 1)
            return binary(self.number(depth - 1), sign, right)
        if self.numbers and random.random() < 0.6:
            return random.choice(self.numbers)
        return literal(random.choice([0, 1, 2, 3, random.choice(FRACTIONS)]))

    def truth(self, depth=2):
        random = self.random
        if depth and random.random() < 0.45:
            if random.random() < 0.3:
                return negation(self.truth(depth - 1))
            sign = random.choice(["and", "and", "or", "or", "==", "!="])
            return binary(self.truth(depth - 1), sign, self.truth(depth - 1))
        kind = random.choice(["name", "symbol", "place", "number", "number", "exact"])
        if kind == "name" and self.truths:
            return random.choice(self.truths)
        if kind == "symbol" and self.symbols:
            name, domain = random.choice(self.symbols)
            return binary(named(name), random.choice(["==", "!="]), self.symbol(domain))
        if kind == "place":
            return binary(self.place(0), random.choice(["in", "in", "==", "!="]), self.place(2))
        sign = random.choice(["==", "!=", "<", "<=", ">", ">="])
        if kind == "exact":  # floats would miss the tie in 1 * 0.1 + 0.2 == 0.3
            tenths = binary(self.number(0), "*", literal("0.1"))
            return binary(binary(tenths, "+", literal("0.2")), sign, literal("0.3"))
        return binary(self.number(1), sign, self.number(1))

    def symbol(self, domain):
        """One of these symbols, or a name that may hold one."""
        names = [name for name, theirs in self.symbols if set(theirs) & set(domain)]
        if names and self.random.random() < 0.4:
            return named(self.random.choice(names))
        symbol = self.random.choice(domain)
        return constant(symbol, symbol)

    def _divisor(self):
        if self.numbers and self.random.random() < 0.5:  # names hold whole numbers only
            return binary(self.random.choice(self.numbers), "+", literal("0.5"))
        return literal(self.random.choice([2, 3, 7]))
