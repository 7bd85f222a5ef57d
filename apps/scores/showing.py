"""Results as pages show them: as typed, with what the typed text leaves unsaid."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from django.utils.translation import gettext, pgettext

from apps.scores.models import VOIDED, Attempt
from apps.ui.charts import PRIMARY, Chart

_BIN = 5


@dataclass(frozen=True)
class Result:
    """`note` names the outcome where the text does not, as for a 0 that stands for an absence."""

    text: str
    note: str
    voided: bool
    kind: str = ""
    term: str = ""


def result(text: str, outcome: str, kind: str = Attempt.Kind.REGULAR, term: str = "") -> Result:
    """`outcome` is an attempt's status, or VOIDED."""
    note = pgettext("attempt", "Voided") if outcome == VOIDED else Attempt.Status(outcome).label
    says_itself = outcome in ("passed", "failed") and not re.search(r"\d", text)
    silent = outcome == Attempt.Status.SCORED or says_itself or text.casefold() == note.casefold()
    later = "" if kind == Attempt.Kind.REGULAR else Attempt.Kind(kind).label
    return Result(text, "" if silent else str(note), outcome == VOIDED, str(later), term)


def result_of(attempt: Mapping[str, Any], term: str = "") -> Result:
    outcome = VOIDED if attempt["voided"] else attempt["status"]
    return result(attempt["text"], outcome, attempt["kind"], term)


def by_term(courses: Iterable[dict[str, Any]]) -> list[tuple[str | None, list[dict[str, Any]]]]:
    """A `transcript` under each course's first term, latest first. Courses gain `results`."""
    terms = []
    for term, its_courses in groupby(courses, lambda course: course["attempts"][0]["term"]):
        listed = list(its_courses)
        for course in listed:
            course["results"] = [
                result_of(attempt, "" if attempt["term"] in (term, None) else attempt["term"])
                for attempt in course["attempts"]
            ]
        terms.append((term, listed))
    return terms[::-1]


def histogram(scores: pd.Series) -> Chart | None:
    if scores.isna().all():
        return None
    counts, edges = np.histogram(scores.dropna(), bins=np.arange(0, 101, _BIN))
    ranges = [f"{low}–<{low + _BIN}" for low in edges[:-2]] + [f"{100 - _BIN}–100"]
    bars = {
        "type": "bar",
        "x": (edges[:-1] + _BIN / 2).tolist(),
        "y": counts.tolist(),
        "hovertext": ranges,
        "hovertemplate": "%{hovertext}: %{y}<extra></extra>",
        "marker": {"color": PRIMARY},
    }
    layout = {
        "bargap": 0.08,
        "xaxis": {"title": {"text": gettext("Score")}, "range": [0, 100], "dtick": 10},
        "yaxis": {"title": {"text": pgettext("count", "Students")}, "tickformat": ",d"}
        | ({"dtick": 1} if counts.max() < 6 else {}),
    }
    return Chart(gettext("How many students have each score"), [bars], layout, height=280)
