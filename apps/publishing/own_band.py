"""The one true figure on a reader's page: their own band."""

import pandas as pd

from apps.accounts.models import Role, User
from apps.publishing.models import PublishedCourse
from apps.scores.selectors import own_attempts
from apps.ui.bands import Band
from eduanalytics.engines.sheets import choose_attempts

_FIELDS = ("score", "voided", "status", "kind", "sequence", "section__term__position")


def own_band(user: User, course: PublishedCourse) -> Band | None:
    """By the release's bands and retake policy, from what staff let this student see."""
    if Role.STUDENT not in user.roles:
        return None
    attempts = own_attempts(user).filter(section__course=course.course_id, voided=False)
    rows = list(attempts.values_list(*_FIELDS))
    if len(rows) > 1:
        frame = pd.DataFrame(rows, columns=[*_FIELDS[:-1], "term_order"])
        policy = course.publication.retake_policy
        chosen = choose_attempts(frame.assign(student=0, course=0), policy=policy)
        rows = [rows[chosen.index[0]]]
    score = rows[0][0] if rows else None
    return None if score is None else next(b for b in course.publication.bands if score >= b.low)
