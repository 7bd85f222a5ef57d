"""A file's attempts beside those that its dataset already holds.

Two attempts are the same sitting if student, course, kind and turn agree, and their terms agree
or one is unknown.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from django.db.models import Q

from apps.scores.frames import MOST_IDS_IN_A_QUERY, NO_TERM, load_attempts
from apps.scores.models import Attempt

NEW = -1
"""In place of the id of a student, course or term that is not stored yet."""

_SITTING = ["student", "course", "kind", "sequence"]


@dataclass(frozen=True)
class Comparison:
    """`unchanged` are rows of the file that the dataset holds as they are.

    `differing` pairs a `row` of the file with the stored attempt, `id`, that says otherwise; the
    stored columns end in `_old`. `unplaced` counts rows that could replace those of several terms.
    """

    unchanged: pd.Index
    differing: pd.DataFrame
    unplaced: int


def _held(upload_ids: Sequence[int], new: pd.DataFrame) -> pd.DataFrame:
    attempts = Attempt.objects.of_uploads(upload_ids)
    terms, courses = new["term"].unique().tolist(), new["course"].unique().tolist()
    if NO_TERM not in terms:
        attempts = attempts.filter(Q(section__term__in=terms) | Q(section__term=None))
    if len(courses) <= MOST_IDS_IN_A_QUERY:
        attempts = attempts.filter(section__course__in=courses)
    return load_attempts(attempts, id="int64", text="str")


def _counts(pairs: pd.DataFrame, side: str) -> pd.Series:
    return ~pairs[f"voided{side}"] & (pairs[f"status{side}"] != Attempt.Status.DEFERRED)


def compare(new: pd.DataFrame, upload_ids: Sequence[int], *, correcting: bool) -> Comparison:
    """`new` has the columns of `load_attempts` that describe a sitting, and `text`."""
    new = new[(new["student"] != NEW) & (new["course"] != NEW) & bool(upload_ids)]
    pairs = new.reset_index(names="row").merge(
        _held(upload_ids, new).rename(columns={"section": "section_old"}),
        on=_SITTING,
        suffixes=("", "_old"),
    )
    termless, termless_old = pairs["term"] == NO_TERM, pairs["term_old"] == NO_TERM
    pairs["dated"] = termless_old & ~termless
    pairs = pairs[(pairs["term"] == pairs["term_old"]) | termless | termless_old]

    equal = pairs["score"].fillna(-1) == pairs["score_old"].fillna(-1)
    if not correcting:  # 良好 is the same result, even if its worth was changed since.
        equal |= pairs["text"].astype(str) == pairs["text_old"]
    equal &= pairs["status"].astype(str) == pairs["status_old"].astype(str)
    equal &= pairs["voided"] == pairs["voided_old"]
    same = pairs[equal & ~pairs["dated"] if correcting else equal]

    rivals = pairs.assign(equal=equal, counts=_counts(pairs, ""), counts_old=_counts(pairs, "_old"))
    rivals = rivals[~rivals["row"].isin(same["row"]) & ~rivals["id"].isin(same["id"])]
    if correcting:
        # A voided or deferred attempt stays, unless it is all that there is to correct.
        rivals = rivals[
            rivals["counts_old"] | ~rivals.groupby("row")["counts_old"].transform("any")
        ]
    else:
        rivals = rivals[rivals["counts_old"] & (rivals["status"] != Attempt.Status.DEFERRED)]
    unplaced = np.count_nonzero(rivals.groupby("row")["term_old"].nunique() > 1)
    likeliest = rivals.sort_values(["equal", "counts"], ascending=False, kind="stable")
    differing = likeliest.drop_duplicates("id" if correcting else "row").sort_values("row")
    return Comparison(pd.Index(same["row"].unique()), differing, int(unplaced))
