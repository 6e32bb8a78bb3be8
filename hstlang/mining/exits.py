"""Finds the steps that change something other than position."""

from collections import Counter

import numpy as np
from attrs import frozen

from hstlang.arrays import Ints, Mask, distinct_rows
from hstlang.hierarchy import Exit
from hstlang.traces import Traces
from hstlang.world.axes import PHASE


@frozen(eq=False)
class Exits:
    """An exit is one change in one cell, whatever the other variables hold."""

    records: list[Exit]
    cells: Ints
    ends: Mask  # whether it ends the episode
    by_moving: Mask  # whether it mostly happens on entering its cell
    visits: Ints  # each visit whose next step is an exit
    taken: Ints  # and which exit that is

    @property
    def arrivals(self) -> Mask:
        """The exits that only enter an ending."""
        return self.ends & self.by_moving


def find_exits(traces: Traces) -> Exits:
    moves = traces.moves
    if moves is None:
        none, no = np.empty(0, dtype=np.int64), np.empty(0, dtype=bool)
        return Exits([], none, no, no, none, none)
    columns = _progress_columns(traces)
    visits = _changing(traces, columns)
    steps = np.column_stack(
        (moves.landings[visits], traces.states[visits], traces.states[visits + 1])
    )
    kinds, kind_of = distinct_rows(steps)
    keys, key_of = distinct_rows(_defining_changes(traces, columns, kinds, np.bincount(kind_of)))
    taken = key_of[kind_of]
    counts = np.bincount(taken)
    moved = traces.cells[traces.states[visits]] != moves.landings[visits]
    by_moving = 2 * np.bincount(taken, moved) > counts
    ends = np.bincount(taken, traces.goes_on[visits + 1]) == 0
    actions = np.zeros((len(keys), len(moves.action_names)), dtype=np.int64)
    np.add.at(actions, (taken, moves.actions[visits]), 1)

    records = []
    for number, (cell, column, code) in enumerate(keys.tolist()):
        rows = traces.table[kinds[key_of == number, 2 if by_moving[number] else 1]]
        at = dict(zip(("row", "col"), divmod(cell, moves.grid.width), strict=True))
        shared = [n for n in range(PHASE, len(traces.axes)) if not np.ptp(rows[:, n])]
        values = {traces.axes[n].name: traces.axes[n].decode(int(rows[0, n])) for n in shared}
        action = None if by_moving[number] else moves.action_names[actions[number].argmax()]
        axis = traces.axes[column]
        records.append(Exit({**at, **values}, action, sets={axis.name: axis.decode(code)}))
    return Exits(records, keys[:, 0], ends, by_moving, visits, taken)


def _changing(traces: Traces, columns: list[int]) -> Ints:
    """The visits whose next step changes one of the columns."""
    contexts = distinct_rows(traces.table[:, columns])[1].astype(np.int32)[traces.states]
    return np.flatnonzero((contexts[:-1] != contexts[1:]) & traces.goes_on[:-1])


def _progress_columns(traces: Traces) -> list[int]:
    """The phase and the variables, truth values first, without clocks such as fuel.

    A clock changes on most moves, or in most cells.
    """
    columns = list(range(PHASE + 1, len(traces.axes)))
    if columns:
        cells = traces.cells[traces.states]
        moved = (cells[:-1] != cells[1:]) & traces.goes_on[:-1]
        visited = len(np.unique(traces.cells))
        for column in list(columns):
            visits = _changing(traces, [column])
            on_most_moves = 2 * moved[visits].sum() > max(moved.sum(), 2 * len(traces))
            if on_most_moves or 2 * len(np.unique(cells[visits + 1])) > max(visited, 4):
                columns.remove(column)
    return [PHASE, *sorted(columns, key=lambda column: traces.axes[column].kind != "truth")]


def _defining_changes(traces: Traces, columns: list[int], kinds: Ints, counts: Ints) -> Ints:
    """For each kind of step, the commonest of its changes: a cell, a column and a new code.

    So a key that also bumps a counter is one exit, whichever count it makes.
    """
    table = traces.table.tolist()
    changes = [
        [(cell, n, table[after][n]) for n in columns if table[before][n] != table[after][n]]
        for cell, before, after in kinds.tolist()
    ]
    totals: Counter[tuple[int, int, int]] = Counter()
    for own, count in zip(changes, counts.tolist(), strict=True):
        totals.update(dict.fromkeys(own, count))
    return np.array([max(own, key=totals.__getitem__) for own in changes]).reshape(-1, 3)
