"""The tables of a result, built once for the page, the Word report and the workbook."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from django.utils.translation import gettext

from apps.reduction import wording
from apps.reduction.models import Ratings
from apps.ui.spreadsheets import Sheet
from eduanalytics.engines.reduction import Evidence, Reduction, Tail

MOST_COURSES = 100  # on the page and on paper; the workbook has them all
_GAMMA, _SHARE = "{:.3f}".format, "{:.0%}".format


@dataclass(frozen=True)
class Column:
    """A column of numbers has `show`, which writes one. `weight` is its width on paper."""

    title: str
    show: Callable[[Any], str] | None = None
    weight: float = 1

    @property
    def is_number(self) -> bool:
        return self.show is not None


@dataclass(frozen=True)
class Listing:
    title: str
    note: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[object]]
    left_out: int = 0

    def first(self, count: int) -> Self:
        return replace(self, rows=self.rows[:count], left_out=len(self.rows[count:]))

    def written(self) -> Iterator[list[tuple[Column, str]]]:
        for row in self.rows:
            yield [
                (column, "" if value is None else (column.show or str)(value))
                for column, value in zip(self.columns, row, strict=True)
            ]

    @property
    def remainder(self) -> str:
        template = gettext("%(count)s more are in the Excel workbook.")
        return template % {"count": self.left_out} if self.left_out else ""

    def as_sheet(self) -> Sheet:
        return Sheet(self.title, [column.title for column in self.columns], self.rows)


def means(result: Reduction) -> Listing:
    """The leading indicators' averages under each verdict."""
    columns = [
        Column(gettext("Indicator"), weight=1.6),
        *(Column(f"{one.name} ({one.rows})", wording.rating) for one in result.classes),
    ]
    rows = [[one.name, *one.class_means] for one in wording.leading(result)]
    return Listing(gettext("Average by verdict"), "", columns, rows)


def indicators(result: Reduction) -> Listing:
    columns = [
        Column(gettext("Indicator"), weight=1.9),
        Column(gettext("What the data shows"), weight=1.9),
        Column(gettext("Trend with the verdict"), weight=2),
        Column(gettext("p, adjusted"), wording.p_value, 1.45),
        Column(gettext("Chosen in resamples"), _SHARE, 1.65),
        Column(gettext("With shuffled verdicts"), _SHARE, 1.4),
        Column(gettext("γ alone"), _GAMMA, 1.1),
    ]
    rows = [
        [
            one.name,
            str(wording.standing(result, one).label),
            wording.trend(result, one),
            one.p_adjusted,
            one.chosen,
            one.chosen_shuffled,
            one.dependency,
        ]
        for one in wording.ranked(result)
    ]
    note = gettext(
        "p is how easily chance alone would give so strong a link, allowing for the number of "
        "indicators; 0.05 or less counts as a link. “No link shown” does not mean that an "
        "indicator is unimportant: the table may be too small to show it."
    )
    listing = Listing(gettext("Evidence by indicator"), note, columns, rows)
    if result.evidence:
        return listing
    return replace(
        listing, note="", columns=[*columns[:2], columns[-1]], rows=[[*r[:2], r[-1]] for r in rows]
    )


def steps(result: Reduction) -> Listing:
    group_of = {name: number for number, group in enumerate(result.groups, 1) for name in group}
    grouped = result.settings.algorithm == "grouped"
    columns = [
        Column(gettext("Search step"), str),
        Column(gettext("Indicator added"), weight=2),
        *([Column(gettext("From group"), str)] if grouped else []),
        Column("γ", _GAMMA),
        Column(gettext("Gain in γ"), "{:+.3f}".format),
        Column(gettext("In the reduct"), weight=2),
    ]
    before = [0, *(step.dependency for step in result.steps)]
    rows = [
        [
            number,
            step.indicator,
            *([group_of[step.indicator]] if grouped else []),
            step.dependency,
            step.dependency - before[number - 1],
            gettext("kept") if step.kept else gettext("dropped: later picks cover it"),
        ]
        for number, step in enumerate(result.steps, 1)
    ]
    note = gettext(
        "The dependency γ runs from 0 to 1, and says how well the chosen indicators tell the "
        "verdicts apart. All the indicators together give %(whole).3f; the search stops at "
        "%(target).3f."
    ) % {"whole": result.dependency, "target": result.target}
    return Listing(gettext("The search, step by step"), note, columns, rows)


