"""Invented cohorts whose true links are known, for the mining benchmarks and tests."""

import numpy as np

from eduanalytics.engines.mining import EVIDENCE, Scores

from . import synthetic_grades

COURSES = 15
PLANTED = frozenset({0, 1})


def unlinked(students, seed, *, electives=False):
    """Every course is shuffled. With `electives`, the same 40% of students skip five of them."""
    rng = np.random.default_rng(seed)
    _, scores = synthetic_grades.everyone_takes_all(students, COURSES, seed)
    table = rng.permuted(scores, axis=0).astype(float)
    if electives:
        table[rng.random(students) < 0.4, -5:] = np.nan
    return Scores.from_table(table)


def planted(students, seed, courses=COURSES):
    """All courses load 0.6 on ability, and the remainders of courses 0 and 1 correlate at 0.5."""
    rng = np.random.default_rng(seed)
    remainder = rng.normal(size=(students, courses))
    remainder[:, 1] = 0.5 * remainder[:, 0] + np.sqrt(0.75) * remainder[:, 1]
    level = 0.6 * rng.normal(size=(students, 1)) + 0.8 * remainder
    scores = rng.normal(78, 5, courses) + rng.uniform(7, 12, courses) * level
    return Scores.from_table(np.clip(np.rint(scores), 0, 100))


def linked_courses(result, label):
    """The sets of courses that rules with this label join."""
    rules = map(result.rule, np.flatnonzero(result.rules.evidence == EVIDENCE.index(label)))
    return {frozenset(item.course for item in (*rule.left, rule.right)) for rule in rules}
