"""Putting a report together, from only the sections that its reader may see."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from apps.accounts.models import Department, User
from apps.mining.models import Rule
from apps.mining.selectors import confirmed_rules, latest_tested_run
from apps.reports.attempts import standing_attempts
from apps.reports.courses.enrolments import MAKEUP_ONLY, Enrolment, enrolments
from apps.reports.courses.figures import Comparison, Figures, Group
from apps.reports.courses.subjects import Subject, is_staff_of, section_name
from apps.scores.models import Attempt, Dataset, GradingScale, Section, Student, Term

EARLIER_TERMS = 5
RULES_SHOWN = 5


@dataclass(frozen=True)
class Report:
    """`rules` is None when no tested mining run includes the course.

    A rule's counts cover other people's sections, so only a report `for_staff` may show them.
    """

    subject: Subject
    scale: GradingScale
    for_staff: bool
    figures: Figures
    by_section: Comparison | None
    by_class: Comparison | None
    by_term: Comparison | None
    rules: list[Rule] | None


class Records:
    """What one person may see of some of a department's courses, loaded once for many reports."""

    def __init__(self, user: User, department: Department, course_ids: Sequence[int]) -> None:
        self._scale = GradingScale.of(department)
        self.for_staff = is_staff_of(user, department.pk)
        self._dataset_ids = Dataset.objects.filter(department=department).values_list(
            "pk", flat=True
        )
        # All the department's datasets count, since a section belongs to none of them.
        attempts = Attempt.objects.current().filter(
            section__department=department, section__course__in=course_ids
        )
        students = Student.objects.filter(pk__in=attempts.values("student"))
        self._classes = dict(students.values_list("pk", "class_name"))
        self._enrolled: dict[int, list[Enrolment]] = defaultdict(list)
        for enrolment in enrolments(standing_attempts(attempts), self._scale.pass_mark):
            self._enrolled[enrolment.section].append(enrolment)

        visible = Section.objects.visible_to(user).filter(department=department)
        sections = visible.filter(course__in=course_ids).select_related("term", "listed_course")
        self._sections: dict[int, list[Section]] = defaultdict(list)
        for section in sections.order_by("name", "pk"):
            if any(one.status != MAKEUP_ONLY for one in self._enrolled[section.pk]):
                self._sections[section.course_id].append(section)

    @property
    def section_ids(self) -> list[int]:
        """Every section whose figures these reports can show."""
        return [section.pk for sections in self._sections.values() for section in sections]

    def report(self, subject: Subject) -> Report:
        course, term = subject.first.course, subject.first.term
        visible = self._sections[course.pk]

        def figures(group: list[Enrolment]) -> Figures:
            return Figures.of(group, self._scale.bands, pass_fail=course.pass_fail)

        own = self._in(subject.sections)
        whole = figures(own)
        sections = [
            Group(section_name(one), figures(self._in([one])), [one] == subject.sections)
            for one in visible
            if one.term == term
        ]
        run = latest_tested_run(self._dataset_ids, course, self._scale.band_edges)
        return Report(
            subject,
            self._scale,
            self.for_staff,
            whole,
            by_section=Comparison.of(sections),
            by_class=Comparison.of(self._by_class(own, figures)),
            by_term=Comparison.of(self._by_term(term, visible, whole, figures)),
            rules=confirmed_rules(run, course, limit=RULES_SHOWN) if run else None,
        )

    def _in(self, sections: Iterable[Section]) -> list[Enrolment]:
        return [enrolment for section in sections for enrolment in self._enrolled[section.pk]]

    def _by_class(
        self, own: list[Enrolment], figures: Callable[[list[Enrolment]], Figures]
    ) -> list[Group]:
        classes = defaultdict(list)
        for enrolment in own:
            classes[self._classes.get(enrolment.student, "")].append(enrolment)
        return [Group(name or _("No class"), figures(classes[name])) for name in sorted(classes)]

    def _by_term(
        self,
        term: Term | None,
        visible: list[Section],
        current: Figures,
        figures: Callable[[list[Enrolment]], Figures],
    ) -> list[Group]:
        if term is None:
            return []
        earlier = {one.term for one in visible if one.term and one.term.position < term.position}
        groups = [
            Group(past.name, figures(self._in(one for one in visible if one.term == past)))
            for past in sorted(earlier, key=lambda past: past.position)[-EARLIER_TERMS:]
        ]
        return [*groups, Group(term.name, current, current=True)]


def report_for(user: User, subject: Subject) -> Report:
    return Records(user, subject.first.department, [subject.first.course_id]).report(subject)
