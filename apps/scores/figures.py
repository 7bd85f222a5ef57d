"""True figures of courses and sections, from one counted attempt for each student and course."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from apps.scores.frames import course_labels
from apps.scores.models import Attempt, Course, GradingScale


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


def course_figures(counted: pd.DataFrame, scale: GradingScale) -> list[CourseFigures]:
    """In the order of the courses' names."""
    figures = figures_by(counted, "course", scale)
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
