"""The hot loops. They share one file, since numba's cache notices no change in another.

Each stops after about `_STEPS_A_CALL` steps, so that its caller can show progress or give up.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from hstlang.arrays import Floats, Ints, Mask

Generator = NDArray[np.uint64]  # one word of SplitMix64 state

ONE = 2**32  # a probability is compared with 32 random bits
_STEPS_A_CALL = 5_000_000


class Model(NamedTuple):
    slip: Ints  # by chosen action, the running total of its chances, with no slip first
    slips_to: Ints
    branches: bool  # whether any step has several outcomes
    offsets: Ints
    targets: Ints
    chances: Floats
    rewards: Floats
    starts: Ints
    succeeded: Mask
    size: int


class Log(NamedTuple):
    states: Ints
    chosen: Ints
    carried: Ints


@njit(inline="always")
def _random(word: np.uint64) -> tuple[np.uint64, int, int]:
    """The next state, and two numbers below `ONE`."""
    word += np.uint64(0x9E3779B97F4A7C15)
    bits = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    return word, np.int64(bits >> np.uint64(32)), np.int64(bits & np.uint64(ONE - 1))  # type: ignore[return-value]


@njit(inline="always")
def _below(bound: int, draw: int) -> int:
    return (draw * bound) >> 32


@njit(inline="always")
def _step(model: Model, state: int, action: int, word: np.uint64) -> tuple[np.uint64, int, int]:
    """The action carried out, and the edge taken."""
    word, slip_draw, outcome_draw = _random(word)
    if slip_draw >= model.slip[action, 0]:
        slot = 1
        while slip_draw >= model.slip[action, slot]:
            slot += 1
        action = model.slips_to[action, slot]
    edge = step = state * len(model.slip) + action
    if model.branches:
        edge, left = model.offsets[step], outcome_draw / ONE
        while edge + 1 < model.offsets[step + 1] and left >= model.chances[edge]:
            left -= model.chances[edge]
            edge += 1
    return word, action, edge


@njit(inline="always")
def _highest(values: Floats, state: int) -> float:
    highest: float = values[state, 0]
    for action in range(1, values.shape[1]):
        highest = max(highest, values[state, action])
    return highest


@njit(inline="always")
def _greedy(values: Floats, state: int, draw: int) -> int:
    """One of the best actions, drawn evenly."""
    highest, ties, best = _highest(values, state), 0, 0
    for action in range(values.shape[1]):
        if values[state, action] == highest:
            ties += 1
            best = action
    if ties > 1:
        skip = _below(ties, draw)
        for action in range(values.shape[1]):
            if values[state, action] == highest:
                if skip == 0:
                    return action
                skip -= 1
    return best


@njit(cache=True, nogil=True, _nrt=False)
def walk(
    model: Model,
    preferences: Floats,
    epsilon: int,
    max_steps: int,
    budget: int,
    generator: Generator,
    log: Log,
    ends: Ints,
) -> tuple[int, int, int, int]:
    """Logs successful walks until `ends` or the log is full.

    Gives how many succeeded, failed and were cut off, and the steps taken.
    """
    word, actions = generator[0], len(model.slip)
    found = failed = cut_off = steps = begin = 0
    limit = min(budget, _STEPS_A_CALL)
    while found < len(ends) and steps < limit and begin + max_steps < len(log.states):
        word, draw, _ = _random(word)
        state, at = np.int64(model.starts[_below(len(model.starts), draw)]), begin
        while state < model.size and at - begin < max_steps:
            word, explore, draw = _random(word)
            action = (
                _below(actions, draw) if explore < epsilon else _greedy(preferences, state, draw)
            )
            word, carried, edge = _step(model, state, action, word)
            log.states[at], log.chosen[at], log.carried[at] = state, action, carried
            state = np.int64(model.targets[edge])
            at += 1
        steps += at - begin
        if model.succeeded[state]:
            log.states[at], log.chosen[at], log.carried[at] = state, -1, -1
            begin = ends[found] = at + 1
            found += 1
        elif state < model.size:
            cut_off += 1
        else:
            failed += 1
    generator[0] = word
    return found, failed, cut_off, steps


@njit(cache=True, nogil=True, _nrt=False)
def learn(
    model: Model,
    values: Floats,
    alpha: float,
    discount: float,
    epsilon: int,
    episodes: int,
    max_steps: int,
    to_beat: tuple[float, int],
    generator: Generator,
    log: Log,
) -> tuple[int, int, float, int]:
    """Q-learning (Watkins), up to a successful episode that beats a return and a length.

    Gives the episodes and steps taken, and that episode's return and length: 0 if there is none.
    """
    word, actions = generator[0], len(model.slip)
    done = steps = kept = 0
    total = 0.0
    while done < episodes and steps < _STEPS_A_CALL and not kept:
        word, draw, _ = _random(word)
        state, at, total = np.int64(model.starts[_below(len(model.starts), draw)]), 0, 0.0
        while state < model.size and at < max_steps:
            word, explore, draw = _random(word)
            action = _below(actions, draw) if explore < epsilon else _greedy(values, state, draw)
            word, carried, edge = _step(model, state, action, word)
            log.states[at], log.chosen[at], log.carried[at] = state, action, carried
            after, reward = np.int64(model.targets[edge]), model.rewards[edge]
            target = reward + discount * _highest(values, after)
            values[state, action] += alpha * (target - values[state, action])
            state, total, at = after, total + reward, at + 1
        done, steps = done + 1, steps + at
        if model.succeeded[state] and (total, -at) > (to_beat[0], -to_beat[1]):
            log.states[at], log.chosen[at], log.carried[at] = state, -1, -1
            kept = at
    generator[0] = word
    return done, steps, total, kept
