"""Ghazanfari's Algorithm 3: rules to a tree, whose equal nodes merge into a DAG."""

from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import pairwise
from operator import or_

import numpy as np

from hstlang.arrays import Mask
from hstlang.mining.rules import Precedence


def predecessors(rules: Iterable[Sequence[int]], order: Precedence) -> list[list[int]]:
    """For each subgoal, those that come directly before it: its children in the paper's tree."""
    size = len(order.holders)
    below = _merged_tree(rules, size)
    frequent = np.zeros((size, size), dtype=bool)
    for item, later in enumerate(order.successors):
        frequent[later, item] = True
    # Subgoals that are frequent in both orders stand side by side, as do those of a longer cycle.
    earlier = _closure(below) & frequent & ~frequent.T
    reaches = _closure(earlier)
    earlier &= ~reaches.T
    reaches = _closure(earlier)
    direct = earlier & ~_product(earlier, reaches)

    def skips_the_rest(item: int, other: int) -> bool:
        """Whether enough traces go from the other to the item with no subgoal between."""
        between = np.flatnonzero(earlier[item] & reaches[:, other]).tolist()
        via_one = reduce(or_, (order.before[middle][item] for middle in between), 0)
        return (order.before[other][item] & ~via_one).bit_count() >= order.least

    for item, other in np.argwhere(below & earlier & ~direct).tolist():
        direct[item, other] = skips_the_rest(item, other)
    return [np.flatnonzero(row).tolist() for row in direct]


def _merged_tree(rules: Iterable[Sequence[int]], size: int) -> Mask:
    """Each rule hangs from the root by its last item. A subgoal is one node wherever it hangs."""
    below = np.zeros((size, size), dtype=bool)
    for parent, child in {edge for rule in rules for edge in pairwise(reversed(rule))}:
        below[parent, child] = True
    return below


def _closure(edges: Mask) -> Mask:
    while ((wider := edges | _product(edges, edges)) != edges).any():
        edges = wider
    return edges


def _product(left: Mask, right: Mask) -> Mask:
    return left.astype(np.float32) @ right.astype(np.float32) > 0
