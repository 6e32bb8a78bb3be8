"""Thresholds are exact, and the one that a warning names finds something."""

import re
from fractions import Fraction

import pytest
from mining_helpers import edges_of, plan_of, rules_of, run_lines, states_of
from random_traces import random_case


@pytest.mark.parametrize("threshold", ["0.28", "28%", "7/25"])
@pytest.mark.parametrize(("count", "kept"), [(7, True), (6, False)])
class TestSevenOfTwentyFive:
    def test_a_subgoal(self, tmp_path, threshold, count, kept):
        lines = [f"start{n} {'key' * (n < count)} end{n}" for n in range(25)]
        plan = plan_of(run_lines(tmp_path, lines, "sarm", f"minsup: {threshold}"))
        assert states_of(plan) == ["key"] * kept

    def test_an_order(self, tmp_path, threshold, count, kept):
        lines = ["key door"] * count + ["key"] * 9 + ["door"] * (16 - count)
        settings = f"minsup: {threshold}, minconf: 0, subgoals: all"
        plan = plan_of(run_lines(tmp_path, lines, "sarm", settings))
        assert list(rules_of(plan)) == [("key", "door")] * kept

    def test_a_chokepoint(self, tmp_path, threshold, count, kept):
        lines = [f"start {'key' * (n < count)} end" for n in range(25)]
        plan = plan_of(run_lines(tmp_path, lines, "chokepoints", f"support: {threshold}"))
        assert [step.support for step in plan.steps] == [Fraction(7, 25)] * kept


@pytest.mark.parametrize(("minconf", "kept"), [("0.75", True), ("0.7500000000000000001", False)])
def test_a_confidence_of_three_in_four_just_meets_075(tmp_path, minconf, kept):
    lines = ["key door"] * 3 + ["key", "gem"]  # 0.6 / 0.8 < 0.75 in floats
    settings = f"minsup: 0.6, minconf: {minconf}, subgoals: all"
    plan = plan_of(run_lines(tmp_path, lines, "sarm", settings))
    assert states_of(plan) in (["key", "door"], ["door", "key"])
    assert list(edges_of(plan)) == [("key", "door")] * kept


@pytest.mark.parametrize(
    ("miner", "threshold", "others"),
    [
        ("sarm", "minsup", "subgoals: all"),
        ("sarm", "minsup", "subgoals: bottlenecks"),
        ("chokepoints", "support", "max_size: 1"),
        ("chokepoints", "support", "max_size: 2"),
    ],
)
def test_the_threshold_that_a_warning_names_finds_something(tmp_path, miner, threshold, others):
    warned = 0
    for seed in range(60):
        lines = list(map(" ".join, random_case(seed, states=10, counts=[7, 16, 30])[0]))
        results = run_lines(tmp_path, lines, miner, f"{threshold}: 1, {others}")
        assert bool(results.warnings) != bool(plan_of(results).steps)
        for warning in results.warnings:
            if advice := re.match(f"`({threshold}: .*?)`", warning.hint):
                assert plan_of(run_lines(tmp_path, lines, miner, f"{advice[1]}, {others}")).steps
                warned += 1
    assert warned >= 5


def test_a_warning_says_when_no_threshold_would_help(tmp_path):
    [warning] = run_lines(tmp_path, ["start end"] * 2, "chokepoints", "support: 0.01").warnings
    assert "No threshold" in warning.hint


def test_exits_of_opaque_states_earn_a_hint_that_works(tmp_path):
    lines = ["a key b", "c key d"]
    [warning] = run_lines(tmp_path, lines, "sarm", "subgoals: exits").warnings
    [advice] = re.findall("`(.*?)`", warning.hint)
    assert states_of(plan_of(run_lines(tmp_path, lines, "sarm", advice))) == ["key"]
