"""A miner that meets a limit refuses, and gives no partial answer."""

from itertools import combinations, permutations

import pytest
from mining_helpers import plan_of, run_lines

from hstlang.diagnostics import HstError


@pytest.mark.parametrize(
    ("traces", "count", "what"),
    [
        (list(combinations("abcde", 4)), 30, "itemsets"),
        (list(permutations("abcd")), 60, "orders"),
    ],
)
def test_max_patterns_refuses_one_pattern_too_many(tmp_path, traces, count, what):
    lines, out = list(map(" ".join, traces)), tmp_path / "out"
    settings = "minsup: 0.01, minconf: 0, subgoals: all, max_patterns: "
    with pytest.raises(HstError, match=f"more than {count - 1} .*{what}") as refusal:
        run_lines(tmp_path, lines, "sarm", f"{settings}{count - 1}", out=out)
    assert "max_patterns" in refusal.value.diagnostics[0].hint
    assert not out.exists()
    whole = plan_of(run_lines(tmp_path, lines, "sarm", f"{settings}1e6"))
    assert plan_of(run_lines(tmp_path, lines, "sarm", f"{settings}{max(count, 60)}")) == whole


def test_max_sets_gives_the_whole_answer_or_none(tmp_path):
    lines = [f"start door {' '.join(cells)} end" for cells in combinations("abcdef", 3)]
    whole = plan_of(run_lines(tmp_path, lines, "chokepoints", "max_size: 4"))
    assert [len(step.exits) for step in whole.steps] == [1, 4]
    refused = []
    for limit in (2**power for power in range(24)):
        try:
            results = run_lines(tmp_path, lines, "chokepoints", f"max_size: 4, max_sets: {limit}")
        except HstError as refusal:
            assert "max_sets" in refusal.diagnostics[0].hint
            refused.append(True)
        else:
            assert plan_of(results) == whole
            refused.append(False)
    assert refused[0] and not refused[-1]
    assert refused == sorted(refused, reverse=True)


def test_too_many_subgoals_are_refused(tmp_path):
    line = " ".join(f"s{n}" for n in range(1001))
    with pytest.raises(HstError, match="1,001 subgoals"):
        run_lines(tmp_path, [line], "sarm", "subgoals: all")
