"""Compiled nearest-distance loops. Importing this module loads numba."""

import numpy as np
from numba import njit

from eduanalytics.engines.reduction._table import Floats

# Enough to vectorise a minimum. Sums keep their order, so distances match plain NumPy to the bit.
_FINITE = {"nnan", "ninf", "nsz"}
_LOW_BITS = 7


@njit(cache=True, nogil=True, fastmath=_FINITE)
def nearest_with_each(
    own: Floats, others: Floats, own_extra: Floats, others_extra: Floats, nearest: Floats
) -> None:
    """Lower `nearest[i, c]` to row i's least squared distance over the base and candidate c.

    `own` is (rows, base) and `others` is (base, other rows); the two `extra` arrays are
    (rows, candidates). The base distance is shared between the candidates, and a row that the
    base alone puts beyond every candidate's nearest is skipped.
    """
    count, width = others_extra.shape
    shared = np.empty(count)
    for i in range(len(own)):
        shared[:] = 0.0
        for a in range(len(others)):
            value, column = own[i, a], others[a]
            for j in range(count):
                shared[j] += (value - column[j]) ** 2
        best, extra = nearest[i], own_extra[i]
        reach = best[0]
        for j in range(count):
            base = shared[j]
            if base < reach:
                reach = 0.0
                for c in range(width):
                    distance = base + (extra[c] - others_extra[j, c]) ** 2
                    distance = distance if distance < best[c] else best[c]
                    best[c] = distance
                    reach = distance if distance > reach else reach


@njit(cache=True, nogil=True, fastmath=_FINITE)
def nearest_in_every_subset(row: Floats, others: Floats, nearest: Floats) -> None:
    """Lower `nearest[mask]` to the row's least squared distance over the columns in that mask."""
    low_bits = min(len(row), _LOW_BITS)
    low, high = np.zeros(1 << low_bits), np.zeros(1 << (len(row) - low_bits))
    for j in range(len(others)):
        for a in range(len(row)):
            sums, size = (low, 1 << a) if a < low_bits else (high, 1 << (a - low_bits))
            square = (row[a] - others[j, a]) ** 2
            for mask in range(size):
                sums[size + mask] = sums[mask] + square
        for block in range(len(high)):
            start = block << low_bits
            # A block's last subset holds all its others, so it has the block's largest distance.
            if high[block] < nearest[start + len(low) - 1]:
                best, base = nearest[start : start + len(low)], high[block]
                for mask in range(len(low)):
                    distance = base + low[mask]
                    best[mask] = distance if distance < best[mask] else best[mask]
