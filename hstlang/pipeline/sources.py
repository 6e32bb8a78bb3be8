"""Runs a `traces` stage that acts in a world."""

from fractions import Fraction

from hstlang.diagnostics import Diagnostic
from hstlang.language.spec import Stage
from hstlang.learning.q_learning import best_episodes
from hstlang.learning.walks import successful_walks
from hstlang.pipeline.task_choice import stage_tasks
from hstlang.pipeline.workers import Advance, Workers
from hstlang.pipeline.worlds import Worlds
from hstlang.seeds import stream
from hstlang.settings import BestEpisodes, Optimal, QLearning
from hstlang.settings.methods import Walks
from hstlang.traces import Traces, merge
from hstlang.world.tasks import Task


def gather_traces(
    stage: Stage, worlds: Worlds, workers: Workers, warnings: list[Diagnostic]
) -> Traces:
    settings, world, source = stage.method, stage.world, stage.inputs[0]
    assert world

    def gather(task: Task, advance: Advance) -> Traces:
        tables, solution = worlds.solved(world, task)
        seed = stream(stage.seed, stage.name, *(str(value) for _, value in sorted(task.values)))
        if isinstance(settings, Walks):
            epsilon = settings.epsilon if isinstance(settings, Optimal) else Fraction(1)
            best = solution.best
            return successful_walks(tables, best, epsilon, settings, seed, stage.span, advance)
        assert isinstance(settings, BestEpisodes)
        assert isinstance(source, Stage) and isinstance(source.method, QLearning)
        return best_episodes(tables, source.method, settings, seed, stage.span, advance)

    tasks = stage_tasks(stage, warnings)
    try:
        return merge(workers.map(stage.name, gather, tasks))
    finally:
        warnings += worlds.warnings(world, tasks)
