"""The first start: whoever can read the server's output may create the first administrator."""

from django.db import transaction
from django.utils.crypto import salted_hmac

from apps.accounts.models import Department, Membership, Role, User
from apps.accounts.services import grant_role


def is_pending() -> bool:
    return not Membership.objects.filter(role=Role.ADMIN).exists()


def setup_code() -> str:
    return salted_hmac("first administrator", "", algorithm="sha256").hexdigest()[:32]


@transaction.atomic
def create_first_administrator(user: User, department_name: str) -> None:
    user.save()
    Department.objects.get_or_create(name=department_name)
    grant_role(user, user, Role.ADMIN, None)
