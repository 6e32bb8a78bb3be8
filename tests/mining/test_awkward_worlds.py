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
