"""Whose attempts a person may read, and in what order."""

from django.db.models import F, QuerySet

from apps.accounts.models import User
from apps.scores.models import Attempt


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
