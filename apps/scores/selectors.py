"""Whose attempts a person may read, and in what order."""

from collections.abc import Mapping
from typing import Any

from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.functions import Coalesce

from apps.accounts.models import User
from apps.scores.frames import NO_TERM, course_labels
from apps.scores.models import Attempt, Change, Dataset, Section, Student, Upload


def own_attempts(user: User) -> QuerySet[Attempt]:
    """What a student may see of their own: every attempt in the datasets that staff made visible.

    Where datasets hold the same sitting, only that of the latest upload is kept.
    """
    shown = Attempt.objects.current().filter(
        student__number=user.student_number, upload__dataset__visible_to_students=True
    )
    rows = shown.order_by(F("upload__job__finished_at").desc(nulls_last=True), "-upload")
    holders: dict[tuple[int, str, int], list[tuple[int | None, int | None]]] = {}
    kept = []
    for pk, dataset, term, course, kind, sequence in rows.values_list(
        "pk", "upload__dataset", "section__term", "section__course", "kind", "sequence"
    ):
        later = holders.setdefault((course, kind, sequence), [])
        if not any(d != dataset and (t == term or None in (t, term)) for d, t in later):
            later.append((dataset, term))
            kept.append(pk)
    return Attempt.objects.filter(pk__in=kept)


def transcript(attempts: QuerySet[Attempt]) -> list[dict[str, Any]]:
    """One student's attempts, by course, as `me/scores/` gives them. Each list is in time order."""
    rows = list(
        attempts.values(
            "kind",
            "sequence",
            "text",
            "score",
            "status",
            "voided",
            course_id=F("section__course"),
            credits=F("section__course__credits"),
            term=F("section__term__name"),
            term_order=Coalesce("section__term__position", NO_TERM),
        )
    )
    labels = course_labels(row["course_id"] for row in rows)
    turn = Attempt.Kind.values.index
    rows.sort(key=lambda r: (turn(r["kind"]), r["term_order"], r["sequence"], _stands(r)))
    courses: dict[int, dict[str, Any]] = {}
    for row in rows:
        pk = row["course_id"]
        course = {"course": labels[pk], "course_id": pk, "credits": row["credits"], "attempts": []}
        courses.setdefault(pk, course)["attempts"].append(row)
    return sorted(courses.values(), key=lambda c: (c["attempts"][0]["term_order"], c["course"]))


def _stands(attempt: Mapping[str, Any]) -> bool:
    return not attempt["voided"] and attempt["status"] != Attempt.Status.DEFERRED


def students_of(attempts: QuerySet[Attempt]) -> QuerySet[Student]:
    return Student.objects.filter(Exists(attempts.filter(student=OuterRef("pk"))))


def sections_of(attempts: QuerySet[Attempt]) -> QuerySet[Section]:
    return Section.objects.filter(Exists(attempts.filter(section=OuterRef("pk"))))


def attempts_in(dataset: Dataset) -> QuerySet[Attempt]:
    return Attempt.objects.of_uploads(dataset.upload_ids())


def changes_of(upload: Upload) -> QuerySet[Change]:
    related = ("student", "section__course", "section__term")
    return upload.changes.select_related(*related).order_by("pk")
