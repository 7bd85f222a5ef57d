"""True figures of courses and sections, from one counted attempt for each student and course."""

from dataclasses import dataclass
from hashlib import sha256

import numpy as np
import pandas as pd
from django.core.cache import cache
from django.db.models import Q

from apps.scores.frames import NO_TERM, Scope, counted_attempts, course_labels
from apps.scores.models import Attempt, Course, Dataset, GradingScale, Term, Upload


@dataclass(frozen=True)
class Figures:
    """`sat` have a score or a pass/fail result. A figure that cannot be computed is None.

    `deviation` is the sample standard deviation. `bands` counts scores, best band first. A
    pass/fail course has no mean, deviation or bands.
    """

    enrolled: int
    sat: int
    mean: float | None
    deviation: float | None
    pass_rate: float | None
    bands: list[int]


@dataclass(frozen=True)
class CourseFigures(Figures):
    course_id: int
    course: str
    code: str
    credits: float | None
    pass_fail: bool


@dataclass(frozen=True)
class Overview:
    """`courses` are in the order of their names."""

    students: int
    terms: int
    courses: list[CourseFigures]

    @property
    def enrolments(self) -> int:
        return sum(course.enrolled for course in self.courses)


def figures_by(counted: pd.DataFrame, column: str, scale: GradingScale) -> dict[int, Figures]:
    """For each id in a column of `count_once`."""
    places, ids = pd.factorize(counted[column])
    status = counted["status"]
    sat = counted["score"].notna() | status.isin([Attempt.Status.PASSED, Attempt.Status.FAILED])
    passed = (counted["score"] >= scale.pass_mark) | (status == Attempt.Status.PASSED)
    unbanded = list(Course.objects.filter(pass_fail=True).values_list("pk", flat=True))
    scores = counted["score"].mask(counted["course"].isin(unbanded))
    groups = pd.DataFrame({"sat": sat, "passed": passed, "score": scores}).groupby(places)
    table = groups.agg(
        enrolled=("sat", "size"),
        sat=("sat", "sum"),
        mean=("score", "mean"),
        deviation=("score", "std"),
    )
    table["pass_rate"] = groups["passed"].sum() / table["sat"]
    rows = table.astype(object).where(table.notna(), None).to_dict("records")

    scored, width = scores.notna().to_numpy(), len(scale.band_edges) + 1
    band = width - 1 - np.searchsorted(sorted(scale.band_edges), scores[scored], side="right")
    counts = np.bincount(places[scored] * width + band, minlength=len(ids) * width)
    return {
        pk: Figures(**row, bands=bands)
        for pk, row, bands in zip(
            ids.tolist(), rows, counts.reshape(-1, width).tolist(), strict=True
        )
    }


def overview(dataset: Dataset, scope: Scope, scale: GradingScale) -> Overview:
    """A million attempts take seconds to load, so sorting and paging reuse the figures."""
    upload_ids = dataset.upload_ids()

    def compute() -> tuple[int, int, dict[int, Figures]]:
        counted = counted_attempts(upload_ids, scope, scale.retake_policy)
        terms = counted.loc[counted["term"] != NO_TERM, "term"].nunique()
        return counted["student"].nunique(), terms, figures_by(counted, "course", scale)

    # Any upload or roster may move students between cohorts, which no key would notice.
    found = (
        None if scope.picks_students else cache.get_or_set(_key(upload_ids, scope, scale), compute)
    )
    students, terms, figures = found or compute()
    return Overview(students, terms, _course_rows(figures))


def _key(upload_ids: list[int], scope: Scope, scale: GradingScale) -> str:
    """Everything that the figures depend on. The count of attempts notices an erasure."""
    special = Course.objects.filter(Q(pass_fail=True) | ~Q(merged_into=None))
    state = (
        list(Upload.objects.filter(pk__in=upload_ids).order_by("pk").values_list("pk", "batch")),
        Attempt.objects.filter(upload__in=upload_ids).count(),
        list(special.values_list("pk", "pass_fail", "merged_into")),
        list(Term.objects.values_list("pk")),
        (scope.terms, scale.band_edges, scale.pass_mark, str(scale.retake_policy)),
    )
    return f"scores.overview.{sha256(repr(state).encode()).hexdigest()}"


def _course_rows(figures: dict[int, Figures]) -> list[CourseFigures]:
    labels = course_labels(figures)
    rows = [
        CourseFigures(
            **vars(figures[pk]),
            course_id=pk,
            course=labels[pk],
            code=code,
            credits=credits,
            pass_fail=pass_fail,
        )
        for pk, code, credits, pass_fail in Course.objects.values_list(
            "pk", "code", "credits", "pass_fail"
        )
        if pk in figures
    ]
    return sorted(rows, key=lambda row: row.course)
