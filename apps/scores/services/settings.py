"""Changes to who sees scores, and to how they are judged."""

from collections.abc import Collection

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_noop

from apps.accounts.models import Role, User
from apps.audit.models import Action
from apps.audit.services import record
from apps.scores.models import Course, Dataset, GradingScale, Section
from eduanalytics.engines import InputError


@transaction.atomic
def set_visibility(user: User, dataset: Dataset, visible: bool) -> None:
    dataset.visible_to_students = visible
    dataset.save(update_fields=["visible_to_students"])
    if visible:
        template = gettext_noop("Showed students their own results in the dataset “%(dataset)s”")
    else:
        template = gettext_noop("Hid the dataset “%(dataset)s” from students")
    record(user, Action.SETTINGS, template, dataset=dataset.name)


@transaction.atomic
def rename_dataset(user: User, dataset: Dataset, name: str) -> None:
    template = gettext_noop("Renamed the dataset “%(dataset)s” to “%(name)s”")
    record(user, Action.SETTINGS, template, dataset=dataset.name, name=name)
    dataset.name = name
    dataset.save(update_fields=["name"])


@transaction.atomic
def save_grading(user: User, scale: GradingScale) -> None:
    scale.save()
    template = gettext_noop(
        "Set the grading of %(department)s: bands at %(edges)s, pass mark %(mark)s"
    )
    edges = ", ".join(f"{edge:g}" for edge in scale.band_edges)
    mark = f"{scale.pass_mark:g}"
    record(user, Action.SETTINGS, template, department=str(scale), edges=edges, mark=mark)


def may_mark(user: User, course: Course) -> bool:
    """A course is institution-wide, so staff change only one that no other department has."""
    return not course.sections.exclude(department__in=user.departments_as(Role.STAFF)).exists()


@transaction.atomic
def mark_pass_fail(user: User, course: Course, pass_fail: bool) -> None:
    if not may_mark(user, course):
        raise PermissionDenied
    Course.objects.filter(pk=course.pk).update(pass_fail=pass_fail)
    if pass_fail:
        template = gettext_noop("Marked %(course)s as a pass/fail course")
    else:
        template = gettext_noop("Marked %(course)s as a course with scores")
    record(user, Action.SETTINGS, template, course=course.name)


def possible_teachers(section: Section) -> QuerySet[User]:
    there = Q(memberships__department=section.department_id) | Q(memberships__department=None)
    teachers = User.objects.filter(there, memberships__role=Role.TEACHER)
    return teachers.distinct().order_by("name", "username")


@transaction.atomic
def assign_teachers(user: User, section: Section, teachers: Collection[User]) -> None:
    """These, and no others, may then see the section's true scores."""
    if section.department not in user.departments_as(Role.STAFF):
        raise PermissionDenied
    if not set(teachers) <= set(possible_teachers(section)):
        template = gettext_noop("Only a teacher of the section's department can be assigned.")
        raise InputError("not_a_teacher", template)
    section.teachers.set(teachers)
    record(
        user,
        Action.ACCESS,
        gettext_noop("Set the teachers of %(section)s: %(teachers)s"),
        section=str(section),
        teachers=", ".join(teacher.audit_name for teacher in teachers) or "–",
    )
