"""A slow, plain reading of the step rules, which shares no code with hstlang.

An expression is a function of a scope: a dict of the names that it may read. A place is a
frozenset of (row, column) pairs, so a place variable or parameter holds a set of one cell.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import product

import numpy as np

ENDINGS = ("success", "failure")
HEADINGS = {
    **dict.fromkeys(("up", "north"), (-1, 0)),
    **dict.fromkeys(("right", "east"), (0, 1)),
    **dict.fromkeys(("down", "south"), (1, 0)),
    **dict.fromkeys(("left", "west"), (0, -1)),
}


class RuleError(Exception):
    """A fault in the rules, met on the way from the start. Its argument says which kind."""


@dataclass
class PlainWorld:
    floor: frozenset = frozenset()
    fences: set = field(default_factory=set)  # frozensets of two cells with a wall between
    moves: tuple = ("up", "right", "down", "left")
    further_actions: tuple = ()
    slip: Fraction = Fraction(0)
    slip_kind: str = "uniform"
    discount: Fraction = Fraction(99, 100)
    parameters: dict = field(default_factory=dict)  # name: domain
    variables: dict = field(default_factory=dict)  # name: (domain, first value)
    start: Callable | None = None
    blocked: list = field(default_factory=list)  # (place, condition)
    phases: list = field(default_factory=list)  # (from, to, trigger)
    effects: list = field(default_factory=list)  # (trigger, {name: value})
    rewards: list = field(default_factory=list)  # (event or None, trigger, amount)

    @property
    def actions(self):
        return self.moves + self.further_actions

    def tasks(self):
        tasks = [{}]
        for name, domain in self.parameters.items():
            tasks = [{**task, name: x} for task in tasks for x in self._members(domain(task))]
        return tasks

    def explore(self, task):
        """The starts, and {state: [{(next state, reward): chance} for each chosen action]}.

        A state is a frozenset of (name, value) pairs. An ending is just its name.
        """
        starts = self._starts(task)
        slips = [self._carried_out(action) for action in self.actions]
        table, queue = {}, list(starts)
        for state in queue:
            if state in table or state in ENDINGS:
                continue
            steps = {
                action: self._step(task, dict(state), action) for action in set().union(*slips)
            }
            queue += [after for afters, _ in steps.values() for after in afters]
            table[state] = [defaultdict(Fraction) for _ in slips]
            for outcomes, slip in zip(table[state], slips, strict=True):
                for action, chance in slip.items():
                    afters, reward = steps[action]
                    for after in afters:
                        outcomes[after, reward] += chance / len(afters)
        return starts, table

    def _starts(self, task):
        first_phase = next((origin for origin, _, _ in self.phases if origin != "*"), "main")
        choices = {
            name: self._draws(task, name, first(task))
            for name, (_, first) in self.variables.items()
        }
        choices["here"] = self._draws(task, "here", self.start(task))
        return _states({"phase": first_phase}, choices)

    def _carried_out(self, chosen):
        if self.slip_kind == "any":
            instead = self.actions
        elif chosen not in self.moves:
            instead = [chosen]
        elif self.slip_kind == "uniform":
            instead = self.moves
        elif self.slip_kind == "other":
            instead = [move for move in self.moves if move != chosen]
        else:
            instead = [move for move in self.moves if np.dot(HEADINGS[move], HEADINGS[chosen]) == 0]
        chances = defaultdict(Fraction, {chosen: 1 - self.slip})
        for action in instead:
            chances[action] += self.slip / len(instead)
        return {action: chance for action, chance in chances.items() if chance}

    def _step(self, task, state, action):
        """The equally likely next states, and the reward."""
        if action in self.moves:
            state = {**state, "here": self._move({**task, **state}, action)}
        scope = {**task, **state, "action": action}
        lines = [
            to
            for origin, to, trigger in self.phases
            if origin in ("*", state["phase"]) and trigger(scope)
        ]
        phase = lines[0] if lines else state["phase"]
        effects = [changes for trigger, changes in self.effects if trigger(scope)]
        choices = {}
        for changes in effects:
            for name, value in changes.items():
                draws = self._draws(task, name, value(scope))
                if choices.setdefault(name, draws) != draws:
                    raise RuleError("clash")
        events = {
            None,
            "otherwise",
            "progress" if lines or effects else None,
            phase if phase in ENDINGS else None,
        }
        paid = (
            amount(scope)
            for event, trigger, amount in self.rewards
            if event in events and trigger(scope)
        )
        afters = [phase] if phase in ENDINGS else _states({**state, "phase": phase}, choices)
        return afters, next(paid, 0)

    def _move(self, scope, move):
        [(row, col)] = scope["here"]
        cell = (row + HEADINGS[move][0], col + HEADINGS[move][1])
        stopped = (
            cell not in self.floor
            or frozenset({(row, col), cell}) in self.fences
            or any(cell in place(scope) and condition(scope) for place, condition in self.blocked)
        )
        return scope["here"] if stopped else frozenset({cell})

    def _draws(self, task, name, value):
        """The equally likely values that a variable takes when it is given this one."""
        draws = self._members(value) if isinstance(value, frozenset) else [value]
        if not draws:
            raise RuleError("no floor")
        if name != "here":
            domain = self._members(self.variables[name][0](task))
            if any(draw not in domain for draw in draws):
                raise RuleError("outside the domain")
        return draws

    def _members(self, domain):
        if isinstance(domain, frozenset):
            return [frozenset({cell}) for cell in sorted(domain & self.floor)]
        return list(domain)


def _states(state, choices):
    draws = (dict(zip(choices, values, strict=True)) for values in product(*choices.values()))
    return [frozenset({**state, **draw}.items()) for draw in draws]


def optimal_values(table, discount):
    """Policy iteration on what `explore` gives: {state: value}."""
    index = {state: number for number, state in enumerate(table)}
    states = np.arange(len(table))
    rewards = np.zeros((len(table), len(next(iter(table.values())))))
    onward = np.zeros((*rewards.shape, len(table)))
    for state, by_action in table.items():
        for action, outcomes in enumerate(by_action):
            for (after, reward), chance in outcomes.items():
                rewards[index[state], action] += float(chance) * float(reward)
                if after not in ENDINGS:
                    onward[index[state], action, index[after]] += float(chance) * float(discount)
    policy = rewards.argmax(axis=1)
    while True:
        values = np.linalg.solve(
            np.eye(len(table)) - onward[states, policy], rewards[states, policy]
        )
        worths = rewards + onward @ values
        better = worths.max(axis=1) > worths[states, policy] + 1e-14 * (1 + np.abs(values).max())
        if not better.any():
            return dict(zip(table, values, strict=True))
        policy[better] = worths.argmax(axis=1)[better]
