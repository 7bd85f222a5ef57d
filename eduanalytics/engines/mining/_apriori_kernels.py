"""The compiled loops of Apriori. Importing this module loads numba.

Items are numbered by rank, rarest first, and an itemset is a node in a prefix tree.
Indices are unsigned where a loop is hot, which spares numba its test for negative ones.
"""

from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import intrinsic

from ._arrays import PADDING, Bitsets, Ints

PARENT, ITEM, COUNT, LENGTH = range(4)
# An itemset this long has more subsets than any limit allows.
DEEPEST = 40
ONE = np.uint64(1)


def _type_popcount(_context: Any, _word: Any) -> Any:
    return types.int64(types.uint64), lambda _c, builder, _s, words: builder.ctpop(words[0])


popcount: Any = intrinsic(_type_popcount)


@njit(cache=True, nogil=True)
def list_rows(students: Ints, begin: Ints, end: Ints, student_count: int) -> tuple[Ints, ...]:
    """List each student's items by rank.

    Returns the lists end to end; where each one stops; and, for each item and each of its
    students in turn, where that student's later items start.
    """
    stops = np.zeros(student_count, np.uint32)
    for item in range(len(begin)):
        for student in students[begin[item] : end[item]]:
            stops[student] += 1
    total = 0
    for student in range(student_count):
        size = stops[student]
        stops[student] = total
        total += size
    rows, tails = np.empty(total, np.uint32), np.empty(total, np.uint32)
    entry = 0
    for item in range(len(begin)):
        for student in students[begin[item] : end[item]]:
            rows[stops[student]] = item
            stops[student] += 1
            tails[entry] = stops[student]
            entry += 1
    return rows, stops, tails


@njit(cache=True, nogil=True)
def _narrow(holders: Ints, tails: Ints, rows: Ints, stops: Ints, partners: Ints, size: int) -> Any:
    """A bitset for each partner, over the holders of the first item only."""
    bits = np.empty((len(partners), (len(holders) + 63) // 64), np.uint64)
    words = np.zeros(size, np.uint64)
    for word in range(bits.shape[1]):
        for holder in range(word * 64, min(word * 64 + 64, len(holders))):
            bit = ONE << np.uint64(holder & 63)
            for entry in range(tails[holder], stops[holders[holder]]):
                words[rows[entry]] |= bit
        for slot in range(len(partners)):
            bits[slot, word] = words[partners[slot]]
            words[partners[slot]] = 0
    return bits


@njit(cache=True, nogil=True)
def _deepen(
    nodes: Ints, root: int, bits: Bitsets, groups: Ints, min_count: int, max_length: int
) -> int:
    """Grow the pairs under `root` level by level; return the next free node, or -1 when full.

    Two itemsets that differ in their last item only are joined, and the candidate is counted
    unless a subset is known to be rare. A node's ITEM is its row of `bits` here.
    """
    partners, words = bits.shape
    frequent = np.zeros((partners, partners // 8 + 1), np.uint8)
    # The students of each prefix of the current itemset: neighbours share most of them.
    prefix, path = np.empty((DEEPEST, words), np.uint64), np.zeros(DEEPEST, np.int64)
    for word in range(words):
        prefix[1, word] = ~np.uint64(0)
    path[1] = root
    node = root
    free: int = root + 1 + partners
    while node + 2 < free and nodes[node + 1, LENGTH] < max_length:
        node += 1
        parent, item, length = nodes[node, PARENT], nodes[node, ITEM], nodes[node, LENGTH]
        if nodes[node + 1, PARENT] != parent:
            continue
        known, ancestor = np.int64(length), node
        while path[known] != ancestor:
            path[known] = ancestor
            known, ancestor = known - 1, nodes[ancestor, PARENT]
        for depth in range(known + 1, length + 1):
            added = nodes[path[depth], ITEM]
            for word in range(words):
                prefix[depth, word] = prefix[depth - 1, word] & bits[added, word]
        for sibling in range(node + 1, free):
            if nodes[sibling, PARENT] != parent:
                break
            other = nodes[sibling, ITEM]
            if length == 2:
                if groups[item] == groups[other]:
                    continue
            elif not frequent[item, other >> 3] >> (other & 7) & 1:
                continue
            count = 0
            for word in range(words):
                count += popcount(prefix[length, word] & bits[other, word])
            if count >= min_count:
                if free == len(nodes):
                    return -1
                nodes[free, PARENT], nodes[free, ITEM] = node, other
                nodes[free, COUNT], nodes[free, LENGTH] = count, length + 1
                frequent[item, other >> 3] |= 1 << (other & 7)
                free += 1
    return free


@njit(cache=True, nogil=True)
def grow(
    nodes: Ints,
    firsts: Ints,
    columns: tuple[Ints, Ints, Ints, Ints],
    listed: tuple[Ints, ...],
    groups: Ints,
    min_count: int,
    max_length: int,
) -> int:
    """Write the itemsets that start with one of `firsts`; return how many, or -1 when full."""
    students, begin, end, offsets = columns
    rows, stops, all_tails = listed
    size = len(begin)
    tally = np.zeros(size, np.uint32)
    partners, partner_groups = np.empty(size, np.uint32), np.empty(size, np.int64)
    free = 0
    for first in firsts:
        holders, tails = students[begin[first] : end[first]], all_tails[offsets[first] :]
        if free == len(nodes):
            return -1
        root, found = free, 0
        nodes[root, PARENT], nodes[root, ITEM] = PADDING, first
        nodes[root, COUNT], nodes[root, LENGTH] = len(holders), 1
        free += 1
        if max_length == 1:
            continue
        for holder in range(len(holders)):
            for entry in range(tails[holder], stops[holders[holder]]):
                tally[rows[entry]] += 1
        for item in range(first + 1, size):
            if tally[item] >= min_count and groups[item] != groups[first]:
                if free == len(nodes):
                    return -1
                nodes[free, PARENT], nodes[free, ITEM] = root, found
                nodes[free, COUNT], nodes[free, LENGTH] = tally[item], 2
                partners[found], partner_groups[found] = item, groups[item]
                free, found = free + 1, found + 1
            tally[item] = 0
        if found > 1 and max_length > 2:
            bits = _narrow(holders, tails, rows, stops, partners[:found], size)
            free = _deepen(nodes, root, bits, partner_groups, min_count, max_length)
            if free < 0:
                return -1
        for node in range(root + 1, free):
            nodes[node, ITEM] = partners[nodes[node, ITEM]]
    return free


@njit(cache=True, nogil=True)
def spell_out(nodes: Ints, names: Ints, members: Ints) -> None:
    """Fill `members` with the items of each node, in ascending order of their `names`."""
    for node in range(len(nodes)):
        parent, name, place = nodes[node, PARENT], names[nodes[node, ITEM]], 0
        for column in range(nodes[node, LENGTH] - 1):
            inherited = members[parent, column]
            members[node, column + (inherited > name)] = inherited
            place += inherited < name
        members[node, place] = name
