"""Which stored attempts count, for course reports and warnings alike."""

import pandas as pd
from django.db.models import QuerySet

from apps.scores.frames import load_attempts
from apps.scores.models import Attempt

_SITTING = ["student", "course", "term", "kind", "sequence"]


def standing_attempts(attempts: QuerySet[Attempt]) -> pd.DataFrame:
    """As `load_attempts`, without voided rows. Of uploads that overlap, the latest wins."""
    frame = load_attempts(attempts)
    latest = frame.groupby(_SITTING, observed=True)["upload"].transform("max")
    return frame[(frame["upload"] == latest) & ~frame["voided"]]
