"""Compiled nearest-distance loops. Importing this module loads numba.

There is no fastmath: sums keep their order, so a search's distances match plain NumPy to the bit.
"""

import numpy as np
from numba import njit

from eduanalytics.engines.reduction._table import Floats

_LOW_BITS = 7
_BLOCK = 128


@njit(inline="always")
def _span(block: int, count: int) -> range:
    """A block's rows. Unsigned, because a check for negative indices prevents vectorising."""
    return range(np.uint64(block * _BLOCK), np.uint64(min(block * _BLOCK + _BLOCK, count)))


@njit(cache=True, nogil=True)
def _distances(row: Floats, others: Floats, out: Floats) -> None:
    """Squared distances to `others`, (columns, rows), adding the columns in their order."""
    out[:] = 0.0
    # Four columns at a time: the loop is bound by reading and writing `out`.
    blocked = len(row) - len(row) % 4
    for a in range(0, blocked, 4):
        p, q, r, s = row[a], row[a + 1], row[a + 2], row[a + 3]
        ps, qs, rs, ss = others[a], others[a + 1], others[a + 2], others[a + 3]
        for j in range(len(out)):
            total = out[j] + (p - ps[j]) ** 2 + (q - qs[j]) ** 2
            out[j] = total + (r - rs[j]) ** 2 + (s - ss[j]) ** 2
    for a in range(blocked, len(row)):
        p, ps = row[a], others[a]
        for j in range(len(out)):
            out[j] += (p - ps[j]) ** 2


@njit(cache=True, nogil=True)
def nearest_with_each(
    own: Floats, others: Floats, own_extra: Floats, others_extra: Floats, sign: float, out: Floats
) -> None:
    """Lower `out[i, c]` to row i's least squared distance over the base and candidate c.

    The `own` arrays are (rows, columns) and the `others` are (columns, rows), for the base and for
    the extra candidates. With `sign` −1 the candidate is taken out of the base instead.
    The base distance is shared between the candidates. When adding, a block of rows that the base
    alone puts beyond a candidate's nearest is skipped.
    """
    width, count = others_extra.shape
    blocks = (count + _BLOCK - 1) // _BLOCK
    # Distances are compared by their bits, which keep their order: the compiler vectorises the
    # minimum of integers, but not of floats.
    shared, floors = np.empty(count), np.empty(blocks, np.int64)
    shared_bits, out_bits = shared.view(np.int64), out.view(np.int64)
    for i in range(len(own)):
        _distances(own[i], others, shared)
        first = 0
        for block in range(blocks):
            floor = shared_bits[block * _BLOCK]
            for j in _span(block, count):
                floor = min(floor, shared_bits[j])
            floors[block] = floor
            first = block if floor < floors[first] else first
        for c in range(width):
            best, value = out_bits[i, c], own_extra[i, c]
            # Starting at the nearest block lets most of the others be skipped.
            for turn in range(first, first + blocks):
                block = turn if turn < blocks else turn - blocks
                if floors[block] < best or sign < 0:
                    for j in _span(block, count):
                        distance = shared[j] + sign * (value - others_extra[c, j]) ** 2
                        best = min(best, np.float64(distance).view(np.int64))
            out_bits[i, c] = best


@njit(cache=True, nogil=True)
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
