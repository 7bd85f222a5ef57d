"""Reading a list. A student who has left or graduated since it was made drops out of it."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from apps.reports.models import WarningList
from apps.reports.models.warning import GONE


@dataclass(frozen=True)
class Selection:
    """`level` narrows a list by policy, and `course`, the later one's id, a list by rule."""

    major: str = ""
    class_name: str = ""
    cohort: str = ""
    level: str = ""
    course: int | None = None


def warnings_in(made: WarningList, selection: Selection | None = None) -> QuerySet[Any]:
    """Its `PolicyWarning` or `RuleWarning` rows, the most urgent first."""
    chosen = selection or Selection()
    wanted: dict[str, Any] = {
        "student__major": chosen.major,
        "student__class_name": chosen.class_name,
        "student__cohort": chosen.cohort,
    }
    rows: QuerySet[Any]
    if made.by_policy:
        rows, wanted["level"] = made.policy_warnings.all(), chosen.level
    else:
        rows, wanted["rule__target_id"] = made.rule_warnings.select_related("rule"), chosen.course
    rows = rows.filter(**{name: value for name, value in wanted.items() if value})
    return rows.exclude(student__status__in=GONE).select_related("student")
