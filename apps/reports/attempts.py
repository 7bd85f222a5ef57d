"""Which stored attempts count, for course reports and warnings alike."""

import pandas as pd
from django.db.models import F, QuerySet

from apps.scores.frames import load_attempts
from apps.scores.models import Attempt, Upload

_SITTING = ["student", "course", "term", "kind", "sequence"]


def standing_attempts(attempts: QuerySet[Attempt]) -> pd.DataFrame:
    """As `load_attempts`, without voided rows. Of two uploads, the last committed wins.

    A cumulative export adds only its new rows, so a voided or deferred one does not displace the
    result that its own dataset already holds.
    """
    frame = load_attempts(attempts)
    uploads = Upload.objects.filter(pk__in=frame["upload"].unique().tolist())
    in_order = uploads.order_by(F("job__finished_at").asc(nulls_first=True), "pk")
    datasets = dict(in_order.values_list("pk", "dataset"))
    turn = frame["upload"].map({pk: turn for turn, pk in enumerate(datasets)})
    sitting = frame.groupby(_SITTING, observed=True).ngroup()
    last_dataset = turn.groupby(sitting).transform("max").map(dict(enumerate(datasets.values())))
    stands = (frame["upload"].map(datasets) == last_dataset) & ~frame["voided"]
    deferred = frame["status"] == Attempt.Status.DEFERRED
    return frame[stands & (turn == turn.groupby([sitting, stands, deferred]).transform("max"))]
