"""Runs a `hierarchy` stage: mines, proves and names."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from attrs import evolve, frozen

from hstlang.arrays import Floats
from hstlang.diagnostics import Diagnostic, fault, plural, warning
from hstlang.hierarchy import Hierarchy, Plan
from hstlang.hierarchy.layout import rows_of
from hstlang.hierarchy.naming import named
from hstlang.language.grid import Grid
from hstlang.language.spec import Stage, World
from hstlang.language.terms import Cell, spell
from hstlang.mining.chokepoints import chokepoints
from hstlang.mining.outcome import Mined, TooMuchWork
from hstlang.mining.sarm import sarm
from hstlang.pipeline.workers import Advance, Workers
from hstlang.settings import Chokepoints, Sarm
from hstlang.settings.methods import Miner
from hstlang.traces import Traces
from hstlang.world.tasks import Task

_MINERS: dict[type, Callable[..., Mined]] = {Sarm: sarm, Chokepoints: chokepoints}

Prove = Callable[[Hierarchy, World, Sequence[Task]], Hierarchy]


@frozen(eq=False)
class Mapped:
    """A plan, with the mean visits a trace to each cell for each of its hierarchies."""

    plan: Plan
    grid: Grid | None
    heats: tuple[Floats, ...]


def mine_plan(
    stage: Stage, traces: Traces, prove: Prove, workers: Workers, warnings: list[Diagnostic]
) -> Mapped:
    settings, world = stage.method, stage.world
    assert isinstance(settings, Miner)

    def mine(task: Task | None, advance: Advance) -> tuple[Mined, Floats | None]:
        own = traces if task is None else traces.of_task(task)
        try:
            mined = _MINERS[type(settings)](own, settings)
        except TooMuchWork as limit:
            title = limit.remark.title + (task or Task()).aside()
            raise fault(title, stage.span_of(limit.remark.setting), limit.remark.hint) from None
        hierarchy = prove(mined.hierarchy, world, own.tasks) if world else mined.hierarchy
        hierarchy = named(hierarchy, partial(_place, world, own.tasks))
        if task is not None:
            hierarchy = evolve(hierarchy, task=dict(task.values), title=_title(task, world))
        advance(1)
        return evolve(mined, hierarchy=hierarchy), _heat(own, world.grid) if world else None

    tasks: Sequence[Task | None] = traces.tasks if settings.per_task else [None]
    results = workers.map(stage.name, mine, tasks)
    if empty := [mined for mined, _ in results if mined.why_empty]:
        warnings.append(_found_nothing(stage, empty))
    hierarchies = tuple(mined.hierarchy for mined, _ in results)
    variables, layout = tuple(a.name for a in traces.axes), rows_of(world.grid) if world else ()
    plan = Plan(
        name=stage.name,
        method=settings.name,
        variables=variables,
        hierarchies=hierarchies,
        layout=layout,
    )
    heats = tuple(heat for _, heat in results if heat is not None)
    return Mapped(plan, world.grid if world else None, heats)


def _found_nothing(stage: Stage, empty: list[Mined]) -> Diagnostic:
    remark, task = empty[0].why_empty, empty[0].hierarchy.title
    assert remark
    others = f" and {plural(len(empty) - 1, 'other task')}" * (len(empty) > 1)
    title = f"`{stage.name}` found no subtask{f' for {task}{others}' * bool(task)}: {remark.title}"
    return warning(title, stage.span_of(remark.setting), remark.hint)


def _place(world: World | None, tasks: Sequence[Task], cell: Cell) -> str | None:
    """A cell's mark, or its own name, or the task parameter that always stands for it."""
    if world is None:
        return None
    names = [mark for mark, cells in world.grid.marks.items() if cell in cells]
    names += sorted(name for name, cells in world.places.items() if cells == {cell})
    names += sorted(
        name
        for name, value in tasks[0].values
        if value == cell and all((name, cell) in task.values for task in tasks)
    )
    return names[0] if names else None


def _title(task: Task, world: World | None) -> str:
    """A cell goes by its mark, if no other has it."""
    marks = world.grid.marks if world else {}
    lone = {min(cells): mark for mark, cells in marks.items() if len(cells) == 1}
    return "; ".join(
        f"{name} {lone.get(value, spell(value)) if isinstance(value, tuple) else spell(value)}"
        for name, value in task.values
    )


def _heat(traces: Traces, grid: Grid) -> Floats:
    visits = np.bincount(traces.states, minlength=len(traces.table))
    return np.bincount(traces.cells, visits, grid.walls.size).reshape(grid.walls.shape) / len(
        traces
    )
