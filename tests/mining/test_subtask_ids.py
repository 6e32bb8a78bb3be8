"""An id comes from what a subtask is."""

import re

import pytest
from mined_worlds import NEAR_OPTIMAL, WALKS, hierarchy_of, spec_text, world_text
from mining_helpers import by_chokepoints, run_text


def ids(results):
    return {
        name: [[(step.id, step.after) for step in each.steps] for each in plan.hierarchies]
        for name, plan in results.plans.items()
    }


@pytest.mark.parametrize("traces", [WALKS, NEAR_OPTIMAL], ids=["walked", "near optimal"])
@pytest.mark.parametrize(
    ("name", "phases"),
    [
        ("to_and_fro", {"alpha": "delta", "beta": "gamma", "gamma": "beta", "delta": "alpha"}),
        ("errands", {"waiting": "empty", "riding": "full"}),
        ("alternatives", {"locked": "shut", "open": "ajar"}),
    ],
)
def test_renaming_phases_changes_no_id(tmp_path, name, phases, traces):
    text = spec_text(world_text(name), traces)
    renamed = re.sub("|".join(phases), lambda found: phases[found[0]], text)
    assert renamed != text
    assert ids(run_text(tmp_path, renamed)) == ids(run_text(tmp_path, text))


@pytest.mark.parametrize("miner", ["sarm(runs) { subgoals: bottlenecks }", "chokepoints(runs)"])
def test_twins_add_the_nearest_earlier_subtask_that_tells_them_apart(tmp_path, miner):
    steps = hierarchy_of(tmp_path, "to_and_fro", miner).steps
    assert [step.id for step in steps if step.id.startswith(("press", "reach-D"))] == [
        "press-1",
        "reach-D-after-press-1",
        "press-2",
        "reach-D-after-press-2",
        "press-3",
        "reach-D-after-press-3",
        "press-4",
    ]


def test_twins_with_nothing_else_between_them_add_their_values(tmp_path):
    steps = hierarchy_of(tmp_path, "counter", "sarm(runs)").steps
    assert [step.id for step in steps] == ["mine-c", "mine-c-ore-2", "reach-G"]


def test_a_name_that_spells_another_id_does_not_clash():
    traces = [["a-or-b", "a", "end"], ["a-or-b", "b", "end"]]
    first, second = by_chokepoints([["start", *trace] for trace in traces], 1, 2).steps
    assert first.id != second.id
    assert second.after == (first.id,)
