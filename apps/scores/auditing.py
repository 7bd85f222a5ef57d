"""Audit entries for views of true scores that a page and a route both give."""

from django.utils.translation import gettext_noop

from apps.accounts.models import User
from apps.audit.models import Action
from apps.audit.services import record
from apps.scores.models import Dataset, Section, Upload


def note_upload_view(user: User, upload: Upload) -> None:
    record(user, Action.VIEW, gettext_noop("Viewed the contents of upload #%(id)s"), id=upload.pk)


def note_dataset_view(user: User, dataset: Dataset) -> None:
    template = gettext_noop("Viewed the course figures of the dataset “%(dataset)s”")
    record(user, Action.VIEW, template, dataset=dataset.name)


def note_section_view(user: User, section: Section) -> None:
    template = gettext_noop("Viewed the scores of %(section)s")
    record(user, Action.VIEW, template, section=str(section))
