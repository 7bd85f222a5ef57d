import pytest

from apps.jobs.running import run_queued
from apps.scores.models import Attempt, Upload
from apps.scores.services import start_upload
from tests.support.factories import signed_in


@pytest.fixture
def send(people):
    """Upload text or bytes as staff, run the job, and return the upload as it ended."""

    def upload(content, *, user=people.staff, file_name="grades.csv", **options):
        content = content.encode() if isinstance(content, str) else content
        started = start_upload(user, file_name, content, **options)
        run_queued()
        return Upload.objects.get(pk=started.pk)

    return upload


@pytest.fixture
def staff(people):
    return signed_in(people.staff)


@pytest.fixture
def held():
    """What uploads say, as sorted (student number, course, text) and any further fields."""

    def rows(upload_ids, *more):
        fields = ("student__number", "section__course__name", "text", *more)
        return sorted(Attempt.objects.of_uploads(upload_ids).values_list(*fields))

    return rows


@pytest.fixture
def codes():
    """The codes of an upload's findings at one level."""

    def at(upload, level):
        return [found["message"]["code"] for found in upload.findings if found["level"] == level]

    return at
