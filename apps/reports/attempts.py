"""Which stored attempts count, for course reports and warnings alike."""

import pandas as pd
from django.db.models import F, QuerySet

from apps.scores.frames import load_attempts
from apps.scores.models import Attempt, Upload

_SITTING = ["student", "course", "term", "kind", "sequence"]


def standing_attempts(attempts: QuerySet[Attempt]) -> pd.DataFrame:
    """As `load_attempts`, without voided rows. Of two uploads, the last committed wins."""
    frame = load_attempts(attempts)
    uploads = Upload.objects.filter(pk__in=frame["upload"].unique().tolist())
    in_order = uploads.order_by(F("job__finished_at").asc(nulls_first=True), "pk")
    turns = {pk: turn for turn, pk in enumerate(in_order.values_list("pk", flat=True))}
    frame["turn"] = frame["upload"].map(turns)
    latest = frame.groupby(_SITTING, observed=True)["turn"].transform("max")
    return frame[(frame.pop("turn") == latest) & ~frame["voided"]]
