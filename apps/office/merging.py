"""Merging a renamed course into the one that it became."""

from django.db import transaction
from django.utils.translation import gettext_noop

from apps.accounts.models import User
from apps.audit.models import Action
from apps.audit.services import record
from apps.publishing.services import merge_course_accounts
from apps.scores.importing.courses import inherit_credits
from apps.scores.importing.register import lock_register
from apps.scores.models import Attempt, Course, Section
from eduanalytics.engines import InputError


def students_of_both(source: Course, target: Course) -> int:
    """Many would suggest two different courses, not one under two names."""
    in_source = Attempt.objects.filter(section__course=source).values("student")
    both = Attempt.objects.filter(section__course=target, student__in=in_source)
    return both.values("student").distinct().count()


@transaction.atomic
def merge_courses(actor: User, source: Course, target: Course) -> None:
    """`source` becomes an alias of `target`, and their privacy accounts are added for good."""
    lock_register()
    pair = (
        Course.objects.select_for_update(no_key=True)
        .filter(pk__in=[source.pk, target.pk])
        .order_by("pk")
    )
    if [course.merged_into_id for course in pair] != [None, None]:
        raise InputError("cannot_merge", gettext_noop("Choose two different, unmerged courses."))
    merge_course_accounts(source, target)
    Course.objects.filter(merged_into=source).update(merged_into=target)
    Course.objects.filter(pk=source.pk).update(merged_into=target)
    Section.objects.filter(course=source).update(course=target)
    inherit_credits()
    template = gettext_noop("Merged the course %(source)s into %(target)s")
    record(actor, Action.SETTINGS, template, source=full_name(source), target=full_name(target))


def full_name(course: Course) -> str:
    return f"{course.name} [{course.code}]" if course.code else course.name
