"""The miners' definitions by brute force, sharing no code with hstlang.

A trace is a list of names.
"""

from fractions import Fraction
from itertools import combinations, pairwise, permutations


def subsets(items, most):
    """Those that are not empty, smallest first."""
    return [group for size in range(1, most + 1) for group in combinations(sorted(items), size)]


def closed_itemsets(transactions, least):
    items = set().union(*transactions)
    counts = {
        frozenset(group): sum(set(group) <= set(held) for held in transactions)
        for group in subsets(items, len(items))
    }
    return {
        itemset
        for itemset, count in counts.items()
        if count >= least and all(counts[itemset | {item}] < count for item in items - itemset)
    }


def follows(trace, order):
    """Whether a trace first visits these states in this order."""
    return [state for state in dict.fromkeys(trace) if state in order] == list(order)


def support(traces, *order):
    return Fraction(sum(follows(trace, order) for trace in traces), len(traces))


def frequent_states(traces, minsup):
    return {state for state in set().union(*traces) if support(traces, state) >= minsup}


def rules(traces, minsup, minconf):
    """{order: (support, confidence)}"""
    states = frequent_states(traces, minsup)
    supports = {
        order: share
        for group in subsets(states, len(states))
        for order in permutations(group)
        if (share := support(traces, *order)) >= minsup
    }
    return {
        order: (share, share / supports[order[:-1]])
        for order, share in supports.items()
        if len(order) > 1
        and share / supports[order[:-1]] >= minconf
        and not any(
            supports.get((*order[:gap], other, *order[gap:])) == share
            for gap in range(len(order))
            for other in states
        )
    }


def closure(pairs):
    """The pairs that a path of one or more of these joins."""
    pairs = set(pairs)
    while more := {(a, d) for a, b in pairs for c, d in pairs if b == c} - pairs:
        pairs |= more
    return pairs


def runs(traces, minsup):
    """The groups of frequent states that enough traces step between."""
    states = frequent_states(traces, minsup)
    joined = closure(
        (one, other)
        for one, other in permutations(states, 2)
        if sum({one, other} in map(set, pairwise(t)) for t in traces) >= minsup * len(traces)
    )
    return {frozenset({state, *(b for a, b in joined if a == state)}) for state in states}


def waypoints(traces, threshold, max_size):
    """[(states, support)], from first to last."""
    starts = {trace[0] for trace in traces}
    banned = starts if len(starts) == 1 else set()

    def split(parts):
        sets = subsets(set().union(*parts) - banned, max_size)
        shares = {
            s: Fraction(sum(not set(s).isdisjoint(p) for p in parts), len(parts)) for s in sets
        }
        enough = [group for group in sets if shares[group] >= threshold]
        if not enough:
            return []
        best = min(enough, key=lambda group: (len(group), -shares[group], group))
        hits = [(part, [n for n, state in enumerate(part) if state in best]) for part in parts]
        before = [part[: at[0]] for part, at in hits if at]
        after = [part[at[-1] + 1 :] for part, at in hits if at]
        return [*split(before), (best, shares[best]), *split(after)]

    return split([trace[:-1] for trace in traces])
