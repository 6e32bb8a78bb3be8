"""Seeded opaque traces, with shared stretches, swaps, gaps and loops."""

from fractions import Fraction
from itertools import pairwise
from random import Random

NAMES = ("s1", "s10", "s2", "s9", "a", "B", "door", "key", "z", "7")  # not in string order
SHARES = tuple(map(Fraction, ("1", "1", "9/10", "3/4", "2/3", "1/2", "1/3", "1/5")))


def random_case(seed, states, counts):
    """Some traces, and a threshold."""
    random = Random(seed)
    names = random.sample(NAMES, random.randint(3, states))
    routes = [
        random.sample(names, random.randint(2, len(names))) for _ in range(random.randint(1, 6))
    ]
    noise = random.choice([0, 0.05, 0.2, 0.4])
    start = names[:1] * (random.random() < 0.3)
    traces = [
        start + _strayed(random, random.choice(routes), names, noise)
        for _ in range(random.choice(counts))
    ]
    return traces, random.choice(SHARES)


def branching_case(seed, counts):
    """Traces that take one of several states at each of a few forks, and a threshold."""
    random = Random(seed)
    names = random.sample(NAMES, len(NAMES))
    bounds = [0, random.randint(2, 4), random.randint(5, 7), len(names)]
    forks = [names[low:high] for low, high in pairwise(bounds)]
    noise = random.choice([0, 0, 0.03, 0.1])
    traces = [
        [*_strayed(random, list(map(random.choice, forks)), names, noise), "end"]
        for _ in range(random.choice(counts))
    ]
    return traces, random.choice(SHARES[:5])


def _strayed(random, route, names, noise):
    trace = []
    for state in route:
        if random.random() >= noise:
            trace.append(state)
        if random.random() < noise:
            trace.append(random.choice(names))
        if random.random() < noise:
            trace += trace[-3:-1]
    return trace or route
