"""The order that `sarm` puts its subtasks in."""

from fractions import Fraction
from itertools import pairwise
from random import Random

import pytest
from mining_helpers import by_sarm, edges_of, rules_of, state_of, states_of
from plain_miners import closure, follows, frequent_states, support
from random_traces import SHARES, random_case


@pytest.fixture(params=range(150))
def case(request):
    traces, minsup = random_case(request.param, states=8, counts=[3, 6, 12, 20])
    minconf = Random(-request.param).choice([0, 0, *SHARES])
    return traces, minsup, by_sarm(traces, minsup, minconf)


def test_every_frequent_subgoal_is_under_the_root(case):
    traces, minsup, hierarchy = case
    expected = {state: support(traces, state) for state in frequent_states(traces, minsup)}
    assert {state_of(step.id): step.support for step in hierarchy.steps} == expected
    assert sorted(map(state_of, hierarchy["root"].children)) == sorted(expected)


def test_the_graph_is_the_reduced_order_of_the_rules(case):
    traces, minsup, hierarchy = case
    edges, listed = edges_of(hierarchy), states_of(hierarchy)
    assert all(listed.index(one) < listed.index(other) for one, other in edges)  # so no cycle

    ruled = closure(pair for order in rules_of(hierarchy) for pair in pairwise(order))
    one_way = {(a, b) for a, b in ruled if support(traces, a, b) >= minsup > support(traces, b, a)}
    cycles = closure(one_way)
    kept = {(a, b) for a, b in one_way if (b, a) not in cycles}
    assert edges <= kept
    # An optional subgoal is left out where it would seem to stand in for one that is not.
    optional = {
        (one, other)
        for one, other in kept
        if any(
            follows(trace, (sure, other)) and not follows(trace, (one, other))
            for sure, later in edges
            if later == other
            for trace in traces
        )
        and hierarchy[f"reach-{other}"].needs == "all"
    }
    assert closure(edges | optional) == closure(kept)

    order = closure(edges)
    for one, other in edges:
        between = [state for state in listed if (one, state) in order and (state, other) in kept]
        direct = [
            trace
            for trace in traces
            if follows(trace, (one, other))
            and not any(follows(trace, (one, state, other)) for state in between)
        ]
        assert Fraction(len(direct), len(traces)) >= minsup


def test_a_subtask_needs_any_only_if_a_trace_did_without_some(case):
    traces, _, hierarchy = case
    for step in hierarchy.steps:
        pairs = [(state_of(earlier), state_of(step.id)) for earlier in step.after]
        mixed = any({follows(trace, pair) for pair in pairs} == {True, False} for trace in traces)
        assert step.needs == ("any" if mixed else "all")


def test_one_long_trace_is_a_chain():
    trace = [f"s{n}" for n in range(28)]
    hierarchy = by_sarm([trace], "0.9", "0.9")
    assert states_of(hierarchy) == trace
    assert edges_of(hierarchy) == set(pairwise(trace))


def test_subgoals_in_either_order_stand_side_by_side():
    hierarchy = by_sarm(["abz", "baz"], "1/2", "1/2")
    assert edges_of(hierarchy) == {("a", "z"), ("b", "z")}
    assert hierarchy["reach-z"].needs == "all"


def test_what_follows_alternatives_needs_any():
    hierarchy = by_sarm(["az", "bz"], "1/2", "1/2")
    assert edges_of(hierarchy) == {("a", "z"), ("b", "z")}
    assert hierarchy["reach-z"].needs == "any"


def test_the_subgoals_of_a_longer_cycle_stand_side_by_side():
    hierarchy = by_sarm(["abcz", "bcaz", "cabz"], "2/3")
    assert edges_of(hierarchy) == {("a", "z"), ("b", "z"), ("c", "z")}


@pytest.mark.parametrize(("skipping", "skips"), [(2, {("a", "z")}), (1, set())])
def test_a_skip_stays_only_if_enough_traces_take_it(skipping, skips):
    hierarchy = by_sarm(["az"] * skipping + ["abz"] * (4 - skipping), "1/2")
    assert edges_of(hierarchy) == {("a", "b"), ("b", "z"), *skips}


def test_an_optional_subtask_never_stands_in_for_a_needed_one():
    traces = [list(trace) for trace in ("akxG", "axkG", "akxG", "axkG", "akG")]
    goal = by_sarm(traces, Fraction(2, 5), Fraction(9, 10))["reach-G"]
    assert (goal.after, goal.needs) == (("reach-k",), "all")
