"""The retake policy: which of a student's attempts at a course analysis uses."""

import numpy as np
import pandas as pd

from eduanalytics.engines import InputError, gettext_noop

POLICIES = ("first", "last", "highest")


def choose_attempts(frame: pd.DataFrame, *, policy: str = "first") -> pd.DataFrame:
    """One row for each student and course, in the order of the frame, with all its columns.

    Attempts are ordered by `kind`, then `term_order`, then `sequence`. Voided ones never count,
    and a deferred one only while there is no other. "highest" takes the earliest of the best
    scores; with no score at all it prefers a pass. `student` and `course` may be text or numbers.

    >>> frame = pd.DataFrame({
    ...     "student": 1, "course": 7, "kind": ["makeup", "regular"], "term_order": 1,
    ...     "sequence": 0, "score": [72.0, 55.0], "status": "scored", "voided": False})
    >>> [choose_attempts(frame, policy=policy).score.item() for policy in ("first", "highest")]
    [55.0, 72.0]
    """
    if policy not in POLICIES:
        template = gettext_noop("The retake policy must be first, last or highest.")
        raise InputError("bad_policy", template)
    keep = ~frame["voided"].to_numpy(bool)
    courses, distinct = pd.factorize(frame["course"])
    pairs = pd.factorize(frame["student"])[0] * np.int64(len(distinct)) + courses
    counting = np.flatnonzero(keep)
    # Few pairs repeat, and only those need sorting.
    rivals = counting[pd.Series(pairs[counting]).duplicated(keep=False).to_numpy()]
    rows = frame.iloc[rivals]

    def having(column: str, value: str) -> np.ndarray:
        return np.asarray(rows[column] == value, dtype=np.int64)

    kind = having("kind", "makeup") + 2 * having("kind", "retake")
    turn = [rows[name].to_numpy(np.int64, na_value=0) for name in ("sequence", "term_order")]
    keys = [-key if policy == "last" else key for key in (*turn, kind)]
    if policy == "highest":
        keys += [-having("status", "passed"), -rows["score"].to_numpy(float, na_value=-1)]
    ranked = rivals[np.lexsort([*keys, having("status", "deferred"), pairs[rivals]])]
    keep[ranked[1:][pairs[ranked[1:]] == pairs[ranked[:-1]]]] = False
    return frame[keep]
