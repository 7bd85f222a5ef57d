"""Whose attempts a person may read, and in what order."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext_noop

from apps.accounts.models import User
from apps.scores.frames import NO_TERM, course_labels, load_attempts
from apps.scores.models import Attempt, Change, Dataset, Section, Student, Term, Upload
from apps.ui.api import Conflict


def latest_only(attempts: QuerySet[Attempt]) -> list[int]:
    """Their ids. Where datasets hold the same sitting, only that of the latest upload is kept."""
    rows = attempts.order_by(F("upload__job__finished_at").desc(nulls_last=True), "-upload")
    sitting = ("student", "section__course", "kind", "sequence")
    holders: dict[tuple[Any, ...], list[tuple[int | None, int | None]]] = {}
    kept = []
    for pk, dataset, term, *key in rows.values_list(
        "pk", "upload__dataset", "section__term", *sitting
    ):
        later = holders.setdefault(tuple(key), [])
        if not any(d != dataset and (t == term or None in (t, term)) for d, t in later):
            later.append((dataset, term))
            kept.append(pk)
    return kept


def own_attempts(user: User) -> QuerySet[Attempt]:
    """What a student may see of their own: their attempts in the datasets made visible."""
    shown = Attempt.objects.current().filter(
        student__number=user.student_number, upload__dataset__visible_to_students=True
    )
    return Attempt.objects.filter(pk__in=latest_only(shown))


def sections_with_scores(user: User) -> QuerySet[Section]:
    held = Attempt.objects.current().filter(section=OuterRef("pk"))
    sections = Section.objects.visible_to(user).filter(Exists(held))
    order = (F("term__position").desc(nulls_last=True), "course__name", "name", "pk")
    return sections.select_related("course", "term", "department").order_by(*order)


def section_attempts(section: Section) -> pd.DataFrame:
    """As `load_attempts`, with `text`, `number`, `name` and `class_name`, in register order."""
    attempts = Attempt.objects.current().filter(section=section)
    details = {"number": F("student__number"), "name": F("student__name")}
    details["class_name"] = F("student__class_name")
    types = dict.fromkeys(["text", *details], "str")
    frame = load_attempts(attempts.annotate(**details), id="int64", **types)
    return frame[frame["id"].isin(latest_only(attempts))].sort_values(
        ["number", "kind", "sequence"]
    )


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


def terms_of(attempts: QuerySet[Attempt]) -> QuerySet[Term]:
    return Term.objects.filter(pk__in=sections_of(attempts).values("term"))


def attempts_in(dataset: Dataset) -> QuerySet[Attempt]:
    return Attempt.objects.of_uploads(dataset.upload_ids())


def changes_of(upload: Upload) -> QuerySet[Change]:
    related = ("student", "section__course", "section__term")
    return upload.changes.select_related(*related).order_by("pk")


def uploads_to_analyse(dataset: Dataset) -> list[int]:
    """Its committed uploads, or a refusal when it has none."""
    if not (upload_ids := dataset.upload_ids()):
        template = gettext_noop("This dataset has no grades yet. Finish an upload first.")
        raise Conflict("empty_dataset", template)
    return upload_ids


def are_intact(upload_ids: Sequence[int]) -> bool:
    """False once a student was erased from one: what was made from them cannot be reproduced."""
    return not Upload.objects.filter(pk__in=upload_ids, altered=True).exists()
