"""Completes a miner's subtasks with what the traces do on the way to each."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from attrs import evolve

from hstlang.arrays import Ints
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
    size = len(subtasks)
    # Legs tile the traces. The last of each, and any to what it never does, belong to no subtask.
    order = np.argsort(times, axis=0, kind="stable")
    ends = np.take_along_axis(times, order, axis=0)
    done = ends != NEVER
    last = traces.offsets[1:] - 1
    cuts = np.vstack((traces.offsets[:-1], np.minimum(ends, last), last + 1))
    lengths = np.diff(cuts, axis=0).T.ravel()
    owners = np.vstack((np.where(done, order, size), [size] * len(traces))).T.ravel()
    legs = np.repeat(owners.astype(np.int32), lengths)

    changes = []
    for column in traces.table.T:
        values = column.astype(np.int32)[traces.states]
        changed = np.zeros(size + 1, dtype=bool)
        changed[legs[:-1][values[:-1] != values[1:]]] = True
        changes.append(changed)
    state_legs, states = incidence(legs, traces.states, len(traces.table))
    bounds = np.searchsorted(state_legs, np.arange(size + 1))
    steps, walkers = np.bincount(owners, lengths), np.bincount(owners)
    levels = np.full(size, size)
    np.minimum.at(levels, order[done], np.nonzero(done)[0])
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
