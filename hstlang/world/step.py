"""The step rules, applied to every floor cell and action of some contexts at once.

A context is a state without its position: the phase and the variables. Arrays here are indexed
by context, floor cell and the action carried out, and broadcast along what they do not depend on.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from attrs import frozen

from hstlang.arrays import Floats, Ints, Mask, offsets_of, ranges
from hstlang.diagnostics import Span, fault
from hstlang.language.spec import Trigger, World
from hstlang.language.terms import ENTERED, Cell, Term, Undefined
from hstlang.world.axes import PHASE, as_read, axes_of
from hstlang.world.columns import Column, Evaluator
from hstlang.world.draws import Draw, Draws
from hstlang.world.tasks import Task

MOST_OUTCOMES = 60_000_000


@frozen(eq=False)
class Fault:
    """Steps that break a rule. It is an error only if one of them can be reached."""

    steps: Ints
    title: str
    span: Span


@frozen(eq=False)
class Steps:
    """Flat arrays with an entry a step, and then an entry for each of a step's outcomes."""

    landings: Ints  # the cell after the move
    rewards: Floats
    paid_by: Ints  # the reward line, or -1
    outcomes: Ints  # how many, all equally likely
    next_cells: Ints
    next_contexts: Ints  # a row an outcome
    faults: list[Fault]
    reads_task: bool


def step(world: World, task: Task, contexts: Ints, cells: Ints, destinations: Ints) -> Steps:
    return _Stepper(world, task, contexts, cells, destinations).run()


def lines_matched(
    world: World, task: Task, context: Ints, cell: Cell, action: int
) -> list[Trigger]:
    """The lines that block, fire or pay in one step."""
    cells = np.array([cell[0] * world.grid.width + cell[1]])
    stepper = _Stepper(world, task, context[None], cells, destinations_of(world, cells))
    stepper.run()
    return [line for line, steps in stepper.matched.items() if steps[0, 0, action]]


def destinations_of(world: World, cells: Ints) -> Ints:
    """Where each action leads from each cell, if nothing blocks it."""
    moves = [world.grid.destinations(heading)[cells] for heading in world.headings]
    staying = [cells] * (len(world.actions) - len(moves))
    return np.stack(moves + staying, axis=1).astype(np.int32)


