"""What a person would expect to be mined from the written worlds."""

import pytest
from mined_worlds import NEAR_OPTIMAL, WALKS, hierarchy_of, spec_text, world_text
from mining_helpers import run_text


@pytest.mark.parametrize("traces", [WALKS, NEAR_OPTIMAL], ids=["walked", "near optimal"])
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("walk_on_key", {"reach-k": (), "reach-G": ("reach-k",)}),
        ("key_that_teleports", {"reach-k": (), "reach-G": ("reach-k",)}),
        ("either_order", {"grab-a": (), "grab-b": (), "grab-G": ("grab-a", "grab-b")}),
        ("slippery", {"press-1": (), "press-2": ("press-1",)}),
    ],
)
def test_sarm_finds_the_required_exits_in_order(tmp_path, name, expected, traces):
    steps = hierarchy_of(tmp_path, name, "sarm(runs)", traces).steps
    assert {step.id: step.after for step in steps} == expected
    assert {(step.verdict, step.needs) for step in steps} == {("required", "all")}


def test_alternatives_are_avoidable_apart_and_required_together(tmp_path):
    apart = hierarchy_of(tmp_path, "alternatives", "sarm(runs) { minsup: 0.2 }")
    assert (apart["press-a"].verdict, apart["press-b"].verdict) == ("avoidable", "avoidable")
    assert (apart["press-G"].after, apart["press-G"].needs) == (("press-a", "press-b"), "any")
    together = hierarchy_of(tmp_path, "alternatives", "chokepoints(runs)")
    assert together["press-a-or-b"].verdict == "required"


def test_an_exit_leaves_out_the_variables_that_it_does_not_depend_on(tmp_path):
    hierarchy = hierarchy_of(tmp_path, "lives", "sarm(runs)", WALKS)
    [grab] = hierarchy["grab-k"].exits
    assert (grab.at, grab.action) == ({"row": 2, "col": 0, "has_key": False}, "grab")
    assert hierarchy["grab-k"].support == 1


@pytest.mark.parametrize("name", ["walk_on_key", "key_that_teleports"])
def test_a_key_that_is_walked_on_needs_no_action(tmp_path, name):
    [exit_] = hierarchy_of(tmp_path, name, "sarm(runs)")["reach-k"].exits
    assert (exit_.action, exit_.place) == (None, "k")


def test_fuel_makes_no_exit_of_every_move(tmp_path):
    hierarchy = hierarchy_of(tmp_path, "fuel", "sarm(runs)")
    assert "F" in [exit_.place for step in hierarchy.steps for exit_ in step.exits]
    assert len(hierarchy.steps) <= 3


def test_a_doorway_that_every_trace_takes_may_be_avoidable(tmp_path):
    [doorway] = hierarchy_of(tmp_path, "two_routes", "sarm(runs)").steps
    assert (doorway.id, doorway.support, doorway.verdict) == ("reach-A", 1, "avoidable")
    assert (3, 3) in [(state["row"], state["col"]) for state in doorway.detour.states]


def test_a_pooled_subtask_is_required_only_in_some_tasks(tmp_path):
    hierarchy = hierarchy_of(tmp_path, "errands", "sarm(runs) { minsup: 0.5 }")
    assert [step.id for step in hierarchy.steps] == [
        "pickup-a",
        "pickup-b",
        "dropoff-a",
        "dropoff-b",
    ]
    assert {(step.verdict, step.required_in) for step in hierarchy.steps} == {("avoidable", (2, 4))}


def test_each_task_requires_its_own_exits(tmp_path):
    miners = {"plan": "sarm(runs) { per_task: true }"}
    results = run_text(tmp_path, spec_text(world_text("errands"), NEAR_OPTIMAL, miners))
    hierarchies = results.plans["plan"].hierarchies
    assert len(hierarchies) == 4
    for hierarchy in hierarchies:
        found = [(e.action, e.cell, step.verdict) for step in hierarchy.steps for e in step.exits]
        assert found == [
            ("pickup", hierarchy.task["source"], "required"),
            ("dropoff", hierarchy.task["target"], "required"),
        ]