def groups(result: Reduction) -> Listing:
    """Empty for a search without groups."""
    columns = [Column(gettext("Group no."), str), Column(gettext("Its indicators"), weight=7)]
    found = result.groups if result.settings.algorithm == "grouped" else ()
    rows = [[number, wording.listed(group)] for number, group in enumerate(found, 1)]
    note = gettext("Indicators with similar ratings form a group, and the groups take turns.")
    return Listing(gettext("Groups of indicators"), note, columns, rows)


def sigma_effects(result: Reduction, evidence: Evidence) -> Listing:
    columns = [
        Column("σ", "{:g}".format),
        Column("γ", _GAMMA),
        Column(gettext("Reduct"), weight=8),
    ]
    rows = [[e.sigma, e.dependency, wording.listed(e.reduct)] for e in evidence.sigma_effects]
    note = gettext(
        "σ is how close two courses must be to count as alike. An indicator that is in the reduct "
        "at only some values of σ owes its place to that setting."
    )
    if evidence.sigma_rows < result.samples:
        sample = gettext("This uses a sample of %(rows)s rows.") % {"rows": evidence.sigma_rows}
        note = f"{note} {sample}"
    return Listing(gettext("The effect of σ"), note, columns, rows)


def _outer_rows(title: str, note: str, tails: Sequence[Tail], ratings: Ratings) -> Listing:
    """A row for each course in any of the tails: those in most come first, then the farthest."""
    marks: dict[int, list[str]] = defaultdict(list)
    places: dict[int, float] = defaultdict(float)
    for tail in tails:
        for place, (row, value) in enumerate(zip(tail.rows, tail.values, strict=True)):
            marks[row].append(f"{tail.indicator} {wording.rating(value)}")
            places[row] += place / len(tail.rows)
    columns = [
        Column(gettext("Course or row"), weight=2),
        Column(gettext("Its verdict"), weight=1.2),
        Column(gettext("Indicators and ratings"), weight=4),
    ]
    rows = [
        [ratings.row_name(row), ratings.verdicts[row], wording.listed(marks[row])]
        for row in sorted(marks, key=lambda row: (-len(marks[row]), places[row]))
    ]
    limits = wording.listed(
        f"{tail.indicator} {'<' if tail.side == 'low' else '>'} {wording.rating(tail.limit)}"
        for tail in tails
        if tail.rows
    )
    return Listing(title, note % {"limits": limits}, columns, rows)


def weak_courses(result: Reduction, ratings: Ratings, *, most: int | None = None) -> list[Listing]:
    """The courses to look at first. Without an order of the verdicts there are none."""
    if result.evidence is None or not result.ordered:
        return []
    if result.confirmed:
        title = gettext("Weak on key indicators")
        note = gettext("The weakest quarter or so of this table on each one: %(limits)s.")
    else:
        title = gettext("Weak on candidates")
        note = gettext(
            "The weakest quarter or so of this table on each one: %(limits)s. The indicators are "
            "unconfirmed, so use this list to ask questions, not to judge a course."
        )
    lowest = gettext(
        "These indicators show no clear trend with the verdict, so a low rating need not be a "
        "weakness: %(limits)s."
    )
    found = [
        _outer_rows(title, note, result.evidence.weak, ratings),
        _outer_rows(gettext("Lowest ratings"), lowest, result.evidence.lowest, ratings),
    ]
    return [listing.first(most or result.samples) for listing in found if listing.rows]


def search(result: Reduction) -> list[Listing]:
    """The listings that show how the reduct came about."""
    effects = [sigma_effects(result, result.evidence)] if result.evidence else []
    return [listing for listing in (steps(result), groups(result), *effects) if listing.rows]


def data(ratings: Ratings) -> Listing:
    columns = [
        Column(gettext("Course or row")),
        *(Column(name, wording.rating) for name in ratings.indicators),
        Column(ratings.verdict_name),
    ]
    rows = [
        [ratings.row_name(row), *values, ratings.verdicts[row]]
        for row, values in enumerate(ratings.values.tolist())
    ]
    return Listing(gettext("The rows analysed"), "", columns, rows)
