"""Holds `chokepoints` to a search of every set, on opaque traces."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import pairwise

import plain_miners
import pytest
from mining_helpers import by_chokepoints
from random_traces import branching_case, random_case

SEEDS = range(400)


@cache
def solved(seed):
    counts = [1, 3, 8, 20, 64, 65, 130]
    traces, support = random_case(seed, 10, counts) if seed % 3 else branching_case(seed, counts)
    case = (traces, support, 1 + seed % 4)
    return case, plain_miners.waypoints(*case)


def waypoints(hierarchy):
    return [(tuple(e.at["state"] for e in step.exits), step.support) for step in hierarchy.steps]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_waypoints_are_those_of_brute_force(seed):
    case, expected = solved(seed)
    hierarchy = by_chokepoints(*case)
    assert waypoints(hierarchy) == expected
    assert all(later.after == (earlier.id,) for earlier, later in pairwise(hierarchy.steps))
    assert len({subtask.id for subtask in hierarchy.subtasks}) == len(hierarchy.subtasks)


def test_the_random_traces_call_for_every_kind_of_set():
    seen = Counter(
        (len(states), support == 1, len(traces) > 64)
        for (traces, *_), expected in map(solved, SEEDS)
        for states, support in expected
    )
    assert len(seen) == 4 * 2 * 2, seen


@pytest.mark.parametrize(
    ("traces", "support", "expected"),
    [
        pytest.param(["SaE", "SaE"], 1, [("a", 1)], id="no shared start and no ending"),
        pytest.param(["aE", "bE"], 1, [("ab", 1)], id="starts that differ count"),
        pytest.param(["SabaE"], 1, [("a", 1)], id="a loop is in neither half"),
        pytest.param(["SacE", "SadE", "SbeE"], "2/3", [("a", "2/3"), ("cd", 1)], id="a miss drops"),
    ],
)
def test_the_traces_split_as_documented(traces, support, expected):
    expected = [(tuple(states), Fraction(share)) for states, share in expected]
    assert waypoints(by_chokepoints(traces, support, 2)) == expected
