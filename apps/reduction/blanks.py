"""The tables that supervisors download to fill in."""

from django.utils.translation import gettext, pgettext

from apps.ui.spreadsheets import Sheet, to_xlsx

_EXAMPLES = 4


def blank_table(*, with_sources: bool) -> bytes:
    """The usual ten indicators, with a few rows of invented ratings to overwrite."""
    names = [
        pgettext("indicator", "Student evaluation"),
        pgettext("indicator", "Exam design"),
        pgettext("indicator", "Homework"),
        pgettext("indicator", "Question bank"),
        pgettext("indicator", "Course project"),
        pgettext("indicator", "Marking"),
        pgettext("indicator", "Practice in class"),
        pgettext("indicator", "Practice outside class"),
        pgettext("indicator", "Classroom management"),
        pgettext("indicator", "Innovation"),
    ]
    if with_sources:
        sources = [
            pgettext("source", "Questionnaire"),
            pgettext("source", "Discussion"),
            pgettext("source", "Experts"),
        ]
        names = [f"{name}-{source}" for name in names for source in sources]
    verdicts = [pgettext("verdict", "Pass"), pgettext("verdict", "Marginal")]
    rows = [
        [
            gettext("Example %(number)s (overwrite)") % {"number": row + 1},
            *(70 + (7 * row + 11 * column) % 26 for column in range(len(names))),
            verdicts[row % 2],
        ]
        for row in range(_EXAMPLES)
    ]
    header = [pgettext("indicator", "Course name"), *names, pgettext("indicator", "Verdict")]
    return to_xlsx(Sheet(gettext("Indicator table"), header, rows))
