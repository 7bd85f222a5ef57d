"""Attempts as DataFrames, for the engines. Millions of rows load without a model instance."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any, Self

import numpy as np
import pandas as pd
from django.db.models import QuerySet

from apps.scores.models import Attempt, Course, Section, Student
from eduanalytics.engines.sheets import choose_attempts

NO_TERM = 0
"""The `term` and `term_order` of an attempt whose term is unknown."""

MOST_IDS_IN_A_QUERY = 5000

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


def load_attempts(attempts: QuerySet[Attempt], **more: str) -> pd.DataFrame:
    """A row per attempt. `upload`, `student`, `section`, `course` and `term` are row ids.

    `more` names further fields with their types, such as `text="str"`.
    """
    types = _COLUMNS | more
    rows = attempts.order_by().values_list(*types).iterator(_CHUNK)
    parts = [_typed([], types)]
    while chunk := list(islice(rows, _CHUNK)):
        parts.append(_typed(chunk, types))
    frame = pd.concat(parts, ignore_index=True)
    sections = pd.DataFrame(
        Section.objects.values_list("pk", "course", "term", "term__position"),
        columns=["id", "course", "term", "term_order"],
    )
    sections = sections.fillna(NO_TERM).astype("int32").set_index("id")
    return frame.join(sections, on="section")


def _typed(rows: list[tuple[Any, ...]], types: dict[str, Any]) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(types)).astype(types)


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

    @property
    def picks_students(self) -> bool:
        return bool(self.cohorts or self.majors or self.classes)

    def students(self) -> QuerySet[Student]:
        wanted = {"cohort": self.cohorts, "major": self.majors, "class_name": self.classes}
        return Student.objects.filter(**{f"{k}__in": v for k, v in wanted.items() if v})

    def attempts(self, upload_ids: Sequence[int]) -> QuerySet[Attempt]:
        """Its students' attempts in every term: a retake is only known beside the first sitting."""
        attempts = Attempt.objects.of_uploads(upload_ids)
        if self.picks_students:
            return attempts.filter(student__in=self.students())
        return attempts

    def in_terms(self, frame: pd.DataFrame) -> pd.DataFrame:
        return frame[np.isin(frame["term"], self.terms)] if self.terms else frame


def counted_attempts(upload_ids: Sequence[int], scope: Scope, retake_policy: str) -> pd.DataFrame:
    """A row for each student and course in the scope: see `count_once`."""
    return scope.in_terms(count_once(load_attempts(scope.attempts(upload_ids)), retake_policy))


def count_once(attempts: pd.DataFrame, retake_policy: str) -> pd.DataFrame:
    """For each student and course, the `score` and `status` that the retake policy picks.

    `section`, `term` and `term_order` are those of the first sitting, so a retake never moves a
    student to another term.
    """
    keys, place = ["student", "course"], ["section", "term", "term_order"]
    results = [*keys, "score", "status"]
    chosen = choose_attempts(attempts, policy=retake_policy)
    if retake_policy == "first" or len(chosen) == len(attempts):
        return chosen[results + place]
    return chosen[results].merge(choose_attempts(attempts, policy="first")[keys + place], on=keys)


def course_labels(course_ids: Iterable[int]) -> dict[int, str]:
    """Names to show. Where two of these courses share a name, each gets its code."""
    wanted = set(course_ids)
    stored = Course.objects.order_by().values_list("pk", "name", "code")
    if len(wanted) <= MOST_IDS_IN_A_QUERY:
        stored = stored.filter(pk__in=wanted)
    courses = [course for course in stored if course[0] in wanted]
    uses = Counter(name for _, name, _ in courses)
    return {
        pk: f"{name} [{code}]" if code and uses[name] > 1 else name for pk, name, code in courses
    }
