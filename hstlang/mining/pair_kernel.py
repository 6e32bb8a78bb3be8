"""The innermost two levels of the search for a covering set."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from hstlang.arrays import Ints

Bits = NDArray[np.uint64]

_DEAREST = 2**62


@njit(inline="always")
def _bit_count(word: np.uint64) -> int:
    """LLVM turns this into one instruction."""
    word -= (word >> np.uint64(1)) & np.uint64(0x5555555555555555)
    pairs = np.uint64(0x3333333333333333)
    word = (word & pairs) + ((word >> np.uint64(2)) & pairs)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64((word * np.uint64(0x0101010101010101)) >> np.uint64(56))  # type: ignore[return-value]


@njit(cache=True, nogil=True)
def best_pair(
    bits: Bits, gains: Ints, items: Ints, cells: Ints, costs: Ints, needed: int
) -> tuple[int, int, int, int]:
    """Of the pairs that cover `needed` traces, the best's coverage and items, and the pairs tried.

    Rows come by falling `gains`. Two items in one cell pay its cost once.
    """
    best, tried = (-needed, _DEAREST, -1, -1), 0
    for one in range(len(items)):
        for other in range(one + 1, len(items)):
            if gains[one] + gains[other] < -best[0]:
                break
            tried += 1
            covered = 0
            for word in range(bits.shape[1]):
                covered += _bit_count(bits[one, word] | bits[other, word])
            if covered >= -best[0]:
                cost = costs[one] + costs[other] * (cells[other] != cells[one])
                low, high = min(items[one], items[other]), max(items[one], items[other])
                if (-covered, cost, low, high) < best:
                    best = (-covered, cost, low, high)
    return -best[0], best[2], best[3], tried
