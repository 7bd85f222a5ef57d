"""From attempts to enrolments: a student's taking of a course in one term, with its make-ups."""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import pandas as pd

from apps.scores.frames import NO_TERM
from apps.scores.models import Attempt

_MAKEUP, _RETAKE = Attempt.Kind.MAKEUP.value, Attempt.Kind.RETAKE.value
_DEFERRED, _PASSED = Attempt.Status.DEFERRED.value, Attempt.Status.PASSED.value
SAT = frozenset({Attempt.Status.SCORED.value, _PASSED, Attempt.Status.FAILED.value})
MAKEUP_ONLY = "makeup_only"
"""The status of a student with a make-up on record, but not the exam before it."""


class _Sitting(NamedTuple):
    course: int
    student: int
    term_order: int
    term: int
    kind: str
    sequence: int
    section: int
    status: str
    score: float

    def passes(self, pass_mark: float) -> bool:
        return self.status == _PASSED or self.score >= pass_mark


class Enrolment(NamedTuple):
    """`status`, `score` and `passed` are those of the first sitting."""

    student: int
    section: int
    retake: bool
    status: str
    score: float | None
    passed: bool
    sat_makeup: bool
    passed_makeup: bool


def enrolments(attempts: pd.DataFrame, pass_mark: float) -> Iterator[Enrolment]:
    """`attempts` must cover every term, since a make-up is often filed under the next one."""
    ordered = attempts[list(_Sitting._fields)].sort_values(list(_Sitting._fields))
    sittings = map(_Sitting._make, ordered.itertuples(index=False, name=None))
    for _, own in groupby(sittings, attrgetter("course", "student")):
        for run in _runs(list(own), pass_mark):
            yield _enrolment(run, pass_mark)


def _runs(sittings: list[_Sitting], pass_mark: float) -> Iterable[list[_Sitting]]:
    """Group one student's sittings of one course by the enrolment that they belong to."""
    by_term: dict[int, list[_Sitting]] = {}
    for sitting in sittings:
        if sitting.kind != _MAKEUP:
            run = by_term.setdefault(sitting.term, [])
            # A wide sheet lists a later retake beside the first exam, under the same term.
            if not run or run[0].kind == sitting.kind:
                run.append(sitting)
    runs = list(by_term.values())
    for makeup in (sitting for sitting in sittings if sitting.kind == _MAKEUP):
        earlier = [run for run in runs if run[0].term_order <= makeup.term_order]
        if makeup.term == NO_TERM:
            earlier = earlier or runs[:1]
        unpassed = [run for run in earlier if not any(s.passes(pass_mark) for s in run)]
        if earlier:
            (unpassed or earlier)[-1].append(makeup)
        else:
            runs.insert(0, [makeup])
    return runs


def _enrolment(run: list[_Sitting], pass_mark: float) -> Enrolment:
    student, section, retake = run[0].student, run[0].section, run[0].kind == _RETAKE
    # The sitting after a deferral is the first, whatever it is filed as.
    first, *makeups = [sitting for sitting in run if sitting.status != _DEFERRED] or run[:1]
    if all(sitting.kind == _MAKEUP and sitting.status != _DEFERRED for sitting in run):
        return Enrolment(student, section, retake, MAKEUP_ONLY, None, False, False, False)
    return Enrolment(
        student,
        section,
        retake,
        first.status,
        score=None if math.isnan(first.score) else first.score,
        passed=first.passes(pass_mark),
        sat_makeup=any(makeup.status in SAT for makeup in makeups),
        passed_makeup=any(makeup.passes(pass_mark) for makeup in makeups),
    )
