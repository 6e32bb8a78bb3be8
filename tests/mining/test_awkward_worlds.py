"""Corridors in which cells are met again and again."""

from mined_worlds import spec_text
from mining_helpers import plan_of, run_text


def mined(folder, layout, rules, miner="sarm(runs)"):
    lines = [f'layout """\n{layout}\n"""', 'start "S"', *rules, "rewards { otherwise: -1 }"]
    world = "\n".join(["world w {", *lines, "}\n"])
    return plan_of(run_text(folder, spec_text(world, "random_walks(w)", {"plan": miner})))


def test_twins_are_told_apart_by_earlier_twins(tmp_path):
    lines = ['a -> b at "1"', 'b -> c at "2"', 'c -> d at "1"', 'd -> success at "2"']
    ids = [step.id for step in mined(tmp_path, "1.S.2", ["phases {", *lines, "}"]).steps]
    assert len(ids) == 4
    assert ids[2].startswith("reach-1-after-reach-2")
    assert not any("again" in each for each in ids)


def test_a_change_back_to_the_start_state_is_not_required_for_that_alone(tmp_path):
    rules = [
        "var muddy = false",
        'effects {\nat "m": muddy = true\nat "S": muddy = false\n}',
        'phases { * -> success at "G" }',
    ]
    steps = mined(tmp_path, "S.m..G", rules, "sarm(runs) { minsup: 0.3 }").steps
    assert all(step.support == 1 for step in steps if step.verdict == "required")


def test_starts_that_cannot_succeed_stop_no_mining(tmp_path):
    rules = ["moves left, right", "slip 2/3 other", 'phases { * -> success at "G" }']
    assert mined(tmp_path, "S.G#SSS", rules).traces == 25


def test_a_wide_door_is_one_required_subtask(tmp_path):
    layout = "S....#.....\n.....#.....\n...........\n...........\n.....#.....\n.....#....G"
    (door,) = mined(tmp_path, layout, ['phases { * -> success at "G" }']).steps
    assert (door.label, door.verdict) == ("reach (2, 5) or (3, 5)", "required")


def test_the_cell_beside_a_rare_doorway_does_not_stand_in_for_it(tmp_path):
    layout = "....#....\n.........\n....#....\nS...#...G\n....#....\n.........\n....#...."
    rules = ['phases { * -> success at "G" }']
    assert mined(tmp_path, layout, rules, "sarm(runs) { minsup: 1 }").steps == ()
    steps = mined(tmp_path, layout, rules, "sarm(runs) { minsup: 0.3 }").steps
    assert {step.label for step in steps} == {"reach (1, 4)", "reach (5, 4)"}


def test_burning_fuel_is_no_exit_but_filling_up_is(tmp_path):
    rules = [
        "actions fill",
        "var fuel in 0..6 = 4",
        'effects {\non left | right when fuel > 0: fuel = fuel - 1\non fill at "F": fuel = 6\n}',
        'phases {\n* -> success at "G"\n* -> failure on left | right when fuel == 0\n}',
    ]
    fill, goal = mined(tmp_path, "S.F....G", rules).steps
    assert (fill.label, fill.verdict, goal.after) == ("fill at F", "required", ("fill-F",))
    assert [exit_.at for exit_ in fill.exits] == [{"row": 0, "col": 2}]


def test_a_start_cell_is_no_chokepoint_whatever_the_variables_begin_as(tmp_path):
    rules = ["var box in floor = (0, 0..1)", 'phases { * -> success at "G" }']
    steps = mined(tmp_path, "S..G", rules, "chokepoints(runs)").steps
    assert [step.label for step in steps] == ["reach (0, 1)", "reach (0, 2)"]
