"""What committing a reading would do, and what stands in its way. Nothing is written here."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from django.utils import timezone
from numpy.typing import NDArray

from apps.scores.frames import NO_TERM
from apps.scores.importing.comparing import NEW, Comparison, compare
from apps.scores.importing.courses import CourseMatch, current_id, listed_courses
from apps.scores.importing.students import check_names, listed_students, on_record
from apps.scores.importing.wording import finding, gravest_first, listed
from apps.scores.models import Term, Upload
from eduanalytics.engines.sheets import Finding, GradeReading

_LONGEST = {"course_name": 255, "course_code": 64, "term": 150, "teaching_class": 150}
_MOST_TERMS = 500


@dataclass(frozen=True)
class Plan:
    """`attempts` are the reading's rows to store. `base` are the uploads they were checked with."""

    reading: GradeReading
    base: list[int]
    students: pd.DataFrame
    courses: pd.DataFrame
    attempts: pd.DataFrame
    differing: pd.DataFrame
    findings: list[Finding]
    summary: dict[str, Any]

    @property
    def ok(self) -> bool:
        return all(found.level != "error" for found in self.findings)


def ids_of(column: pd.Series, ids: Mapping[str, int | None]) -> NDArray[np.int32]:
    """A categorical column as row ids."""
    known = np.array([ids.get(text) or NEW for text in column.cat.categories.tolist()], np.int32)
    return np.asarray(known[column.cat.codes.to_numpy()])


def term_ids(column: pd.Series) -> NDArray[np.int32]:
    ids = ids_of(column, dict(Term.objects.values_list("name", "pk")))
    ids[(column == "").to_numpy()] = NO_TERM
    return ids


def _check_limits(reading: GradeReading) -> Iterator[Finding]:
    for column, limit in _LONGEST.items():
        texts = reading.attempts[column].cat.categories
        for text in texts[texts.str.len() > limit][:1]:
            yield finding("too_long", text=text[:40], limit=limit)
    if len(reading.terms) > _MOST_TERMS:
        yield finding("too_many_terms", limit=_MOST_TERMS)


def _check_terms(reading: GradeReading) -> Iterator[Finding]:
    stored = set(Term.objects.values_list("name", flat=True))
    new = [term for term in reading.unordered_terms if term not in stored]
    asked = any(
        (found.code, found.level) == ("unordered_terms", "error") for found in reading.findings
    )
    if new and len(stored | set(reading.terms)) > 1 and not asked:
        yield finding("assumed_term_order", terms=listed(new))
    if termless := int((reading.attempts["term"] == "").sum()):
        yield finding("no_term", count=termless)


def _check_repeat(upload: Upload) -> Iterator[Finding]:
    earlier = Upload.objects.committed().filter(department=upload.department, sha256=upload.sha256)
    for name, time in earlier.order_by("-pk").values_list("dataset__name", "created_at")[:1]:
        yield finding("same_file", dataset=name, date=timezone.localdate(time).isoformat())


def _check_overlap(
    compared: Comparison, added: int, *, correcting: bool, lenient: bool
) -> Iterator[Finding]:
    differing, unchanged = len(compared.differing), len(compared.unchanged)
    if correcting and compared.unplaced:
        yield finding("term_needed", count=compared.unplaced)
    if correcting and added:
        yield finding("not_corrections", count=added)
    if differing and not correcting:
        yield finding("differs_left_out" if lenient else "differs", count=differing)
    if unchanged and not (added or differing):
        yield finding("nothing_new")
    elif unchanged:
        yield finding("already_there", count=unchanged)


def check(upload: Upload, reading: GradeReading, base: list[int]) -> Plan:
    attempts = reading.attempts
    correcting = upload.mode == Upload.Mode.CORRECT
    students, courses = listed_students(attempts), listed_courses(attempts)
    stored, match = on_record(students.index), CourseMatch(courses, upload.course_codes)
    sittings = attempts[["kind", "sequence", "text", "score", "status", "voided"]].assign(
        student=ids_of(attempts["student"], stored["id"].to_dict()),
        course=ids_of(attempts["course"], {k: current_id(c) for k, c in match.courses.items()}),
        term=term_ids(attempts["term"]),
    )
    compared = compare(sittings, base, correcting=correcting)
    differing_rows = pd.Index(compared.differing["row"].unique())
    skipped = compared.unchanged if correcting else compared.unchanged.union(differing_rows)
    added = len(attempts) - len(compared.unchanged) - len(differing_rows)
    lenient = reading.mapping.leave_out_bad_rows
    findings = [
        *reading.findings,
        *_check_limits(reading),
        *match.findings,
        *check_names(students, stored),
        *_check_terms(reading),
        *_check_repeat(upload),
        *_check_overlap(compared, added, correcting=correcting, lenient=lenient),
    ]
    summary = reading.counts | {
        "added": added,
        "replaced": len(compared.differing) if correcting else 0,
        "unchanged": len(compared.unchanged),
        "term_names": list(reading.terms[:_MOST_TERMS]),
        "unordered_terms": list(reading.unordered_terms[:_MOST_TERMS]),
        "unknown_words": dict(reading.unknown_words),
        "course_choices": match.choices,
    }
    kept = attempts.drop(skipped) if len(skipped) else attempts
    return Plan(
        reading, base, students, courses, kept, compared.differing, gravest_first(findings), summary
    )
