"""Holds the branch and bound, with its ties by cells and doorways, to all combinations."""

from itertools import combinations
from random import Random

import numpy as np
import pytest

from hstlang.mining.covers import CoverSearch


@pytest.mark.parametrize("seed", range(300))
def test_the_best_of_the_smallest_covers_is_found(seed):
    random = Random(seed)
    items, total = random.randint(4, 13), random.choice([4, 7, 12, 64, 65, 140])
    # Traces of a few kinds make ties common.
    kinds = [
        random.sample(range(items), random.randint(1, 4)) for _ in range(random.randint(3, 14))
    ]
    traces = [set(random.choice(kinds)) for _ in range(total)]
    cells = random.choices(range(items // 2 + 1), k=items)
    doorways = {cell for cell in sorted(set(cells)) if random.random() < 0.3}
    pool = sorted(random.sample(range(items), items - random.choice([0, 0, 2])))
    least = random.choice([total, total, total - 1, 3 * total // 4])

    def rank(group):
        own = {cells[item] for item in group}
        return sum(map(set(group).isdisjoint, traces)), len(own), -len(own & doorways), group

    visits = np.array([(item, n) for n, trace in enumerate(traces) for item in sorted(trace)])
    search = CoverSearch(*visits.T, np.array(cells), np.isin(cells, list(doorways)), total, 10**9)
    for size in range(1, min(len(pool), 5) + 1):
        missed, *_, best = min(map(rank, combinations(pool, size)))
        cover = search.best(np.array(pool), size, least)
        if total - missed >= least:
            assert (cover.missed, cover.items) == (missed, best)
            break
        assert cover is None
