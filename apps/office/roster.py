"""Students' accounts, made from a roster."""

from dataclasses import dataclass

import pandas as pd
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.utils.translation import gettext_noop

from apps.accounts.activation import issue_codes
from apps.accounts.models import Department, Membership, Role, User
from apps.audit.models import Action
from apps.audit.services import record
from apps.scores.importing.students import store_students, update_details
from eduanalytics.engines import InputError

MAX_STUDENTS = 50_000
_RENAMED = {"student_name": "name", "student_status": "status"}


@dataclass(frozen=True)
class Enrolment:
    new_accounts: int
    codes: dict[str, tuple[str, str]]  # student number: (username, activation code)


@transaction.atomic
def enrol(
    actor: User, students: pd.DataFrame, department: Department | None, *, renew_codes: bool
) -> Enrolment:
    """Give each student an account. One that exists keeps its password and its roles."""
    if len(students) > MAX_STUDENTS:
        template = gettext_noop("A roster may list at most %(limit)s students. Split it.")
        raise InputError("roster_too_long", template, limit=MAX_STUDENTS)
    names = dict(zip(students["student"], students["student_name"], strict=True))
    new = _create_accounts(names, department)
    details = students.set_index("student").rename(columns=_RENAMED)
    store_students(details)
    update_details(details)
    waiting = User.objects.filter(activation__isnull=False, is_active=True) if renew_codes else ()
    coded = [*new, *(user for user in waiting if user.student_number in names)]
    template = gettext_noop("Uploaded a roster: %(accounts)s new accounts, %(codes)s codes issued")
    record(actor, Action.ACCESS, template, accounts=len(new), codes=len(coded))
    issued = zip(coded, issue_codes(coded), strict=True)
    return Enrolment(len(new), {u.student_number: (u.username, code) for u, code in issued})


def _create_accounts(names: dict[str, str], department: Department | None) -> list[User]:
    numbers = dict(User.objects.values_list("username", "student_number"))
    known = set(numbers.values())
    missing = [number for number in names if number not in known]
    if taken := [number for number in missing if number in numbers]:
        raise InputError(
            "username_taken",
            gettext_noop(
                "%(number)s is already someone's username. If that is this student, enter the "
                "student number on their account; if not, change that username."
            ),
            number=taken[0],
        )
    users = User.objects.bulk_create(
        [
            User(username=n, student_number=n, name=names[n], password=UNUSABLE_PASSWORD_PREFIX)
            for n in missing
        ],
        batch_size=2000,
    )
    held = [Membership(user=user, role=Role.STUDENT, department=department) for user in users]
    Membership.objects.bulk_create(held, batch_size=2000)
    return users
