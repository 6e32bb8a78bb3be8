"""The methods that a stage can name. Checking and defaults derive from these classes."""

from fractions import Fraction
from typing import Any, ClassVar

from attrs import frozen

from hstlang.settings.fields import Amount, Choice, Condition, Count, Share, Switch, Tasks, setting

_EPISODE_STEPS = Count(most=10**7)
_TRACE_COUNT = Count(most=10**7)


@frozen
class Method:
    """A method's settings, and what it is called with."""

    kind: ClassVar[str]
    name: ClassVar[str]
    inputs: ClassVar[tuple[str, ...]]  # each a kind of stage, "world" or "path"
    repeats_input: ClassVar[bool] = False


@frozen
class QLearning(Method):
    """Flat Q-learning, epsilon-greedy with ties drawn evenly."""

    kind, name, inputs = "agent", "q_learning", ("world",)

    alpha: Fraction = setting(Share(), Fraction(1, 10), "The learning rate.")
    epsilon: Fraction = setting(Share(True), Fraction(1, 10), "How often it acts at random.")
    initial: Fraction = setting(Amount(), 0, "The first value of every action.")


@frozen
class OnTasks(Method):
    tasks: Any = setting(Tasks(), None, "Which tasks to use. Left out: all, up to 16.")
    where: Any = setting(Condition(), None, "Keeps the tasks that meet this condition.")


@frozen
class Walks(OnTasks):
    count: int = setting(_TRACE_COUNT, 25, "Successful walks a task.")
    max_steps: int = setting(_EPISODE_STEPS, 100_000, "Steps before a walk is given up.")
    budget: int = setting(Count(), 200_000_000, "Steps a task before the stage gives up.")


@frozen
class RandomWalks(Walks):
    """Walks that choose every action evenly, and succeed."""

    kind, name, inputs = "traces", "random_walks", ("world",)


@frozen
class Optimal(Walks):
    """Successful walks that choose evenly among the best actions."""

    kind, name, inputs = "traces", "optimal", ("world",)

    epsilon: Fraction = setting(Share(True), 0, "How often it acts at random.")


@frozen
class BestEpisodes(OnTasks):
    """The best episodes that an agent has while it learns each task afresh."""

    kind, name, inputs = "traces", "best_episodes", ("agent",)

    episodes: int = setting(Count(), 5000, "Episodes of learning a task.")
    max_steps: int = setting(_EPISODE_STEPS, 4000, "Steps before an episode is cut off.")
    keep: int = setting(_TRACE_COUNT, 5, "Successful episodes a task: by return, then shortest.")


@frozen
class File(Method):
    """Text with one trace a line."""

    kind, name, inputs = "traces", "file", ("path",)


@frozen
class Merge(Method):
    """All the traces of several stages: all of one world, or all from files."""

    kind, name, inputs = "traces", "merge", ("traces",)
    repeats_input = True


@frozen
class Miner(Method):
    kind, inputs = "hierarchy", ("traces",)

    per_task: bool = setting(Switch(), False, "One hierarchy a task, not one for all.")


@frozen
class Sarm(Miner):
    """Sequential rule mining (Ghazanfari, Afghah and Taylor)."""

    name = "sarm"

    minsup: Fraction = setting(Share(), Fraction(9, 10), "The least support.")
    minconf: Fraction = setting(Share(True), Fraction(9, 10), "The least confidence of a rule.")
    subgoals: str | None = setting(
        Choice(("exits", "bottlenecks", "all")),
        None,
        "Which frequent states count. Left out: exits if the traces have any, else bottlenecks.",
    )
    max_patterns: int = setting(Count(), 50_000, "Itemsets or orders before the stage gives up.")


@frozen
class Chokepoints(Miner):
    """Sets of states that successful traces must pass (Mobley, Harrison and Goldsmith)."""

    name = "chokepoints"

    support: Fraction = setting(Share(), 1, "The least share of traces that visit a set.")
    max_size: int = setting(Count(most=100), 3, "The most states in a set.")
    max_sets: int = setting(Count(), 2_000_000_000, "Sets a search tries before it gives up.")


METHODS: tuple[type[Method], ...] = (
    QLearning,
    RandomWalks,
    Optimal,
    BestEpisodes,
    File,
    Merge,
    Sarm,
    Chokepoints,
)
