"""The students whom two courses share. A list of pairs is an array of (course id, course id)."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import numpy as np
from scipy import sparse

from eduanalytics.engines._messages import Progress

from ._bands import cell_count, cells_of
from ._enrolment import Enrolment, Floats, Integers


def _incidence(enrolment: Enrolment, rows: Integers) -> sparse.csr_array:
    """Students × courses, with a 1 for each of the rows."""
    places = (enrolment.student_index[rows], enrolment.course_index[rows])
    shape = (len(enrolment.students), len(enrolment.courses))
    return sparse.csr_array((np.ones(len(rows), dtype=np.int32), places), shape=shape)


def overlaps(enrolment: Enrolment, courses: Collection[int]) -> tuple[Integers, Integers]:
    """Every pair of the courses that shares a student, and how many: the largest first."""
    taken = _incidence(enrolment, np.flatnonzero(np.isin(enrolment.course, list(courses))))
    common = sparse.triu(taken.T @ taken, k=1, format="coo")
    order = np.lexsort((common.col, common.row, -common.data))
    pairs = enrolment.courses[np.column_stack([common.row, common.col])]
    return pairs[order], common.data[order].astype(np.int64)


def common_enrolment(enrolment: Enrolment, first: int, second: int) -> int:
    students = [enrolment.student[enrolment.rows(course)] for course in (first, second)]
    return len(np.intersect1d(students[0], students[1], assume_unique=True))


def pairs_reading(enrolment: Enrolment, pairs: Integers) -> Integers:
    """For each row, the number of pairs that read it: those whose other course is taken too."""
    taken = _incidence(enrolment, np.flatnonzero(np.isin(enrolment.course, pairs)))
    places = np.searchsorted(enrolment.courses, pairs)
    reads = np.zeros(len(enrolment), dtype=np.int64)
    for place in np.unique(places):
        partners = np.zeros(len(enrolment.courses), dtype=np.int32)
        partners[places[:, ::-1][places == place]] = 1
        rows = enrolment.rows(enrolment.courses[place])
        reads[rows] = taken[enrolment.student_index[rows]] @ partners
    return reads


def joint_tables(
    enrolment: Enrolment,
    scores: Floats,
    pairs: Integers,
    edges: Sequence[float],
    progress: Progress | None,
) -> Integers:
    """True counts, pair × first course's cell × second course's cell, of those who take both."""
    size, cells = cell_count(edges), cells_of(scores, edges)
    by_second = defaultdict(list)
    for place, (first, second) in enumerate(pairs.tolist()):
        by_second[second].append((place, first))
    tables = np.zeros((len(pairs), size, size), dtype=np.int64)
    rows_of = {course: enrolment.rows(course) for course in np.unique(pairs).tolist()}
    students_of = {course: enrolment.student_index[rows] for course, rows in rows_of.items()}
    cells_in = {course: cells[rows] for course, rows in rows_of.items()}
    for done, (second, firsts) in enumerate(by_second.items()):
        if progress:
            progress(done / len(by_second))
        # Students who do not take the second course fall in one more column, which is dropped.
        column = np.full(len(enrolment.students), size)
        column[students_of[second]] = cells_in[second]
        for place, first in firsts:
            joint = cells_in[first] * (size + 1) + column[students_of[first]]
            counts = np.bincount(joint, minlength=size * (size + 1))
            tables[place] = counts.reshape(size, size + 1)[:, :size]
    return tables
