"""Attempts as DataFrames, for the engines. Millions of rows load without a model instance."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any, Self

import numpy as np
import pandas as pd
from django.db.models import QuerySet

from apps.scores.models import Attempt, Course, Section, Student

NO_TERM = 0
"""The `term` and `term_order` of an attempt whose term is unknown."""

_CHUNK = 100_000
_COLUMNS = {
    "upload": "int32",
    "student": "int32",
    "section": "int32",
    "kind": pd.CategoricalDtype(Attempt.Kind.values),
    "sequence": "int16",
    "score": "float64",
    "status": pd.CategoricalDtype(Attempt.Status.values),
    "voided": "bool",
}


def load_attempts(attempts: QuerySet[Attempt]) -> pd.DataFrame:
    """A row per attempt. `upload`, `student`, `section`, `course` and `term` are row ids."""
    rows = attempts.order_by().values_list(*_COLUMNS).iterator(_CHUNK)
    parts = [_typed([])]
    while chunk := list(islice(rows, _CHUNK)):
        parts.append(_typed(chunk))
    frame = pd.concat(parts, ignore_index=True)
    sections = pd.DataFrame(
        Section.objects.values_list("pk", "course", "term", "term__position"),
        columns=["id", "course", "term", "term_order"],
    )
    sections = sections.fillna(NO_TERM).astype("int32").set_index("id")
    return frame.join(sections, on="section")


def _typed(rows: list[tuple[Any, ...]]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)


@dataclass(frozen=True)
class Scope:
    """Which part of a dataset to use. An empty tuple means all."""

    terms: tuple[int, ...] = ()
    cohorts: tuple[str, ...] = ()
    majors: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()

    def to_json(self) -> dict[str, list[Any]]:
        return {name: list(values) for name, values in asdict(self).items()}

    @classmethod
    def from_json(cls, stored: dict[str, list[Any]]) -> Self:
        return cls(**{name: tuple(values) for name, values in stored.items()})

    def students(self) -> QuerySet[Student]:
        wanted = {"cohort": self.cohorts, "major": self.majors, "class_name": self.classes}
        return Student.objects.filter(**{f"{k}__in": v for k, v in wanted.items() if v})

    def attempts(self, upload_ids: Sequence[int]) -> QuerySet[Attempt]:
        """Its students' attempts in every term: a retake is only known beside the first sitting."""
        attempts = Attempt.objects.of_uploads(upload_ids)
        if self.cohorts or self.majors or self.classes:
            return attempts.filter(student__in=self.students())
        return attempts

    def in_terms(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame[np.isin(frame["term"], self.terms)] if self.terms else frame


def course_labels(course_ids: Iterable[int]) -> dict[int, str]:
    """Names to show. Where two of these courses share a name, each gets its code."""
    wanted = set(course_ids)
    courses = [c for c in Course.objects.values_list("pk", "name", "code") if c[0] in wanted]
    uses = pd.Series([name for _, name, _ in courses]).value_counts()
    return {
        pk: f"{name} [{code}]" if code and uses[name] > 1 else name for pk, name, code in courses
    }
