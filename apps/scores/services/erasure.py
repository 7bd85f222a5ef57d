"""Removing one student from everything that uploads have stored."""

import json
from io import BytesIO
from typing import Any

from django.db import transaction
from python_calamine import CalamineWorkbook

from apps.jobs.models import UNFINISHED, StoredFile
from apps.scores.models import Attempt, Change, Student, Upload
from apps.scores.services.uploads import discard_upload

_WORKBOOK_MARKS = (b"PK", b"\xd0\xcf\x11\xe0")
_LARGEST_SEARCHED_WORKBOOK = 5 * 2**20
_ENCODINGS = ("utf-8", "utf-16-le", "gb18030")
_FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
_ERASED_NAME = "…"


def _marks(student: Student) -> list[str]:
    """How a file may name them. A spreadsheet may have dropped the number's leading zeros."""
    number = student.number.lstrip("0") or student.number
    return [mark for mark in (number, number.translate(_FULL_WIDTH), student.name) if mark]


def _names(stored: Any, marks: list[str]) -> bool:
    text = json.dumps(stored, ensure_ascii=False, default=str)
    return any(mark in text for mark in marks)


def _may_hold(file: StoredFile, marks: list[str]) -> bool:
    """A row that gave no attempt, or a sheet that was not read, can hold them too."""
    content = file.read()
    if not content.startswith(_WORKBOOK_MARKS):
        return any(mark.encode(code, "ignore") in content for mark in marks for code in _ENCODINGS)
    if len(content) > _LARGEST_SEARCHED_WORKBOOK:
        return True
    with CalamineWorkbook.from_filelike(BytesIO(content)) as book:
        sheets = map(book.get_sheet_by_name, book.sheet_names)
        return any(_names(sheet.to_python(), marks) for sheet in sheets)


@transaction.atomic
def forget_student(student: Student) -> None:
    """Delete their attempts and every file, preview, finding and change that may name them.

    Uploads that lose attempts are marked `altered`. An uncommitted upload that may hold them is
    cancelled. The `Student` row is left to the caller.
    """
    marks = _marks(student)
    for unread in Upload.objects.filter(job__status__in=UNFINISHED):
        discard_upload(unread)
    attempts = Attempt.objects.filter(student=student)
    holders = set(attempts.values_list("upload", flat=True))
    Upload.objects.filter(pk__in=holders).update(altered=True)
    attempts.delete()
    Change.objects.filter(student=student).delete()
    for upload in Upload.objects.select_related("job").iterator(20):
        if _names(upload.file_name, marks):
            Upload.objects.filter(pk=upload.pk).update(file_name=_ERASED_NAME)
        elif upload.pk not in holders and not _still_holds(upload, marks):
            continue
        discard_upload(upload)
        StoredFile.objects.filter(pk=upload.file_id or 0).only("pk").delete()
        kept = [found for found in upload.findings if not _names(found["message"]["params"], marks)]
        Upload.objects.filter(pk=upload.pk).update(
            previews=[], findings=kept if upload.job.is_ready else []
        )


def _still_holds(upload: Upload, marks: list[str]) -> bool:
    if upload.file is None:  # An earlier erasure took the file, and left other people's findings.
        return _names([found["message"]["params"] for found in upload.findings], marks)
    was_read = upload.job.is_ready or upload.needs_review
    return not was_read or _may_hold(upload.file, marks)
