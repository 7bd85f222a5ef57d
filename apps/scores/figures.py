"""True figures of courses, from one counted attempt for each student and course."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from apps.scores.frames import course_labels
from apps.scores.models import Attempt, Course, GradingScale


@dataclass(frozen=True)
class CourseFigures:
    """`sat` have a score or a pass/fail result. A figure that cannot be computed is None.

    `deviation` is the sample standard deviation. `bands` counts scores, best band first. A
    pass/fail course has only its pass rate.
    """

    course_id: int
    course: str
    code: str
    credits: float | None
    pass_fail: bool
    enrolled: int
    sat: int
    mean: float | None
    deviation: float | None
    pass_rate: float | None
    bands: list[int]


def course_figures(counted: pd.DataFrame, scale: GradingScale) -> list[CourseFigures]:
    """From `count_once`, in the order of the courses' names."""
    places, ids = pd.factorize(counted["course"])
    stored = Course.objects.in_bulk(ids.tolist())
    courses, labels = [stored[pk] for pk in ids], course_labels(stored)
    scores, status = counted["score"].to_numpy(), counted["status"]
    sat = ~np.isnan(scores) | status.isin([Attempt.Status.PASSED, Attempt.Status.FAILED])
    passed = (scores >= scale.pass_mark) | (status == Attempt.Status.PASSED)
    scores = np.where(np.array([c.pass_fail for c in courses], bool)[places], np.nan, scores)
    groups = pd.DataFrame({"sat": sat, "passed": passed, "score": scores}).groupby(places)
    table = groups.agg(
        enrolled=("sat", "size"),
        sat=("sat", "sum"),
        mean=("score", "mean"),
        deviation=("score", "std"),
    )
    table["pass_rate"] = groups["passed"].sum() / table["sat"]
    rows = table.astype(object).where(table.notna(), None).to_dict("records")

    scored, width = ~np.isnan(scores), len(scale.band_edges) + 1
    band = width - 1 - np.searchsorted(sorted(scale.band_edges), scores[scored], side="right")
    counts = np.bincount(places[scored] * width + band, minlength=len(ids) * width)
    figures = [
        CourseFigures(c.pk, labels[c.pk], c.code, c.credits, c.pass_fail, **row, bands=bands)
        for c, row, bands in zip(courses, rows, counts.reshape(-1, width).tolist(), strict=True)
    ]
    return sorted(figures, key=lambda row: row.course)
