"""Holds FP-growth to a count of every itemset."""

from collections import Counter
from random import Random

import plain_miners
import pytest

from hstlang.mining.fp_growth import closed_itemsets


def mined(transactions, items, least):
    holders = [sum((item in t) << n for n, t in enumerate(transactions)) for item in range(items)]
    return list(closed_itemsets(Counter(transactions).items(), holders, least))


@pytest.mark.parametrize("seed", range(200))
def test_each_closed_itemset_is_found_once(seed):
    random = Random(seed)
    chances = random.choices([0.2, 0.5, 0.8, 1], k=random.randint(1, 8))
    transactions = [
        tuple(item for item, chance in enumerate(chances) if random.random() < chance)
        for _ in range(random.choice([1, 3, 8, 20, 70]))
    ]
    least = min(random.choices(range(1, len(transactions) + 1), k=2))
    expected = plain_miners.closed_itemsets(transactions, least)
    assert Counter(mined(transactions, len(chances), least)) == Counter(expected)


def test_items_in_every_transaction_are_one_itemset():
    shared = tuple(range(35))
    found = mined([(*shared, 35), (*shared, 36)], 37, 1)
    assert sorted(map(sorted, found)) == [[*shared], [*shared, 35], [*shared, 36]]
