"""Each run of adjacent, frequent, opaque states is one subgoal."""

from collections import Counter

import plain_miners
import pytest
from mining_helpers import by_sarm, states_of
from random_traces import random_case


@pytest.mark.parametrize("seed", range(150))
def test_a_run_is_stood_for_by_the_state_that_most_traces_enter_it_at(seed):
    traces, minsup = random_case(seed, states=10, counts=[1, 4, 12, 70])
    expected = []
    for run in plain_miners.runs(traces, minsup):
        entries = Counter(next(filter(run.__contains__, t)) for t in traces if run & set(t))
        expected.append(max(sorted(entries), key=entries.get))
    assert sorted(states_of(by_sarm(traces, minsup, subgoals="bottlenecks"))) == sorted(expected)


def test_opaque_states_use_bottlenecks_unless_told_otherwise():
    assert states_of(by_sarm(["1ab2cd3", "4ab5cd6"], 1, subgoals=None)) == ["a", "c"]
