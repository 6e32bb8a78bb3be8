"""Closed frequent itemsets by FP-growth (Han, Pei and Yin), pruned as in CLOSET."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from hstlang.interrupts import checkpoint

Path = tuple[int, ...]


class _Node:
    __slots__ = ("children", "count", "item", "parent")

    def __init__(self, item: int, parent: _Node | None) -> None:
        self.item, self.parent, self.count = item, parent, 0
        self.children: dict[int, _Node] = {}

    def prefix(self) -> Path:
        items, node = [], self.parent
        while node and node.parent:
            items.append(node.item)
            node = node.parent
        return tuple(items)


def closed_itemsets(
    transactions: Iterable[tuple[Path, int]], holders: Sequence[int], least: int
) -> Iterator[frozenset[int]]:
    """Each itemset in `least` or more transactions that has no superset in just as many.

    A transaction comes with its count. `holders[item]` is a bitset of those that hold the item:
    an itemset with the same holders as an earlier one is part of it, and so are all below it.
    """
    seen: set[int] = set()
    stack = [(frozenset[int](), -1, list(transactions))]
    while stack:
        checkpoint()
        itemset, cover, base = stack.pop()
        counts: Counter[int] = Counter()
        for path, count in base:
            for item in path:
                counts[item] += count
        total = sum(count for _, count in base)
        if itemset and cover in seen:
            continue
        itemset |= {item for item, count in counts.items() if count == total}
        if itemset:
            cover &= holders[min(itemset)]
            seen.add(cover)
            yield itemset
        ranked = [item for item, count in counts.most_common() if least <= count < total]
        links = _tree(base, {item: rank for rank, item in enumerate(ranked)})
        # The stack gives back the rarest item first, so supersets come before their subsets.
        for item in ranked:
            if cover & holders[item] not in seen:
                conditional = [(node.prefix(), node.count) for node in links[item]]
                stack.append((itemset | {item}, cover & holders[item], conditional))


def _tree(base: list[tuple[Path, int]], ranks: dict[int, int]) -> dict[int, list[_Node]]:
    """Builds an FP-tree, and gives each item's nodes."""
    root, links = _Node(-1, None), defaultdict(list)
    for path, count in base:
        node = root
        for item in sorted(filter(ranks.__contains__, path), key=ranks.__getitem__):
            if item not in node.children:
                node.children[item] = _Node(item, node)
                links[item].append(node.children[item])
            node = node.children[item]
            node.count += count
    return links
