"""The figures of a group of enrolments, and the comparison of several groups."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from apps.reports.courses.enrolments import MAKEUP_ONLY, SAT, Enrolment
from apps.scores.models import Attempt
from apps.ui.bands import Band

FULL_MARKS = 100
TAIL_PERCENT = 27
FEWEST_TO_COMPARE = 5
ALPHA = 0.01  # a report makes three comparisons, and a term has hundreds of reports


@dataclass(frozen=True)
class Spread:
    """What needs numeric scores. One score has no deviation and no discrimination."""

    count: int
    highest: float
    lowest: float
    mean: float
    median: float
    deviation: float | None
    difficulty: float
    tail_count: int
    top_mean: float
    bottom_mean: float
    discrimination: float | None
    band_counts: list[int]

    @classmethod
    def of(cls, scores: Sequence[float], bands: Sequence[Band]) -> Self:
        values, several = np.sort(scores), len(scores) > 1
        tail = max(1, (TAIL_PERCENT * len(values) + 50) // 100)
        mean, top, bottom = (float(part.mean()) for part in (values, values[-tail:], values[:tail]))
        reaching = [int((values >= band.low).sum()) for band in bands]
        return cls(
            count=len(values),
            highest=float(values[-1]),
            lowest=float(values[0]),
            mean=mean,
            median=float(np.median(values)),
            deviation=float(values.std(ddof=1)) if several else None,
            difficulty=mean / FULL_MARKS,
            tail_count=tail,
            top_mean=top,
            bottom_mean=bottom,
            discrimination=(top - bottom) / FULL_MARKS if several else None,
            band_counts=np.diff(reaching, prepend=0).tolist(),
        )


@dataclass(frozen=True)
class Figures:
    """`enrolled` is the sum of the six counts after it. Both pass rates are shares of `sat`."""

    enrolled: int
    sat: int
    absent: int
    deferred: int
    exempt: int
    makeup_only: int
    other: int
    retaking: int
    passed: int
    sat_makeup: int
    passed_after_makeups: int
    scores: list[float]
    spread: Spread | None

    @classmethod
    def of(cls, group: Sequence[Enrolment], bands: Sequence[Band], *, pass_fail: bool) -> Self:
        sat = [one for one in group if one.status in SAT]
        rest = Counter(one.status for one in group if one.status not in SAT)
        scores = [] if pass_fail else [one.score for one in sat if one.score is not None]
        return cls(
            enrolled=len(group),
            sat=len(sat),
            absent=rest.pop(Attempt.Status.ABSENT, 0),
            deferred=rest.pop(Attempt.Status.DEFERRED, 0),
            exempt=rest.pop(Attempt.Status.EXEMPT, 0),
            makeup_only=rest.pop(MAKEUP_ONLY, 0),
            other=rest.total(),
            retaking=sum(one.retake for one in group),
            passed=sum(one.passed for one in sat),
            sat_makeup=sum(one.sat_makeup for one in sat),
            passed_after_makeups=sum(one.passed or one.passed_makeup for one in sat),
            scores=scores,
            spread=Spread.of(scores, bands) if scores else None,
        )

    @property
    def pass_rate(self) -> float | None:
        return self.passed / self.sat if self.sat else None

    @property
    def pass_rate_after_makeups(self) -> float | None:
        return self.passed_after_makeups / self.sat if self.sat else None


@dataclass(frozen=True)
class Group:
    """`current` marks the report's own row in a comparison."""

    name: str
    figures: Figures
    current: bool = False


@dataclass(frozen=True)
class Comparison:
    """`p` is the Kruskal–Wallis test of the groups that have enough scores, if two have."""

    groups: list[Group]
    p: float | None

    @classmethod
    def of(cls, groups: list[Group]) -> Self | None:
        if len(groups) < 2:
            return None
        samples = [g.figures.scores for g in groups if len(g.figures.scores) >= FEWEST_TO_COMPARE]
        if len(samples) < 2:
            return cls(groups, None)
        if len(set().union(*samples)) == 1:
            return cls(groups, 1.0)
        from scipy.stats import kruskal  # slow to import, so not at start-up

        return cls(groups, float(kruskal(*samples).pvalue))
