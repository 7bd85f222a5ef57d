"""A dataset as spreadsheets, and the blank sheets that staff can fill in."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils.translation import gettext, gettext_noop, pgettext

from apps.scores.figures import CourseFigures
from apps.scores.forms.reviewing import ROLE_NAMES
from apps.scores.models import Attempt, Dataset, Student
from apps.ui.bands import Band
from apps.ui.downloads import download
from apps.ui.spreadsheets import Sheet, to_csv, to_xlsx
from eduanalytics.engines import InputError

TEMPLATES = ("long", "wide")
_MOST_IN_A_WORKBOOK = 50_000
_MOST_EXPORTED = 500_000
_DETAILS = {
    "student": "student__number",
    "student_name": "student__name",
    "class_name": "student__class_name",
    "major": "student__major",
    "cohort": "student__cohort",
    "course_code": "section__course__code",
    "course": "section__course__name",
    "credits": "section__course__credits",
    "term": "section__term__name",
    "teaching_class": "section__name",
}


def _rounded(value: float | None, digits: int) -> float | None:
    return None if value is None else round(value, digits)


def course_table(
    dataset: Dataset, courses: Sequence[CourseFigures], bands: Sequence[Band]
) -> HttpResponse:
    header = [
        *(ROLE_NAMES[role] for role in ("course", "course_code", "credits")),
        gettext("Enrolled"),
        gettext("Sat"),
        gettext("Mean"),
        gettext("Standard deviation"),
        f"{gettext('Pass rate')} (%)",
        *(f"{band.letter} ({band.range})" for band in bands),
    ]
    rows = [
        [
            *(c.course, c.code, c.credits, c.enrolled, c.sat),
            *(_rounded(figure, 2) for figure in (c.mean, c.deviation)),
            _rounded(c.pass_rate and c.pass_rate * 100, 1),
            *(() if c.pass_fail else c.bands),
        ]
        for c in courses
    ]
    title = gettext("Course figures")
    return download(to_xlsx(Sheet(title, header, rows)), f"{dataset.name} {title}.xlsx")


def _result_rows(attempts: QuerySet[Attempt]) -> Iterator[list[Any]]:
    kinds, statuses, standings = (
        {value: str(label) for value, label in choices.choices}
        for choices in (Attempt.Kind, Attempt.Status, Student.Status)
    )
    # The reader knows these two by other English words than pages use.
    statuses |= {"failed": pgettext("cell", "Failed"), "cheating": pgettext("cell", "Cheating")}
    yes = pgettext("cell", "Yes")
    fields = ("student__status", "kind", "score", "status", "text", "voided", *_DETAILS.values())
    in_order = attempts.order_by("student__number", "section__term__position", "section", "pk")
    for standing, kind, score, status, text, voided, *details in in_order.values_list(
        *fields
    ).iterator(10_000):
        grade = statuses[status] if score is None else score
        yield [*details, kinds[kind], grade, text, yes if voided else "", standings[standing]]


def all_results(dataset: Dataset, attempts: QuerySet[Attempt]) -> HttpResponse:
    """A row for each attempt, under headings that an upload recognises."""
    count = attempts.count()
    if count > _MOST_EXPORTED:
        template = gettext_noop(
            "One export holds at most %(limit)s results. Filter by term or cohort first."
        )
        raise InputError("export_too_large", template, limit=f"{_MOST_EXPORTED:,}")
    header = [
        *(ROLE_NAMES[role] for role in (*_DETAILS, "kind", "score")),
        gettext("As typed"),
        *(ROLE_NAMES[role] for role in ("voided", "student_status")),
    ]
    title = gettext("All results")
    sheet = Sheet(title, header, _result_rows(attempts))
    if count > _MOST_IN_A_WORKBOOK:
        return download(to_csv(sheet), f"{dataset.name} {title}.csv")
    return download(to_xlsx(sheet), f"{dataset.name} {title}.xlsx")


def template(layout: str) -> HttpResponse:
    """A sheet with a few invented rows to overwrite."""
    first, second = (["0000001", gettext("Example one")], ["0000002", gettext("Example two")])
    maths, sport = gettext("Example mathematics"), gettext("Example sport")
    regular, makeup = Attempt.Kind.REGULAR.label, Attempt.Kind.MAKEUP.label
    passed, absent = Attempt.Status.PASSED.label, Attempt.Status.ABSENT.label
    term = "2024-2025-1"
    header: list[object] = [ROLE_NAMES[role] for role in ("student", "student_name", "term")]
    if layout == "wide":
        header += [f"{maths}[5.0]", f"{sport}[1.0]"]
        rows = [[*first, term, 86, passed], [*second, term, "55/72", absent]]
    else:
        roles = ("course", "credits", "kind", "score", "course_code", "teaching_class", "teacher")
        header += [ROLE_NAMES[role] for role in (*roles, "class_name", "major", "cohort")]
        rows = [
            [*first, term, maths, 5, regular, 86],
            [*first, term, sport, 1, regular, passed],
            [*second, term, maths, 5, regular, 55],
            [*second, term, maths, 5, makeup, 72],
            [*second, term, sport, 1, regular, absent],
        ]
    title = gettext("Grade sheet template")
    return download(to_xlsx(Sheet(title, header, rows)), f"{title} {layout}.xlsx")
