"""A run and its checks as sheets. Rows are read as values, since there may be a million."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice

import numpy as np
from django.utils.translation import gettext as _

from apps.mining.describing import changes_since, describe
from apps.mining.items import item_key
from apps.mining.models import Check, Evidence, Run
from apps.ui.spreadsheets import Sheet
from apps.ui.tags import translated
from eduanalytics.engines.mining import Measures

Rows = Iterator[Sequence[object]]

_CHUNK = 20_000
_COUNTS = ("count", "if_count", "then_count", "total")


def _speller(run: Run) -> Callable[[str], str]:
    """Turns stored items into words."""
    word = cache(lambda key: str(run.items(key)[0]))
    return lambda keys: " + ".join(map(word, keys.split()))


def _count_headings() -> list[str]:
    return [
        _("Students with both sides"),
        _("Students with the “if” side"),
        _("Students with the “then” side"),
        _("Students with a score in every course"),
    ]


def _rule_rows(run: Run) -> Rows:
    spell, labels = _speller(run), {value: str(label) for value, label in Evidence.choices}
    answers = [_("No"), _("Yes")]
    names = ("number", "left_keys", "right_course_id", "right_band", "evidence", "redundant")
    stored = run.rules.values_list(*_COUNTS, "p", "p_adjusted", *names).iterator(_CHUNK)
    while chunk := list(islice(stored, _CHUNK)):
        count, if_count, then_count, total = np.array([row[:4] for row in chunk]).T
        of = Measures(count, if_count, then_count, total, run.student_count or 1)
        shares = [of.support, of.confidence, of.confidence_interval, of.base_rate]
        measures = np.column_stack([*shares, of.lift, of.leverage, of.conviction, of.odds_ratio])
        for row, values in zip(chunk, measures.round(6).tolist(), strict=True):
            number, left, course, band, evidence, redundant = row[6:]
            sides = spell(left), spell(item_key(course, band))
            yield number, *sides, labels[evidence], *row[:4], *values, *row[4:6], answers[redundant]


def rules(run: Run) -> Sheet:
    header = [
        *(_("Rule number"), _("If"), _("Then"), _("Evidence"), *_count_headings()),
        *(_("Support"), _("Confidence"), _("95% interval, from"), _("95% interval, to")),
        *(_("Base rate"), _("Lift"), _("Leverage"), _("Conviction"), _("Odds ratio")),
        *(_("p-value"), _("Adjusted p-value"), _("Redundant")),
    ]
    return Sheet(_("Rules"), header, _rule_rows(run))


def itemsets(run: Run) -> Sheet:
    spell, answers = _speller(run), [_("No"), _("Yes")]
    stored = run.itemsets.values_list("keys", "length", "count", "support", "closed", "maximal")
    rows = (
        (spell(keys), length, count, round(support, 6), answers[closed], answers[maximal])
        for keys, length, count, support, closed, maximal in stored.iterator(_CHUNK)
    )
    header = [
        *(_("Combination of grades"), _("Number of courses"), _("Students"), _("Support")),
        *(_("Closed"), _("Maximal")),
    ]
    return Sheet(_("Frequent combinations"), header, rows)


def courses(run: Run) -> Sheet:
    header = [_("Course"), _("Students"), _("Commonest band"), _("Band edges")]
    rows = (
        (
            course.name,
            course.student_count,
            ", ".join(band.letter for band in course.commonest),
            ", ".join(f"{edge:g}" for edge in course.band_edges),
            *course.band_counts,
        )
        for course in run.courses.all()
    )
    return Sheet(_("Courses"), [*header, *(band.letter for band in run.bands)], rows)


def summary(run: Run) -> Sheet:
    notes = [(_("Note"), note) for note in (*changes_since(run), *map(translated, run.notes))]
    rows = [(_("Students"), run.student_count), *describe(run), *notes]
    return Sheet(_("How it was made"), [str(run), _("Internal: made from true scores")], rows)


def checked_rules(check: Check) -> Sheet:
    spell, answers = _speller(check.run), [_("No"), _("Yes")]
    names = ("number", "left_keys", "right_course_id", "right_band", "confidence")
    stored = check.results.values_list(
        *(f"rule__{name}" for name in names), *_COUNTS, "p_adjusted", "holds"
    )
    rows = (
        (number, spell(left), spell(item_key(course, band)), *values, answers[holds])
        for number, left, course, band, *values, holds in stored.iterator(_CHUNK)
    )
    header = [
        *(_("Rule number"), _("If"), _("Then"), _("Confidence when found"), *_count_headings()),
        *(_("Adjusted p-value"), _("Holds")),
    ]
    return Sheet(_("Check on other students"), header, rows)
