"""Runs the stages that a spec's results need, each once."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import frozen

from hstlang.diagnostics import Diagnostic, HstError, choose_from, fault, raise_errors
from hstlang.hierarchy import Hierarchy, Plan
from hstlang.language.spec import Spec, Stage, World
from hstlang.pipeline.files import write_files
from hstlang.pipeline.hierarchies import Mapped, mine_plan
from hstlang.pipeline.outputs import OPTIONAL_SUFFIXES, files_of
from hstlang.pipeline.workers import Workers
from hstlang.settings import File, Merge
from hstlang.traces import Traces, merge, read_text
from hstlang.world.tasks import Task

if TYPE_CHECKING:
    from hstlang.pipeline.worlds import Worlds


@frozen
class Results:
    traces: Mapping[str, Traces]
    mapped: Mapping[str, Mapped]
    warnings: tuple[Diagnostic, ...]

    @property
    def plans(self) -> dict[str, Plan]:
        return {name: mapped.plan for name, mapped in self.mapped.items()}

    def files(self) -> dict[str, str]:
        """The text of each output, by its file's name."""
        return {name: text for m in self.mapped.values() for name, text in files_of(m).items()}

    def write(self, folder: Path | str) -> None:
        files = self.files()
        optional = {f"{name}.{suffix}" for name in self.mapped for suffix in OPTIONAL_SUFFIXES}
        write_files(files, Path(folder), optional - set(files))


def run_spec(spec: Spec, only: Sequence[str], workers: Workers) -> Results:
    stages = {name: it for name, it in spec.declared.items() if isinstance(it, Stage)}
    for name in only:
        if name not in stages:
            raise fault(f"{spec.path} has no stage `{name}`", None, choose_from(name, stages))
    runner = _Runner(workers, list(spec.diagnostics))
    try:
        for stage in [stages[name] for name in only] or spec.own:
            if isinstance(stage, Stage) and stage.method.kind == "traces":
                runner.traces_of(stage)
            elif isinstance(stage, Stage) and stage.method.kind == "hierarchy":
                runner.mine(stage)
    except HstError as error:
        runner.diagnostics += error.diagnostics
    return Results(runner.traces, runner.mapped, tuple(raise_errors(runner.diagnostics)))


class _Runner:
    """Code that needs numba is imported late, so that mining a file starts without it."""

    def __init__(self, workers: Workers, diagnostics: list[Diagnostic]) -> None:
        self.workers = workers
        self.diagnostics = diagnostics
        self.traces: dict[str, Traces] = {}
        self.mapped: dict[str, Mapped] = {}

    @cached_property
    def worlds(self) -> "Worlds":
        from hstlang.pipeline.worlds import Worlds

        return Worlds()

    def traces_of(self, stage: Stage) -> Traces:
        if stage.name not in self.traces:
            self.traces[stage.name] = self._gather(stage)
        return self.traces[stage.name]

    def mine(self, stage: Stage) -> None:
        (traces,) = self._inputs(stage)
        mapped = mine_plan(stage, traces, self._prove, self.workers, self.diagnostics)
        self.mapped[stage.name] = mapped

    def _inputs(self, stage: Stage) -> list[Traces]:
        return [self.traces_of(given) for given in stage.inputs if isinstance(given, Stage)]

    def _gather(self, stage: Stage) -> Traces:
        if isinstance(stage.method, Merge):
            return merge(self._inputs(stage))
        if isinstance(stage.method, File) and isinstance(path := stage.inputs[0], Path):
            return read_text(path, stage.span)
        from hstlang.pipeline.sources import gather_traces

        return gather_traces(stage, self.worlds, self.workers, self.diagnostics)

    def _prove(self, hierarchy: Hierarchy, world: World, tasks: Sequence[Task]) -> Hierarchy:
        from hstlang.proof import prove

        return prove(hierarchy, [self.worlds.tables(world, task) for task in tasks])
