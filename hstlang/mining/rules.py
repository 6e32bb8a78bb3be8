"""Sequential rules with one consequent, from frequent itemsets and the times of first visits."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from attrs import frozen

from hstlang.arrays import Ints, Mask
from hstlang.interrupts import checkpoint
from hstlang.mining.fp_growth import closed_itemsets
from hstlang.mining.visits import NEVER


@frozen
class Order:
    """`count` traces do these subgoals in this order, and `premise_count` all but the last."""

    items: tuple[int, ...]
    count: int
    premise_count: int


class Precedence:
    """Bitsets of traces: those that do a subgoal, and those that do one before another."""

    def __init__(self, times: Ints, least: int) -> None:
        self.done = times != NEVER
        self.least = least
        self.holders = _bitsets(self.done)
        self.before = [_bitsets((own < times) & self.done) for own in times]
        self.successors = [
            [item for item, cover in enumerate(row) if cover.bit_count() >= least]
            for row in self.before
        ]

    def itemsets(self) -> Iterator[frozenset[int]]:
        packed = Counter(map(bytes, np.packbits(self.done.T, axis=1)))
        transactions = [
            (tuple(np.flatnonzero(np.unpackbits(np.frombuffer(row, np.uint8))).tolist()), count)
            for row, count in packed.items()
        ]
        return closed_itemsets(transactions, self.holders, self.least)

    def orders(self, itemsets: Sequence[frozenset[int]]) -> Iterator[Order]:
        """Each frequent order of two or more subgoals of an itemset, but for the redundant.

        An order is redundant if a subgoal fits into its premise at no cost in support.
        """
        members = np.zeros((len(self.holders), len(itemsets)), dtype=bool)
        for number, itemset in enumerate(itemsets):
            members[list(itemset), number] = True
        within = _bitsets(members)
        # Trying the earliest subgoals first finds one that fits a gap soonest.
        earliest = sorted(range(len(within)), key=lambda item: -len(self.successors[item]))
        rank = {item: number for number, item in enumerate(earliest)}
        successors = [sorted(row, key=rank.__getitem__) for row in self.successors]

        def fits(left: int | None, right: int, cover: int) -> bool:
            if left is None:
                return any(cover & self.before[item][right] == cover for item in earliest)
            gaps = (self.before[left][item] & self.before[item][right] for item in successors[left])
            return any(cover & gap == cover for gap in gaps)

        stack: list[tuple[tuple[int, ...], int, int]] = [
            ((item,), cover, within[item])
            for item, cover in enumerate(self.holders)
            if not fits(None, item, cover)
        ]
        while stack:
            checkpoint()
            premise, cover, shared = stack.pop()
            for item in successors[premise[-1]]:
                narrower = cover & self.before[premise[-1]][item]
                if not shared & within[item] or narrower.bit_count() < self.least:
                    continue
                older = zip((None, *premise), premise, strict=False) if narrower != cover else ()
                if fits(premise[-1], item, narrower) or any(fits(*gap, narrower) for gap in older):
                    continue
                stack.append(((*premise, item), narrower, shared & within[item]))
                yield Order((*premise, item), narrower.bit_count(), cover.bit_count())


def _bitsets(rows: Mask) -> list[int]:
    return [int.from_bytes(row.tobytes(), "little") for row in np.packbits(rows, axis=1)]
