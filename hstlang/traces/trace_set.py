"""Successful traces, as flat integer arrays with offsets."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from attrs import evolve, frozen

from hstlang.arrays import Ints, Mask, distinct_rows, offsets_of, owners, ranges
from hstlang.language.grid import Grid
from hstlang.language.terms import Value
from hstlang.world.axes import PHASE, Axis, decoded
from hstlang.world.tasks import Task


@frozen(eq=False)
class Moves:
    """What traces on a grid know of each step. A trace's last entry is -1."""

    grid: Grid
    action_names: tuple[str, ...]
    actions: Ints  # as chosen, before slip
    landings: Ints  # the cell after the move and before any effect


@frozen(eq=False)
class Traces:
    """A *visit* is an index into `states`. Trace `i` is the visits `offsets[i]:offsets[i + 1]`.

    Without `moves`, states are opaque: one axis of names. With them, a trace's last state is the
    ending that it reached.
    """

    axes: tuple[Axis, ...]
    table: Ints  # a row for each distinct state, in order
    states: Ints
    offsets: Ints
    tasks: tuple[Task, ...]
    task_of: Ints
    moves: Moves | None = None

    @classmethod
    def of_names(cls, traces: Sequence[Sequence[str]]) -> Traces:
        names = sorted({name for trace in traces for name in trace})
        codes = {name: code for code, name in enumerate(names)}
        return cls(
            axes=(Axis("state", "symbol", tuple(names)),),
            table=np.arange(len(names))[:, None],
            states=np.array([codes[name] for trace in traces for name in trace], dtype=np.int32),
            offsets=offsets_of(np.array([len(trace) for trace in traces])),
            tasks=(Task(),),
            task_of=np.zeros(len(traces), dtype=np.int32),
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def steps(self) -> int:
        return len(self.states) - len(self)

    @cached_property
    def trace_of(self) -> Ints:
        return owners(self.offsets)

    @cached_property
    def goes_on(self) -> Mask:
        """Which visits a step follows."""
        result = np.ones(len(self.states), dtype=bool)
        result[self.offsets[1:] - 1] = False
        return result

    @cached_property
    def cells(self) -> Ints:
        """The number of each state's cell. An opaque state is a cell of its own."""
        if self.moves is None:
            return self.table[:, 0]
        cells: Ints = self.table[:, :PHASE] @ (self.moves.grid.width, 1)
        return cells

    def values(self, state: int) -> dict[str, Value]:
        return decoded(self.axes, self.table[state].tolist())

    def of_task(self, task: Task) -> Traces:
        chosen = np.flatnonzero(self.task_of == self.tasks.index(task))
        lengths = self.offsets[chosen + 1] - self.offsets[chosen]
        visits = ranges(self.offsets[chosen], lengths)
        moves = self.moves and evolve(
            self.moves, actions=self.moves.actions[visits], landings=self.moves.landings[visits]
        )
        states, offsets = self.states[visits], offsets_of(lengths)
        task_of = np.zeros(len(chosen), dtype=np.int32)
        return Traces(self.axes, self.table, states, offsets, (task,), task_of, moves).compacted()

    def compacted(self) -> Traces:
        """The same traces, with a table of only the states that they visit."""
        visited = np.zeros(len(self.table), dtype=bool)
        visited[self.states] = True
        table, which = distinct_rows(self.table[visited])
        numbers = np.zeros(len(visited), dtype=np.int32)
        numbers[visited] = which
        return evolve(self, table=table, states=numbers[self.states])


def merge(parts: Sequence[Traces]) -> Traces:
    """All the traces of several sets, which are all opaque or all of one world."""
    first, tables = parts[0], [part.table for part in parts]
    axes, moves = first.axes, first.moves
    if moves:
        every = [part.moves for part in parts if part.moves]
        actions = np.concatenate([part.actions for part in every])
        moves = evolve(moves, actions=actions, landings=np.concatenate([m.landings for m in every]))
    else:
        names = sorted({name for part in parts for name in part.axes[0].symbols})
        codes = {name: code for code, name in enumerate(names)}
        axes = (Axis("state", "symbol", tuple(names)),)
        tables = [np.array([codes[n] for n in p.axes[0].symbols])[p.table] for p in parts]
    table, which = distinct_rows(np.concatenate(tables))
    numbers = np.split(which.astype(np.int32), np.cumsum([len(table) for table in tables]))
    tasks = {task: n for n, task in enumerate(sorted({t for part in parts for t in part.tasks}))}
    return Traces(
        axes=axes,
        table=table,
        states=np.concatenate([n[part.states] for n, part in zip(numbers, parts, strict=False)]),
        offsets=offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
        tasks=tuple(tasks),
        task_of=np.concatenate([np.array([tasks[t] for t in p.tasks])[p.task_of] for p in parts]),
        moves=moves,
    )
