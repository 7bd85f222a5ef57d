"""The compiled loops behind rules and their tests. Importing this module loads numba."""

import math

import numpy as np
from numba import njit

from ._apriori_kernels import ONE, popcount
from ._arrays import Bitsets, Flags, Floats, Ints


@njit(cache=True, nogil=True)
def fill_bitsets(bits: Bitsets, students: Ints, begin: Ints, end: Ints) -> None:
    for row in range(len(begin)):
        for student in students[begin[row] : end[row]]:
            bits[row, student >> 6] |= ONE << np.uint64(student & 63)


@njit(cache=True, nogil=True)
def count_common(bits: Bitsets, row_of: Ints, sets: Ints) -> Ints:
    """For each padded row of two or more items, count the students who have them all."""
    words = bits.shape[1]
    counts, common = np.empty(len(sets), np.int64), np.empty(words, np.uint64)
    for index in range(len(sets)):
        first, second, count = row_of[sets[index, 0]], row_of[sets[index, 1]], 0
        for word in range(words):
            common[word] = bits[first, word] & bits[second, word]
        for column in range(2, sets.shape[1]):
            if sets[index, column] < 0:
                break
            row = row_of[sets[index, column]]
            for word in range(words):
                common[word] &= bits[row, word]
        for word in range(words):
            count += popcount(common[word])
        counts[index] = count
    return counts


@njit(cache=True, nogil=True)
def count_left_sides(
    bits: Bitsets, row_of: Ints, items: Ints, band_count: int, allowed: Flags
) -> Ints:
    """[i, j] is `if_count` with item j of itemset i on the right, or 0 where it may not be there.

    In `row_of` the courses follow the items.
    """
    words, item_count = bits.shape[1], len(allowed) * band_count
    counts, common = np.zeros(items.shape, np.int32), np.empty(words, np.uint64)
    courses = np.empty(items.shape[1], np.uint32)
    for index in range(len(items)):
        length = 0
        while length < len(courses) and items[index, length] >= 0:
            courses[length] = items[index, length] // band_count
            length += 1
        for right in range(length if length > 1 else 0):
            row = row_of[item_count + courses[right]]
            for word in range(words):
                common[word] = bits[row, word]
            for left in range(length):
                if left == right:
                    continue
                if not allowed[courses[left], courses[right]]:
                    break
                row = row_of[items[index, left]]
                for word in range(words):
                    common[word] &= bits[row, word]
            else:
                count = 0
                for word in range(words):
                    count += popcount(common[word])
                counts[index, right] = count
    return counts


@njit(cache=True, nogil=True)
def _log_tail(a: float, b: float, c: float, d: float) -> float:
    """The log chance of the table [[a, b], [c, d]] or one with a larger a, given its margins."""
    log_chance = -math.lgamma(a + b + c + d + 1)
    for margin in (a + b, c + d, a + c, b + d):
        log_chance += math.lgamma(margin + 1)
    for cell in (a, b, c, d):
        log_chance -= math.lgamma(cell + 1)
    term = total = 1.0
    while term > total * 1e-17:
        a, d = a + 1, d + 1
        term *= b * c / (a * d)
        total += term
        b, c = b - 1, c - 1
    return log_chance + math.log(total)


@njit(cache=True, nogil=True)
def log_fisher(both: Ints, left: Ints, right: Ints, total: Ints) -> Floats:
    """The log of Fisher's one-sided p. Logs keep strong links apart where p would be 0."""
    logs = np.zeros(len(both))
    for index in range(len(both)):
        a = float(both[index])
        b, c = left[index] - a, right[index] - a
        d = total[index] - a - b - c
        if a * d > b * c:
            logs[index] = _log_tail(a, b, c, d)
        elif a > 0 and d > 0:
            # Sum the other tail, whose terms shrink from the start.
            logs[index] = math.log1p(-math.exp(_log_tail(b + 1, a - 1, d - 1, c + 1)))
    return logs


@njit(cache=True, nogil=True)
def shuffle_runs(values: Ints, sizes: Ints, uniform: Floats) -> None:
    """Fisher–Yates within each of the consecutive runs of these sizes."""
    start = 0
    for size in sizes:
        for offset in range(1, size):
            here, there = start + offset, start + int(uniform[start + offset] * (offset + 1))
            values[here], values[there] = values[there], values[here]
        start += size


@njit(cache=True, nogil=True)
def tally_pairs(tally: Ints, starts: Ints, courses: Ints, terms: Ints, not_earlier: int) -> None:
    """Per student with courses a and b, add 1 at [a, b] if a came earlier, or `not_earlier`."""
    for student in range(len(starts) - 1):
        own_courses = courses[starts[student] : starts[student + 1]]
        own_terms = terms[starts[student] : starts[student + 1]]
        for a in range(len(own_courses)):
            course, term = own_courses[a], own_terms[a]
            for b in range(len(own_courses)):
                tally[course, own_courses[b]] += 1 if term < own_terms[b] else not_earlier
