"""The compiled loops of Apriori. Importing this module loads numba.

Items are numbered by rank, rarest first, and an itemset is a node in a prefix tree.
Indices are unsigned where a loop is hot, which spares numba its test for negative ones.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic

from ._arrays import PADDING, Bitsets, Ints

PARENT, ITEM, COUNT, LENGTH = range(4)
# An itemset this long has more subsets than any limit allows.
DEEPEST = 40
ONE, TWO = np.uint64(1), np.uint64(2)
BLOCK = 8  # bitsets are padded to whole cache lines, of this many words
LOOKAHEAD = 12  # students whose items are fetched before they are needed


def _type_popcount(_context: Any, _word: Any) -> Any:
    return types.int64(types.uint64), lambda _c, builder, _s, words: builder.ctpop(words[0])


def _type_prefetch(_context: Any, array: Any, index: Any) -> Any:
    """Ask the processor to start loading `array[index]`."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        read_and_keep = [ir.IntType(32)(flag) for flag in (0, 3, 1)]
        kind = ir.FunctionType(ir.VoidType(), [part.type for part in (address, *read_and_keep)])
        hint = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        builder.call(hint, [address, *read_and_keep])

    return types.void(array, types.uint64), emit


popcount: Any = intrinsic(_type_popcount)
prefetch: Any = intrinsic(_type_prefetch)


@njit(cache=True, nogil=True)
def list_rows(
    students: Ints, begin: Ints, end: Ints, student_count: int, kind: Any
) -> tuple[Ints, ...]:
    """List each student's items by rank.

    Returns the lists end to end; where each one stops; and, for each item and each of its
    students in turn, where that student's later items start. `kind` is the lists' type: the
    smaller it is, the more of them stay in the cache.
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
    rows, tails = np.empty(total, kind), np.empty(total, np.uint32)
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
    used = (len(holders) + 63) // 64
    bits = np.zeros((len(partners), (used + BLOCK - 1) // BLOCK * BLOCK), np.uint64)
    words = np.zeros(size, np.uint64)
    for word in range(used):
        for holder in range(word * 64, min(word * 64 + 64, len(holders))):
            bit = ONE << np.uint64(holder & 63)
            for entry in range(tails[holder], stops[holders[holder]]):
                words[rows[entry]] |= bit
        for slot in range(len(partners)):
            bits[slot, word] = words[partners[slot]]
            words[partners[slot]] = 0
    return bits


@njit(cache=True, nogil=True)
def _intersect_along(nodes: Ints, node: Any, bits: Bitsets, prefix: Bitsets, path: Ints) -> None:
    """Make `prefix[n]` the students of this node's first n items, where it is not so already."""
    length = nodes[node, LENGTH]
    known, ancestor = np.int64(length), node
    while path[known] != ancestor:
        path[known] = ancestor
        known, ancestor = known - 1, nodes[ancestor, PARENT]
    for depth in range(known + 1, length + 1):
        here, added = np.uint64(depth), np.uint64(nodes[path[depth], ITEM])
        for word in range(bits.shape[1]):
            prefix[here, word] = prefix[here - ONE, word] & bits[added, word]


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
    # The students of each prefix of the itemset at the end of `path`: neighbours share most.
    prefix, path = np.empty((DEEPEST, words), np.uint64), np.zeros(DEEPEST, np.int64)
    for word in range(words):
        prefix[1, word] = ~np.uint64(0)
    path[1] = root
    node = np.uint64(root)
    free: int = root + 1 + partners
    while node + TWO < np.uint64(free) and nodes[node + ONE, LENGTH] < max_length:
        node += ONE
        parent, item = nodes[node, PARENT], np.uint64(nodes[node, ITEM])
        length, size = np.uint64(nodes[node, LENGTH]), nodes[node, COUNT]
        parent_size = nodes[parent, COUNT]
        for sibling in range(node + ONE, np.uint64(free)):
            if nodes[sibling, PARENT] != parent:
                break
            other = np.uint64(nodes[sibling, ITEM])
            byte, bit = other >> np.uint64(3), ONE << (other & np.uint64(7))
            if length == TWO:
                if groups[item] == groups[other]:
                    continue
            elif not frequent[item, byte] & bit:
                continue
            count = np.int64(min(size, nodes[sibling, COUNT]))
            # An item that all of the parent's students have changes no count.
            if max(size, nodes[sibling, COUNT]) < parent_size:
                if path[length] != np.int64(node):
                    _intersect_along(nodes, np.int64(node), bits, prefix, path)
                # Counting those who lack the item shows early when too few are left.
                count = np.int64(size)
                for block in range(words // BLOCK):
                    for offset in range(BLOCK):
                        at = np.uint64(block * BLOCK + offset)
                        count -= popcount(prefix[length, at] & ~bits[other, at])
                    if count < min_count:
                        break
            if count >= min_count:
                if free == len(nodes):
                    return -1
                nodes[free, PARENT], nodes[free, ITEM] = node, other
                nodes[free, COUNT], nodes[free, LENGTH] = count, length + ONE
                frequent[item, byte] |= bit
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
    free: Any = np.int64(0)  # a literal would have `_deepen` compiled twice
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
            coming = min(holder + LOOKAHEAD, len(holders) - 1)
            prefetch(rows, tails[coming])
            prefetch(rows, tails[coming] + 32)  # most lists reach a second cache line
            prefetch(stops, holders[coming])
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
    return int(free)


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
