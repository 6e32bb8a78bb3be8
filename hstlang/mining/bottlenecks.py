"""Reduces frequent states to the few that stand for the rest."""

from collections import defaultdict

import numpy as np

from hstlang.arrays import Ints, Mask
from hstlang.language.grid import Grid
from hstlang.mining import visits
from hstlang.mining.doorways import WIDEST, components, neighbours, passages
from hstlang.traces import Traces
from hstlang.world.axes import PHASE

Group = tuple[int, ...]  # states, of which a trace need visit only one


def first_of_runs(traces: Traces, frequent: Mask, least: int) -> list[Group]:
    """Opaque states are adjacent where enough traces have one right after the other."""
    states, size = traces.states, len(traces.table)
    steps = np.flatnonzero(frequent[states[:-1]] & frequent[states[1:]] & traces.goes_on[:-1])
    low, high = np.sort((states[steps], states[steps + 1]), axis=0).astype(np.int64)
    pairs, which = np.unique(low * size + high, return_inverse=True)
    counts = visits.supports(which, traces.trace_of[steps], len(pairs), len(traces))
    adjacent = defaultdict(list)
    for one, other in (divmod(pair, size) for pair in pairs[counts >= least].tolist()):
        adjacent[one].append(other)
        adjacent[other].append(one)
    runs = components(np.flatnonzero(frequent).tolist(), adjacent.__getitem__)
    entries = (times[times != visits.NEVER] for times in arrival_times(traces, runs))
    return sorted((int(np.bincount(states[times]).argmax()),) for times in entries)


def doorways(
    traces: Traces, grid: Grid, pairs: tuple[Ints, Ints], support: Ints, least: int
) -> dict[Group, int]:
    """For each passage that `least` traces take, the states across its best cut, and that count.

    `pairs` is the incidence of states and traces.
    """
    busy = np.flatnonzero(support * WIDEST >= least)
    allowed = np.flatnonzero(support)
    numbers = dict(zip(map(tuple, traces.table[allowed].tolist()), allowed.tolist(), strict=True))
    contexts = defaultdict(set)
    for row, col, *context in traces.table[busy].tolist():
        contexts[row, col].add(tuple(context))
    bounds = np.searchsorted(pairs[0], np.arange(len(support) + 1))

    def count(group: Group) -> int:
        return len(np.unique(np.concatenate([pairs[1][bounds[s] : bounds[s + 1]] for s in group])))

    found = {}
    for cuts in passages(grid, contexts):
        for context in sorted(
            {each for cut in cuts for cell in cut.line for each in contexts.get(cell, ())}
        ):
            lines = ([(*cell, *context) for cell in cut.line] for cut in cuts)
            groups = (tuple(numbers[state] for state in line if state in numbers) for line in lines)
            if best := next((group for group in groups if group and count(group) >= least), None):
                found[best] = count(best)
    return found


def busiest_of_runs(traces: Traces, grid: Grid, support: Ints, least: int) -> list[Group]:
    """The most visited state of each run of adjacent frequent ones."""
    frequent = np.flatnonzero(support >= least)
    numbers = dict(zip(map(tuple, traces.table[frequent].tolist()), frequent.tolist(), strict=True))
    runs = components(numbers, lambda s: [(*c, *s[PHASE:]) for c in neighbours(grid, s[:PHASE])])
    return sorted((min((numbers[s] for s in run), key=lambda n: (-support[n], n)),) for run in runs)


def arrival_times(traces: Traces, groups: list[Group] | list[list[int]]) -> Ints:
    """When each trace first visits each group. No state may be in two."""
    group_of = np.full(len(traces.table), len(groups), dtype=np.int32)
    for number, group in enumerate(groups):
        group_of[list(group)] = number
    met = np.flatnonzero((group_of < len(groups))[traces.states])
    items, sizes = group_of[traces.states[met]], (len(groups), len(traces))
    return visits.first_times(np.arange(len(groups)), items, traces.trace_of[met], met, *sizes)