class _Stepper:
    def __init__(
        self, world: World, task: Task, contexts: Ints, cells: Ints, destinations: Ints
    ) -> None:
        self.world = world
        self.matched: dict[Trigger, Mask] = {}
        self.contexts = contexts
        self.shape = (len(contexts), *destinations.shape)
        self.draws = Draws(world, task)
        self.faults: list[Fault] = []
        self.read: set[str] = set()
        self.columns = {name: Column.constant(value) for name, value in task.readings().items()}
        for axis, codes in zip(axes_of(world)[PHASE:], contexts.T, strict=True):
            found, which = np.unique(codes, return_inverse=True)
            values = [as_read(axis.decode(code)) for code in found.tolist()]
            self.columns[axis.name] = Column(which[:, None, None], values)
        self.landings = self._move(cells[None, :, None], destinations[None])
        self.evaluator = Evaluator(world.grid, self.columns, {"here": self.landings})

    def run(self) -> Steps:
        phases, advanced = self._phases()
        assigned, affected = self._effects()
        rewards, paid_by = self._rewards(phases, advanced | affected)
        landings = self._flat(self.landings)
        after = np.empty((len(landings), 1 + self.contexts.shape[1]), dtype=np.int32)
        after[:, 0], after[:, 1] = landings, self._flat(phases)
        after[:, 2:] = np.repeat(self.contexts[:, 1:], self.shape[1] * self.shape[2], axis=0)
        origins: Ints = np.arange(len(after))
        names = ["here", "phase", *(variable.name for variable in self.world.variables)]
        for name, (choices, draws) in assigned.items():
            column, choices = names.index(name), self._flat(choices)[origins]
            after, origins = self._draw(after, origins, column, choices, draws)
        return Steps(
            landings=landings,
            rewards=self._flat(rewards),
            paid_by=self._flat(paid_by),
            outcomes=np.bincount(origins),
            next_cells=after[:, 0].copy(),
            next_contexts=after[:, 1:],
            faults=self.faults,
            reads_task=any(parameter.name in self.read for parameter in self.world.parameters),
        )

    def _move(self, cells: Ints, destinations: Ints) -> Ints:
        entering = {"here": cells, ENTERED.name: destinations}
        self.evaluator = Evaluator(self.world.grid, self.columns, entering)
        moving = free = destinations != cells
        for line in self.world.blocked:
            free = free & ~self._matches(line, moving)
        return np.where(free, destinations, cells)

    def _phases(self) -> tuple[Ints, Mask]:
        before = after = self.contexts[:, 0, None, None]
        fired = np.zeros((1, 1, 1), dtype=bool)
        for line in self.world.phase_lines:
            if line.origin is None or line.origin in before:
                eligible = ~fired if line.origin is None else ~fired & (before == line.origin)
                matches = self._matches(line.trigger, eligible)
                after, fired = np.where(matches, line.target, after), fired | matches
        return after, fired

    def _effects(self) -> tuple[dict[str, tuple[Ints, list[Draw]]], Mask]:
        """For each variable, which of its draws each step makes: the first is to make none."""
        choices: dict[str, Ints] = {}
        draws: dict[str, dict[Draw, int]] = {}
        fired = np.zeros((1, 1, 1), dtype=bool)
        for effect in self.world.effects:
            matches = self._matches(effect.trigger, np.True_)
            fired = fired | matches
            for assignment in effect.assignments if matches.any() else ():
                name, span = assignment.name, assignment.span
                column = self._evaluate(assignment.value)
                known = draws.setdefault(name, {(): 0})
                numbers = np.zeros(len(column.values), dtype=np.int32)
                for code in np.unique(
                    np.broadcast_to(column.codes, self.shape)[self._full(matches)]
                ):
                    draw = self.draws.of(name, column.values[code])
                    if isinstance(draw, str):
                        self._fault(matches & (column.codes == code), draw, span)
                    else:
                        numbers[code] = known.setdefault(draw, len(known))
                new, old = numbers[column.codes], choices.get(name, 0)
                clash = f"two effects give `{name}` different values in one step"
                self._fault(matches & (old != 0) & (old != new), clash, span)
                choices[name] = np.where(matches, new, old)
        for variable in self.world.variables:
            if variable.name in choices and variable.domain:
                self.read |= variable.domain.reads
        return {name: (choices[name], list(draws[name])) for name in choices}, fired

    def _rewards(self, phases: Ints, progress: Mask) -> tuple[Floats, Ints]:
        events: dict[str, Any] = {"progress": progress, "otherwise": np.True_}
        events |= {name: phases == self.world.phases.index(name) for name in ("success", "failure")}
        rewards, paid_by = np.zeros((1, 1, 1)), np.full((1, 1, 1), -1, dtype=np.int32)
        for number, line in enumerate(self.world.rewards):
            eligible = (paid_by < 0) & events[line.event]
            if eligible.any():
                matches = self._matches(line.trigger, eligible)
                amounts = self._defined(line.amount, matches, line.trigger.span)
                amount = amounts.map(lambda v: 0 if isinstance(v, Undefined) else v, float)
                rewards = np.where(matches, amount, rewards)
                paid_by = np.where(matches, number, paid_by)
        return rewards, paid_by

    def _draw(
        self, after: Ints, origins: Ints, column: int, choices: Ints, draws: list[Draw]
    ) -> tuple[Ints, Ints]:
        """Splits each outcome into one for each value that it may give to a column."""
        sizes = np.array([len(draw) or 1 for draw in draws])
        counts = sizes[choices]
        if counts.sum() > MOST_OUTCOMES:
            title = f"the steps of `{self.world.name}` have more than {MOST_OUTCOMES:,} outcomes"
            raise fault(title, self.world.span, "Draw from smaller places.")
        codes = np.concatenate([draw or (0,) for draw in draws])
        drawn = codes[ranges(offsets_of(sizes)[choices], counts)]
        after = np.repeat(after, counts, axis=0)
        after[:, column] = np.where(np.repeat(choices, counts) > 0, drawn, after[:, column])
        return after, np.repeat(origins, counts)

    def _matches(self, trigger: Trigger, eligible: Any) -> Mask:
        if trigger.actions:
            eligible = eligible & np.isin(np.arange(self.shape[2]), trigger.actions)
        result: Mask = eligible & self._defined(trigger.condition, eligible, trigger.span).holds()
        if self.shape[:2] == (1, 1):  # a single state's lines are kept for `lines_matched`
            self.matched[trigger] = self._full(result)
        return result

    def _defined(self, term: Term, needed: Mask, span: Span) -> Column:
        column = self._evaluate(term)
        for code, value in enumerate(column.values):
            if isinstance(value, Undefined):
                self._fault(needed & (column.codes == code), f"this line {value.cause}", span)
        return column

    def _evaluate(self, term: Term) -> Column:
        self.read |= term.reads
        return self.evaluator(term)

    def _fault(self, steps: Mask, title: str, span: Span) -> None:
        if steps.any():
            self.faults.append(Fault(np.flatnonzero(self._full(steps)), title, span))

    def _full(self, array: Any) -> Any:
        return np.broadcast_to(array, self.shape)

    def _flat(self, array: Any) -> Any:
        return self._full(array).ravel()
