"""Counting and drawing tasks, against listing them all."""

from itertools import product

import pytest
from world_helpers import written

from hstlang.world.tasks import TaskSpace

FLOOR = [cell for cell in product(range(2), range(3)) if cell != (0, 1)]
COLOURS = ["red", "green"]
SPACES = {
    "": [()],
    "a in floor; b in 1..3; c in {red, green}": list(product(FLOOR, [1, 2, 3], COLOURS)),
    "a in (0, 0..2); b in (0, 0..2)": list(product([(0, 0), (0, 2)], repeat=2)),
    "a in floor; b in floor - a; c in floor - a - b": [
        cells for cells in product(FLOOR, repeat=3) if len(set(cells)) == 3
    ],
    "a in 0..3; b in {red, green}; c in 1..a; d in c..2": [
        (a, b, c, d)
        for a, b, c, d in product(range(4), COLOURS, range(4), range(4))
        if 1 <= c <= a and c <= d <= 2
    ],
    "a in floor; b in 0..1; c in (0, 0) - a": [
        (a, b, (0, 0)) for a, b in product(FLOOR, [0, 1]) if a != (0, 0)
    ],
}


def world_with(folder, parameters, layout="2 by 3", more=""):
    tasks = "\n".join(f"task {each}" for each in parameters.split("; ") if each)
    text = f"""world w {{
      layout {layout}
      walls (0, 1)
      {tasks}
      {more}
      start (0, 0)
      phases {{ going -> success at (1, 2) }}
    }}"""
    return written(folder, text)


def listed(tasks):
    return [tuple(value for _, value in task.values) for task in tasks]


@pytest.mark.parametrize("parameters", SPACES)
def test_every_combination_is_a_task_once(parameters, tmp_path):
    space = TaskSpace(world_with(tmp_path, parameters))
    assert space.size == len(SPACES[parameters])
    assert listed(space.draw(space.size + 5, 0)) == sorted(SPACES[parameters])


@pytest.mark.parametrize("parameters", list(filter(None, SPACES)))
def test_fixing_a_parameter_keeps_the_tasks_with_that_value(parameters, tmp_path):
    world, tasks = world_with(tmp_path, parameters), sorted(SPACES[parameters])
    for position, column in enumerate(zip(*tasks, strict=True)):
        for value in set(column):
            space = TaskSpace(world, {"abcd"[position]: value})
            assert space.size == column.count(value)
            assert listed(space.draw(len(tasks), 0)) == [t for t in tasks if t[position] == value]


def test_draws_are_distinct_reproducible_and_even(tmp_path):
    parameters = "a in 0..3; b in {red, green}; c in 1..a; d in c..2"
    world, tasks = world_with(tmp_path, parameters), SPACES[parameters]
    space = TaskSpace(world)
    draws = [listed(space.draw(4, seed)) for seed in range(400)]
    assert all(len(set(draw) & set(tasks)) == 4 for draw in draws)
    assert [listed(TaskSpace(world).draw(4, seed)) for seed in range(10)] == draws[:10]
    for task in tasks:
        assert sum(task in draw for draw in draws) == pytest.approx(400 * 4 / len(tasks), rel=0.3)


def test_a_draw_keeps_to_the_tasks_that_meet_the_condition(tmp_path):
    parameters = "a in floor; b in 1..3; c in {red, green}"
    condition = "rewards { when a in (0..1, 0..2) and (b > 1 or c == red): 1 }"
    world = world_with(tmp_path, parameters, more=condition)
    fitting = {
        (a, b, c)
        for a, b, c in SPACES[parameters]
        if a[0] < 2 and a[1] < 3 and (b > 1 or c == "red")
    }
    space = TaskSpace(world, where=world.rewards[0].trigger.condition)
    assert listed(space.draw(space.size, 0)) == sorted(fitting)
    assert len(set(listed(space.draw(5, 0))) & fitting) == 5


def test_one_task_in_millions_is_found_by_narrowing_the_domains(tmp_path):
    condition = "rewards { when a == (3, 3) and b == (60, 7): 1 }"
    world = world_with(tmp_path, "a in floor; b in floor", layout="70 by 70", more=condition)
    space = TaskSpace(world, where=world.rewards[0].trigger.condition)
    assert listed(space.draw(16, 0)) == [((3, 3), (60, 7))]


def test_a_vast_space_is_counted_and_drawn_from_without_being_listed(tmp_path):
    parameters = "a in floor; b in floor - a; c in floor; d in 1..1000"
    space = TaskSpace(world_with(tmp_path, parameters, layout="20 by 20"))
    assert space.size == 399 * 398 * 399 * 1000
    tasks = listed(space.draw(16, 0))
    assert len(set(tasks)) == 16
    assert all(a != b for a, b, _, _ in tasks)
