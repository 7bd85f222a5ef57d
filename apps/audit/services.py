from django.contrib.auth.base_user import AbstractBaseUser

from apps.audit.models import Action, Entry
from eduanalytics.engines import Message


def record(
    actor: AbstractBaseUser | None, action: Action, template: str, /, **params: str | int | float
) -> None:
    """Log an act. `template` is marked with `gettext_noop`, and translated when it is read.

    Entries outlive erasure, so name a student by their row id, never by number or name.
    """
    message = Message(action.value, template, params).to_json()
    Entry.objects.create(actor_id=actor.pk if actor else None, action=action, message=message)
