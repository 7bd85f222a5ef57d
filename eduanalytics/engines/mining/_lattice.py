"""What an itemset's subsets tell: closed and maximal itemsets, and redundant rules."""

import numpy as np

from ._apriori import Itemsets
from ._arrays import PADDING, Flags, Ints
from ._search import Found


def in_order(itemsets: Itemsets) -> Itemsets:
    """Shortest first, and then by their items."""
    order = np.lexsort((*itemsets.items.T[::-1], itemsets.length))
    return Itemsets(itemsets.items[order], itemsets.count[order])


class Lattice:
    """Links each of the itemsets, which are `in_order`, to those that are one item shorter."""

    def __init__(self, itemsets: Itemsets) -> None:
        items = itemsets.items
        self._count = itemsets.count
        starts = np.searchsorted(itemsets.length, np.arange(1, items.shape[1] + 2))
        self._levels = [slice(*starts[size : size + 2]) for size in range(items.shape[1])]
        # [i, j] is the row of itemset i without its j-th item.
        self._subsets = np.full(items.shape, PADDING, np.int32)
        # An itemset's key is its prefix's row and its last item, so the keys ascend.
        base = int(items.max(initial=0)) + 1
        keys = np.empty(len(items), np.int64)
        for last, level in enumerate(self._levels):
            known, prefix = keys[: level.start], np.full(level.stop - level.start, PADDING)
            for column in range(last):
                prefix = np.searchsorted(known, prefix * base + items[level, column])
            keys[level] = prefix * base + items[level, last]
            self._subsets[level, last] = prefix
            for column in range(last):
                shorter = self._subsets[prefix, column].astype(np.int64)
                wanted = shorter * base + items[level, last]
                self._subsets[level, column] = np.searchsorted(known, wanted)

    def closed_and_maximal(self) -> tuple[Flags, Flags]:
        closed, maximal = np.ones((2, len(self._count)), bool)
        for column in self._subsets.T:
            supersets = np.flatnonzero(column != PADDING)
            subsets = column[supersets]
            maximal[subsets] = False
            closed[subsets[self._count[subsets] == self._count[supersets]]] = False
        return closed, maximal

    def redundant(self, found: Found) -> Flags:
        """Whether a rule with only some of the left-hand items is at least as confident.

        Such a rule passes the thresholds too, so it is among those found. Floats compare exactly
        here, since ratios of counts this small are equal as floats only when they are equal.
        """
        confidence = self._count[found.itemset] / found.if_count
        best = np.zeros(self._subsets.shape)
        best[found.itemset, found.column] = confidence
        redundant = np.zeros(self._subsets.shape, bool)
        for last, level in enumerate(self._levels[2:], 2):
            for right in range(last + 1):
                rival = np.zeros(level.stop - level.start)
                for dropped in {*range(last + 1)} - {right}:
                    subsets: Ints = self._subsets[level, dropped]
                    rival = np.maximum(rival, best[subsets, right - (dropped < right)])
                redundant[level, right] = rival >= best[level, right]
                best[level, right] = np.maximum(rival, best[level, right])
        flags: Flags = redundant[found.itemset, found.column]
        return flags
