"""A hierarchy against a world: what its exits depend on, and whether they can be avoided."""

from collections.abc import Sequence

from attrs import evolve

from hstlang.hierarchy import Hierarchy
from hstlang.proof.dependence import essential
from hstlang.proof.verdicts import judged
from hstlang.world.tables import Tables


def prove(hierarchy: Hierarchy, tasks: Sequence[Tables]) -> Hierarchy:
    """`tasks` are those that the hierarchy's traces came from."""
    root = evolve(hierarchy.subtasks[0], verdict="required", required_in=(len(tasks), len(tasks)))
    steps = [judged(step, tasks) for step in essential(hierarchy.steps, tasks)]
    return evolve(hierarchy, subtasks=(root, *steps))
