"""The rules of `sarm`, with their supports and confidences."""

from fractions import Fraction
from random import Random

import plain_miners
import pytest
from mining_helpers import by_sarm, rules_of
from random_traces import SHARES, random_case
from world_helpers import SPECS


@pytest.mark.parametrize("seed", range(200))
def test_the_rules_are_those_of_brute_force(seed):
    traces, minsup = random_case(seed, states=6, counts=[1, 4, 6, 12, 20, 70])
    minconf = Random(-seed).choice([0, 0, *SHARES])
    hierarchy = by_sarm(traces, minsup, minconf)
    expected = plain_miners.rules(traces, minsup, minconf)
    assert rules_of(hierarchy) == expected
    assert len(hierarchy.rules) == len(expected)


def test_a_pair_counts_only_the_traces_that_hold_both():
    hierarchy = by_sarm([["key", "door"], ["key", "gem"], ["gem"]], "1/3")
    measures = (Fraction(1, 3), Fraction(1, 2))
    assert rules_of(hierarchy) == {("key", "door"): measures, ("key", "gem"): measures}


def test_an_order_goes_by_first_visits():
    assert list(rules_of(by_sarm([["a", "b", "a"]], 1))) == [("a", "b")]


def test_the_confidence_of_s1_to_s58_in_the_worked_example_is_a_half():
    """The paper prints 1/6. The other states go, or they would fit into the premise."""
    lines = (SPECS / "worked_example.txt").read_text(encoding="utf-8").splitlines()
    traces = [[s for s in line.split() if s in ("s1", "s58")] + ["end"] for line in lines]
    assert rules_of(by_sarm(traces, "1/6"))["s1", "s58"] == (Fraction(1, 6), Fraction(1, 2))
