"""Between a world's tables, the kernels' arrays and a trace set."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from hstlang.arrays import Floats, Ints, offsets_of
from hstlang.learning.kernels import ONE, TIED, Generator, Log, Model, Values
from hstlang.traces.trace_set import Moves, Traces
from hstlang.world.axes import axes_of
from hstlang.world.tables import Tables


def model_of(tables: Tables) -> Model:
    actions = np.arange(tables.actions)
    slips_to = (actions[:, None] + actions) % tables.actions
    totals = np.cumsum(np.take_along_axis(tables.slip, slips_to, axis=1), axis=1)
    branches = len(tables.targets) > tables.size * tables.actions
    return Model(
        slip=np.rint(totals * ONE).astype(np.int64),
        slips_to=slips_to,
        certain=not branches and bool(np.diag(tables.slip).min() == 1),
        branches=branches,
        offsets=tables.offsets,
        targets=tables.targets,
        chances=tables.chances,
        rewards=tables.rewards,
        starts=tables.starts,
        succeeded=tables.succeeded,
        size=tables.size,
    )


def values_of(actions: Floats) -> Values:
    highest = actions.max(axis=1)
    tied = (actions == highest[:, None]).sum(axis=1) > 1
    return Values(actions, highest, np.where(tied, TIED, actions.argmax(axis=1)).astype(np.int16))


def generator(seed: int) -> Generator:
    return np.array([seed], dtype=np.uint64)


def threshold(probability: Fraction) -> int:
    return round(probability * ONE)


def empty_log(visits: int) -> Log:
    return Log(np.empty(visits, np.int32), np.empty(visits, np.int16), np.empty(visits, np.int16))


def head(log: Log, visits: int) -> Log:
    return Log(*(column[:visits].copy() for column in log))


def traces_of(tables: Tables, logs: Sequence[Log], lengths: Ints) -> Traces:
    """`lengths` counts the visits of each episode that the logs hold, end to end."""
    states, chosen, carried = map(np.concatenate, zip(*logs, strict=True))
    offsets = offsets_of(lengths)
    landings = tables.landings.take(states * tables.actions + carried, mode="clip")
    landings[offsets[1:] - 1] = -1
    world, task_of = tables.world, np.zeros(len(lengths), dtype=np.int32)
    moves = Moves(world.grid, world.actions, chosen, landings)
    traces = Traces(axes_of(world), tables.states, states, offsets, (tables.task,), task_of, moves)
    return traces.compacted()
