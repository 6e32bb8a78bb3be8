"""Completes a miner's subtasks with what the traces do on the way to each."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from attrs import evolve

from hstlang.arrays import Ints, ranges
from hstlang.hierarchy import ROOT, Subtask
from hstlang.mining.visits import NEVER, incidence
from hstlang.traces import Traces
from hstlang.world.axes import PHASE


def assemble(traces: Traces, subtasks: Sequence[Subtask], times: Ints) -> tuple[Subtask, ...]:
    """The root, and each subtask with its variables and states (Ghazanfari's Definition 3).

    `times` says, by subtask and trace, at which visit it is done. A subtask's *leg* of a trace
    runs to there from where the trace last finished another.
    """
    root = Subtask(
        id=ROOT,
        children=tuple(subtask.id for subtask in subtasks),
        mean_length=Fraction(traces.steps, len(traces)),
        variables=tuple(axis.name for axis in traces.axes),
    )
    order = np.argsort(times, axis=0, kind="stable")
    ends = np.take_along_axis(times, order, axis=0)
    begins = np.vstack((traces.offsets[:-1], ends))[:-1]
    done = ends != NEVER
    owners, lengths = order[done], (ends - begins)[done]
    visits, legs = ranges(begins[done], lengths), np.repeat(owners, lengths)
    before, after = traces.states[visits], traces.states[visits + 1]
    size = len(subtasks)

    changes = [
        np.bincount(legs[column[before] != column[after]], minlength=size) > 0
        for column in np.ascontiguousarray(traces.table.T)
    ]
    state_legs, states = incidence(legs, before, len(traces.table))
    bounds = np.searchsorted(state_legs, np.arange(size + 1))
    steps, walkers = np.bincount(legs, minlength=size), np.bincount(owners, minlength=size)
    levels = np.full(size, size)
    np.minimum.at(levels, owners, np.nonzero(done)[0])
    telling = _telling_columns(traces)
    completed = [root]
    for number, subtask in enumerate(subtasks):
        rows = traces.table[states[bounds[number] : bounds[number + 1]]]
        decoded = [
            list(map(a.decode, c)) for a, c in zip(traces.axes, rows.T.tolist(), strict=True)
        ]
        shared = [column for column in telling if len(set(decoded[column])) == 1]
        changed = [a.name for a, by in zip(traces.axes, changes, strict=True) if by[number]]
        completed.append(
            evolve(
                subtask,
                level=int(levels[number]),
                mean_length=Fraction(int(steps[number]), int(walkers[number])),
                variables=tuple(changed) if traces.moves else root.variables,
                start={traces.axes[column].name: decoded[column][0] for column in shared},
                states=tuple(zip(*decoded, strict=True)),
            )
        )
    return tuple(completed)


def _telling_columns(traces: Traces) -> list[int]:
    """The columns, other than position, that take several values before the endings."""
    living = np.ones(len(traces.table), dtype=bool)
    living[traces.states[traces.offsets[1:] - 1]] = False
    return [n for n in range(PHASE, len(traces.axes)) if np.ptp(traces.table[living, n])]
