"""Proves a subtask required, or finds a path round it."""

from collections.abc import Sequence

import numpy as np
from attrs import evolve

from hstlang.arrays import Ints, Mask
from hstlang.hierarchy import Detour, Exit, Subtask
from hstlang.hierarchy.records import Values
from hstlang.interrupts import checkpoint
from hstlang.world.axes import axes_of
from hstlang.world.tables import Path, Tables


def judged(subtask: Subtask, tasks: Sequence[Tables]) -> Subtask:
    ways = [way for tables in tasks if (way := way_round(subtask.exits, tables))]
    required_in = (len(tasks) - len(ways), len(tasks))
    if not ways:
        return evolve(subtask, verdict="required", required_in=required_in)
    way = min(ways, key=lambda way: len(way.actions))
    task, states = way.tables.task, tuple(map(way.tables.values, way.states))
    detour = Detour(dict(task.values), states, way.actions, f"{way}{task.aside()}")
    return evolve(subtask, verdict="avoidable", required_in=required_in, detour=detour)


def way_round(exits: Sequence[Exit], tables: Tables) -> Path | None:
    """A shortest path from a start to success that meets none of the exits."""
    checkpoint()
    usable = np.ones(len(tables.targets), dtype=bool)
    met = np.zeros(len(tables.states), dtype=bool)
    for exit_ in exits:
        edges = edges_landing(exit_, tables)
        origins, actions = np.divmod(tables.steps[edges], tables.actions)
        if exit_.action:
            meets = actions == tables.world.actions.index(exit_.action)
            meets &= matching(exit_.context, origins, tables)
        else:
            meets = matching(exit_.context, tables.targets[edges], tables)
        if exit_.sets:
            meets &= making(exit_.sets, edges, tables)
        else:
            met |= matching(exit_.at, np.arange(len(met)), tables)
        usable[edges[meets]] = False
    return tables.way_to_success(tables.starts[~met[tables.starts]], usable & ~met[tables.targets])


def edges_landing(exit_: Exit, tables: Tables) -> Ints:
    """The edges whose move ends in the exit's cell."""
    assert exit_.cell
    cell = exit_.cell[0] * tables.world.grid.width + exit_.cell[1]
    return np.flatnonzero((tables.landings == cell)[tables.steps])


def making(change: Values, edges: Ints, tables: Tables) -> Mask:
    """Which edges bring about values that did not hold before."""
    origins = tables.steps[edges] // tables.actions
    return matching(change, tables.targets[edges], tables) & ~matching(change, origins, tables)


def matching(values: Values, states: Ints, tables: Tables) -> Mask:
    result = np.ones(len(states), dtype=bool)
    for column, axis in enumerate(axes_of(tables.world)):
        if axis.name in values:
            result &= tables.states[states, column] == axis.encode(values[axis.name])
    return result
