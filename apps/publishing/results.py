"""The private half of a dataset. Only the job that adds noise and the staff's lab read it."""

import numpy as np
import pandas as pd
from django.db.models import QuerySet

from apps.publishing.registrations import Registrations
from apps.scores.frames import Scope, load_attempts
from apps.scores.models import Attempt, Dataset
from eduanalytics.engines import privacy
from eduanalytics.engines.sheets import choose_attempts


def true_scores(
    attempts: QuerySet[Attempt], enrolment: privacy.Enrolment, retake_policy: str
) -> np.ndarray:
    """For each row of the enrolment, the score that the retake policy picks, or NaN."""
    chosen = choose_attempts(load_attempts(attempts), policy=retake_policy)
    rows = pd.DataFrame({"student": enrolment.student, "course": enrolment.course})
    scores: np.ndarray = rows.merge(chosen[[*rows, "score"]], how="left")["score"].to_numpy()
    return scores


def course_scores(dataset: Dataset, course: int, retake_policy: str) -> np.ndarray:
    """The scores that a release of this one course would read."""
    upload_ids = dataset.upload_ids()
    enrolment = Registrations.load(upload_ids, Scope(), course).enrolment
    attempts = Attempt.objects.of_uploads(upload_ids).filter(section__course=course)
    return true_scores(attempts, enrolment, retake_policy)
