"""Reduces the frequent states of some traces to the subgoals that `sarm` finds rules for."""

from collections import defaultdict
from functools import cache, partial

import numpy as np
from attrs import frozen

from hstlang.arrays import Ints, Mask
from hstlang.hierarchy import Exit
from hstlang.language.grid import Grid
from hstlang.mining import visits
from hstlang.mining.doorways import components, cut_through, neighbours
from hstlang.mining.exits import Exits, find_exits
from hstlang.mining.outcome import Remark, TooMuchWork
from hstlang.traces import Traces

MOST_SUBGOALS = 1000


@frozen(eq=False)
class Subgoals:
    exits: list[Exit]
    times: Ints  # by subgoal and trace: the visit at which it is first done, or `NEVER`
    best_support: int  # of any candidate, frequent or not


def find_subgoals(traces: Traces, least: int, mode: str | None) -> Subgoals:
    exits = find_exits(traces)
    exit_traces = traces.trace_of[exits.visits]
    exit_sizes = (len(exits.records), len(traces))
    exit_support = visits.supports(exits.taken, exit_traces, *exit_sizes)
    if mode is None:
        mode = "exits" if ((exit_support >= least) & ~exits.ends).any() else "bottlenecks"
    if mode != "exits":
        exit_support[exits.arrivals | (mode == "all")] = 0
    chosen = np.flatnonzero(exit_support >= least)
    records = [exits.records[number] for number in chosen]
    times = visits.first_times(chosen, exits.taken, exit_traces, exits.visits + 1, *exit_sizes)
    if mode == "exits":
        return Subgoals(records, times, int(exit_support.max(initial=0)))

    sizes = (len(traces.table), len(traces))
    support = visits.supports(traces.states, traces.trace_of, *sizes)
    if traces.moves:
        support[traces.states[~traces.goes_on]] = 0
    if traces.moves and mode == "bottlenecks":
        support[_spoken_for(traces, exits, chosen)] = 0
    frequent: Ints = np.flatnonzero(support >= least)
    if traces.moves and mode == "bottlenecks":
        frequent = _doorways(traces, traces.moves.grid, frequent, support, bool(records))
    elif mode == "bottlenecks":
        frequent = _first_of_runs(traces, support >= least, least)
    if len(frequent) > MOST_SUBGOALS:
        title = f"{len(frequent):,} subgoals are frequent, and the limit is {MOST_SUBGOALS:,}"
        raise TooMuchWork(Remark("minsup", title, "Raise `minsup`, or leave out `subgoals`."))
    every_visit = np.arange(len(traces.states))
    arrivals = visits.first_times(frequent, traces.states, traces.trace_of, every_visit, *sizes)
    records += [Exit(traces.values(state)) for state in frequent.tolist()]
    best = max(support.max(), exit_support.max(initial=0))
    return Subgoals(records, np.concatenate((times, arrivals)), int(best))


def shared_start(traces: Traces) -> Ints:
    """The state in which all the traces begin, if there is one."""
    starts = np.unique(traces.states[traces.offsets[:-1]])
    return starts if len(starts) == 1 else starts[:0]


def _spoken_for(traces: Traces, exits: Exits, chosen: Ints) -> Ints:
    """A shared start, and the states on either side of an exit that is a subgoal itself."""
    taken = np.isin(exits.taken, chosen)
    before = exits.visits[taken & ~exits.by_moving[exits.taken]]
    around = np.concatenate((before, exits.visits[taken] + 1))
    return np.concatenate((traces.states[around], shared_start(traces)))


def _first_of_runs(traces: Traces, frequent: Mask, least: int) -> Ints:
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
    run_of = np.full(size, len(runs))
    for number, run in enumerate(runs):
        run_of[run] = number
    entries = visits.first_times(
        np.arange(len(runs)),
        run_of[states],
        traces.trace_of,
        np.arange(len(states)),
        len(runs) + 1,
        len(traces),
    )
    firsts = [np.bincount(states[times[times != visits.NEVER]]).argmax() for times in entries]
    return np.sort(np.array(firsts, dtype=np.int64))


def _doorways(traces: Traces, grid: Grid, frequent: Ints, support: Ints, has_exits: bool) -> Ints:
    """One state for each stretch of frequent cells that is narrower than what lies round it.

    Only where there is no doorway and no exit does a run's most visited state stand for it.
    """
    numbers = {
        tuple(row): n for n, row in zip(frequent, traces.table[frequent].tolist(), strict=True)
    }
    cut = cache(partial(cut_through, grid))

    def adjacent(state: tuple[int, ...]) -> list[tuple[int, ...]]:
        return [(*cell, *state[2:]) for cell in neighbours(grid, (state[0], state[1]))]

    def width(state: tuple[int, ...]) -> float:
        return found.width if (found := cut(state[:2])) else np.inf

    def merit(state: tuple[int, ...]) -> tuple[tuple[int, ...], int, int]:
        found = cut(state[:2])
        return found.sides if found else (), support[numbers[state]], -numbers[state]

    narrow = [state for state in numbers if cut(state[:2])]
    stretches = components(narrow, lambda s: [o for o in adjacent(s) if width(o) == width(s)])
    runs = [
        stretch
        for stretch in stretches
        if all(width(other) >= width(state) for state in stretch for other in adjacent(state))
    ]
    if not runs and not has_exits:
        runs = components(numbers, adjacent)
    return np.sort(np.array([numbers[max(run, key=merit)] for run in runs], dtype=np.int64))
