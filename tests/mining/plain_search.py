"""One task of a world as a plain list of steps, and what exits mean in it.

A state is a dict with `row`, `col`, `phase` and the variables.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

from plain_world import ENDINGS


class Step(NamedTuple):
    before: dict
    action: str  # as carried out
    landing: dict  # the row and column after the move
    after: dict


def holds(values, state):
    return values.items() <= state.items()


def is_at(exit_, state):
    return not exit_.action and holds(exit_.at, state)


def meets(exit_, step):
    if exit_.sets and not makes(exit_.sets, step):
        return False
    if exit_.action:
        return step.action == exit_.action and holds(exit_.at, step.before | step.landing)
    lands = is_at(exit_, step.after | step.landing)
    return lands or (not exit_.sets and is_at(exit_, step.after))


def makes(change, step):
    return holds(change, step.after) and not holds(change, step.before)


def key(state):
    return frozenset(state.items())


@dataclass
class Graph:
    starts: list
    steps: list

    def without(self, exits):
        starts = [
            state for state in self.starts if not any(is_at(e, state) for e in exits if not e.sets)
        ]
        return Graph(starts, [s for s in self.steps if not any(meets(e, s) for e in exits)])

    def distance_to_success(self):
        """None if there is no path."""
        onward = defaultdict(set)
        for step in self.steps:
            onward[key(step.before)].add(key(step.after))
        seen, level, distance = set(), set(map(key, self.starts)), 0
        while level:
            if any(("phase", "success") in state for state in level):
                return distance
            seen |= level
            level = {after for state in level for after in onward[state]} - seen
            distance += 1
        return None

    def has_path(self, states, actions):
        steps = {(key(step.before), step.action, key(step.after)) for step in self.steps}
        path = zip(map(key, states[:-1]), actions, map(key, states[1:]), strict=True)
        return states[0] in self.starts and steps.issuperset(path)


def graph_of_plain(world, task):
    """By the plain simulator, whose endings are renamed so that they keep their values."""
    phases = [(origin, f"{to}!" if to in ENDINGS else to, on) for origin, to, on in world.phases]
    endless = replace(world, phases=phases)
    starts, table = world.explore(task)
    steps = []
    for state in map(dict, table):
        for action in world.actions:
            moved = world._move(task | state, action) if action in world.moves else state["here"]
            steps += [
                Step(as_values(state), action, as_values({"here": moved}), as_values(after))
                for after in endless._step(task, state, action)[0]
            ]
    return Graph(list(map(as_values, starts)), steps)


def as_values(pairs):
    """A task or a state of the plain simulator, as hstlang writes it."""
    values = {name: min(x) if isinstance(x, frozenset) else x for name, x in dict(pairs).items()}
    if "phase" in values:
        values["phase"] = values["phase"].removesuffix("!")
    if "here" in values:
        values["row"], values["col"] = values.pop("here")
    return values


def graph_of_tables(tables):
    states = [tables.values(state) for state in range(len(tables.states))]
    steps = []
    for step, target in zip(tables.steps.tolist(), tables.targets.tolist(), strict=True):
        state, action = divmod(step, tables.actions)
        row, col = divmod(int(tables.landings[step]), tables.world.grid.width)
        landing = {"row": row, "col": col}
        steps.append(Step(states[state], tables.world.actions[action], landing, states[target]))
    return Graph([states[start] for start in tables.starts], steps)
