"""Deleting a dataset and erasing a student. Neither touches a release or the privacy ledger."""

from django.db import connection, transaction
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext_noop

from apps.accounts.models import User
from apps.accounts.services import forget_student_account
from apps.audit.models import Action
from apps.audit.services import record
from apps.jobs.models import UNFINISHED, StoredFile
from apps.jobs.services import cancel
from apps.mining.models import Check, Run
from apps.publishing.models import Release
from apps.reports.courses.services import discard_archives
from apps.reports.models import WarningList
from apps.scores.importing.bulk import delete_rows
from apps.scores.importing.register import lock_register
from apps.scores.models import Attempt, Change, Dataset, Student, Supersession, Upload
from apps.scores.services import forget_student
from apps.ui.api import Conflict

_BATCH = 5000


def _uploads_are_running() -> bool:
    """Holds the register, so that an upload that starts later waits for this transaction."""
    lock_register()
    return Upload.objects.filter(job__status__in=UNFINISHED).exists()


def _purge() -> None:
    """SQLite's write-ahead log would keep copies of the deleted rows."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


@transaction.atomic
def delete_dataset(actor: User, dataset: Dataset) -> None:
    """With its files, mining runs and warning lists, and the students that only it knew."""
    for model in (Upload, Run, Check, WarningList, Release):
        cancel(model.objects.filter(dataset=dataset).values_list("job", flat=True))
    cancel(Check.objects.filter(run__dataset=dataset).values_list("job", flat=True))
    discard_archives()
    uploads = list(dataset.uploads.values_list("pk", "file"))
    held = Attempt.objects.filter(upload__dataset=dataset)
    students = list(held.values_list("student", flat=True).distinct())
    for table in (Change, Supersession, Attempt):
        for upload_id, _ in uploads:
            delete_rows(table, upload_id)
    StoredFile.objects.filter(pk__in=[file for _, file in uploads if file]).only("pk").delete()
    template = gettext_noop("Deleted the dataset “%(dataset)s”")
    record(actor, Action.DELETE, template, dataset=dataset.name)
    dataset.delete()
    if not _uploads_are_running():
        _delete_unknown(students)
    transaction.on_commit(_purge)


def _delete_unknown(student_ids: list[int]) -> None:
    unknown = Student.objects.filter(
        ~Exists(Attempt.objects.filter(student=OuterRef("pk"))),
        ~Exists(User.objects.filter(student_number=OuterRef("number")).exclude(student_number="")),
    )
    for start in range(0, len(student_ids), _BATCH):
        unknown.filter(pk__in=student_ids[start : start + _BATCH]).delete()


def find_student(number: str) -> Student | None:
    """Campus sign-on can make an account before any file has named the student."""
    if User.objects.filter(student_number=number).exists():
        return Student.objects.get_or_create(number=number)[0]
    return Student.objects.filter(number=number).first()


@transaction.atomic
def erase_student(actor: User, student: Student) -> None:
    if _uploads_are_running():
        template = gettext_noop("A grade sheet is being imported. Try again when it has finished.")
        raise Conflict("upload_running", template)
    forget_student(student)
    forget_student_account(student.number)
    discard_archives()
    record(actor, Action.DELETE, gettext_noop("Erased student #%(id)s"), id=student.pk)
    student.delete()
    transaction.on_commit(_purge)
