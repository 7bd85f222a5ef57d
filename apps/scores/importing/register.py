"""Entering a file's students, courses, terms and sections, which all uploads share."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd
from django.db import connection
from django.db.models import Exists, OuterRef
from numpy.typing import NDArray

from apps.jobs.lease import Lease
from apps.jobs.models import Status
from apps.scores.frames import NO_TERM
from apps.scores.importing.bulk import give_way
from apps.scores.importing.checking import Plan, ids_of, term_ids
from apps.scores.importing.courses import CourseMatch
from apps.scores.importing.students import on_record, store_students
from apps.scores.importing.terms import store_terms
from apps.scores.models import Attempt, Course, Section, Student, Term, Upload

_LOCK = 0x65647561  # any number that no other program on this database uses
_BATCH = 10_000
_LONGEST_TEACHER = 150
_SECTION = ["listed_course", "term", "name"]


class Overtaken(Exception):  # noqa: N818
    """Another upload changed what this one was checked against."""


def lock_register() -> None:
    """Hold the register until this transaction ends. SQLite has only one writer anyway."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK])


@contextmanager
def _entering(lease: Lease, upload: Upload, kind: str) -> Iterator[list[int]]:
    """A transaction on the register. Put the ids of the rows that it creates in the list."""
    with lease.batch():
        lock_register()
        yield upload.introduced.setdefault(kind, [])
        Upload.objects.filter(pk=upload.pk).update(introduced=upload.introduced)


def enter_students(lease: Lease, upload: Upload, plan: Plan) -> NDArray[np.int32]:
    """The student of each attempt."""
    for start in range(0, len(plan.students), _BATCH):
        if start:
            give_way()
        with _entering(lease, upload, "students") as created:
            created += store_students(plan.students.iloc[start : start + _BATCH])
    return ids_of(plan.attempts["student"], on_record(plan.students.index)["id"].to_dict())


def enter_courses(lease: Lease, upload: Upload, plan: Plan) -> dict[str, Course]:
    with _entering(lease, upload, "courses") as created:
        match = CourseMatch(plan.courses, upload.course_codes)
        if len(match.courses) < len(plan.courses):
            raise Overtaken
        created += match.save()
    return match.courses


def enter_terms(lease: Lease, upload: Upload, plan: Plan) -> None:
    unordered = plan.reading.unordered_terms
    ordered = [term for term in plan.reading.terms if term not in unordered]
    with _entering(lease, upload, "terms") as created:
        created += store_terms(ordered, unordered)


def _inherited_sections(plan: Plan) -> pd.Series:
    """By row: a correction stays in the old section, unless it names its own term and class."""
    pairs = plan.differing[plan.differing["row"].isin(plan.attempts.index)].drop_duplicates("row")
    classless = (plan.attempts.loc[pairs["row"], "teaching_class"] == "").to_numpy()
    stays = (pairs["term"] == NO_TERM) | (classless & (pairs["term"] == pairs["term_old"]))
    return pairs[stays].set_index("row")["section_old"]


def enter_sections(
    lease: Lease, upload: Upload, plan: Plan, courses: dict[str, Course]
) -> NDArray[np.int32]:
    """The section of each attempt. The terms must have been entered."""
    inherited = _inherited_sections(plan)
    own = ~plan.attempts.index.isin(inherited.index)
    attempts = plan.attempts.loc[own, ["course", "term", "teaching_class", "teacher"]]
    rows = attempts[["teacher"]].assign(
        listed_course=ids_of(attempts["course"], {k: c.pk for k, c in courses.items()}),
        term=term_ids(attempts["term"]),
        name=attempts["teaching_class"],
    )
    places = rows.groupby(_SECTION, observed=True, sort=False).ngroup()
    teachers: dict[tuple[int, int, str], list[str]] = {}
    for teacher, course, term, name in rows.drop_duplicates().itertuples(index=False):
        teachers.setdefault((course, term, name), []).extend(filter(None, [teacher]))
    keys, ids = list(teachers), []
    for start in range(0, len(keys), _BATCH):
        with _entering(lease, upload, "sections") as created:
            wanted = {key: teachers[key] for key in keys[start : start + _BATCH]}
            sections = _sections(upload, wanted)
            new = [section for section in sections if section.pk is None]
            created += [s.pk for s in Section.objects.bulk_create(new, batch_size=2000)]
        ids += [section.pk for section in sections]
    found = np.zeros(len(own), np.int32)
    found[own] = np.array(ids, np.int32)[places.to_numpy()]
    found[~own] = inherited.loc[plan.attempts.index[~own]]
    return found


def _sections(upload: Upload, teachers: dict[tuple[int, int, str], list[str]]) -> list[Section]:
    """A section for each course, term and name; unsaved if it is new."""
    stored = Section.objects.filter(
        department=upload.department_id, listed_course__in={key[0] for key in teachers}
    )
    known = {(s.listed_course_id, s.term_id or NO_TERM, s.name): s for s in stored}
    # Read under the lock, because a course may have been merged since it was matched.
    merged = dict(Course.objects.exclude(merged_into=None).values_list("pk", "merged_into"))
    sections, named = [], []
    for (course, term, name), names in teachers.items():
        section = known.get((course, term, name)) or Section(
            department_id=upload.department_id,
            course_id=merged.get(course, course),
            listed_course_id=course,
            term_id=term or None,
            name=name,
        )
        if names and not section.suggested_teacher:
            section.suggested_teacher = ", ".join(names)[:_LONGEST_TEACHER]
            named += [section] if section.pk else []
        sections.append(section)
    Section.objects.bulk_update(named, ["suggested_teacher"], batch_size=200)
    return sections


def withdraw_entries(upload: Upload) -> None:
    """Take back what an upload that never committed had entered, unless others now use it."""
    lock_register()
    if Upload.objects.filter(job__status=Status.RUNNING).exists():
        return  # It may have looked these rows up, and be about to refer to them.
    used = Attempt.objects.all()
    unused = {
        "sections": Section.objects.filter(~Exists(used.filter(section=OuterRef("pk")))),
        "students": Student.objects.filter(~Exists(used.filter(student=OuterRef("pk")))),
        "terms": Term.objects.filter(sections=None),
        "courses": Course.objects.filter(sections=None, aliases=None, merged_into=None),
    }
    for kind, rows in unused.items():
        ids = upload.introduced.get(kind, [])
        for start in range(0, len(ids), _BATCH):
            rows.filter(pk__in=ids[start : start + _BATCH]).delete()
