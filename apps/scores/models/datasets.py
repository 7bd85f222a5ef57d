from collections.abc import Sequence
from typing import ClassVar, Self
from uuid import uuid4

from django.db import models
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from apps.accounts.models import Department, Role, User
from apps.jobs.models import JobBacked, Status, StoredFile
from apps.scores.models.register import Section, Student

VOIDED = "voided"


class DatasetQuerySet(models.QuerySet["Dataset"]):
    def visible_to(self, user: User) -> Self:
        return self.filter(department__in=user.departments_as(Role.STAFF))

    def with_grades(self) -> Self:
        return self.filter(pk__in=Upload.objects.committed().values("dataset"))


class Dataset(models.Model):
    """A named set of uploads."""

    department = models.ForeignKey(Department, models.PROTECT, related_name="+")
    name = models.CharField(max_length=150)
    visible_to_students = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects: ClassVar = DatasetQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def upload_ids(self) -> list[int]:
        """Its committed uploads. A run or release records these, and reads only them."""
        return list(self.uploads.committed().order_by("pk").values_list("pk", flat=True))


class UploadQuerySet(models.QuerySet["Upload"]):
    def visible_to(self, user: User) -> Self:
        return self.filter(department__in=user.departments_as(Role.STAFF))

    def committed(self) -> Self:
        return self.filter(job__status=Status.READY)


class Upload(JobBacked):
    """One file and its attempts. Once committed it never changes, except by erasure.

    Files sent together share a `batch`. If they are for a new dataset, `dataset` is empty until
    the first of them commits, so that a refused file leaves none behind.
    """

    class Mode(models.TextChoices):
        ADD = "add", _("Adds results")
        CORRECT = "correct", _("Corrects earlier results")

    class Origin(models.TextChoices):
        GUESSED = "guessed", "guessed"
        REMEMBERED = "remembered", "remembered"
        GIVEN = "given", "given"

    dataset = models.ForeignKey(Dataset, models.CASCADE, null=True, related_name="uploads")
    dataset_name = models.CharField(max_length=150, blank=True)
    batch = models.UUIDField(default=uuid4, db_index=True)
    mode = models.CharField(max_length=10, choices=Mode, default=Mode.ADD)
    file_name = models.CharField(max_length=255)
    file = models.OneToOneField(StoredFile, models.SET_NULL, null=True, related_name="+")
    sha256 = models.CharField(max_length=64, blank=True)
    altered = models.BooleanField(default=False)  # a student was erased from it

    course = models.CharField(max_length=255, blank=True)
    term = models.CharField(max_length=150, blank=True)
    mapping = models.JSONField(null=True)  # null until read: the remembered one then applies
    mapping_origin = models.CharField(max_length=10, choices=Origin, default=Origin.GUESSED)
    course_codes = models.JSONField(default=dict)  # the code meant by a name that has several
    review = models.BooleanField(default=False)  # stop at the preview even without an error

    layout_key = models.CharField(max_length=100, blank=True)
    findings = models.JSONField(default=list)
    previews = models.JSONField(default=list)
    summary = models.JSONField(null=True)
    introduced = models.JSONField(default=dict)  # ids to take back if it never commits

    objects: ClassVar = UploadQuerySet.as_manager()

    def __str__(self) -> str:
        return self.file_name

    @property
    def needs_review(self) -> bool:
        return self.job.status == Status.NEEDS_REVIEW

    @property
    def error_count(self) -> int:
        return sum(finding["level"] == "error" for finding in self.findings)

    @property
    def warning_count(self) -> int:
        return sum(finding["level"] == "warning" for finding in self.findings)


class RememberedMapping(models.Model):
    """The corrections with which a department last committed a file of this layout."""

    department = models.ForeignKey(Department, models.CASCADE, related_name="+")
    layout_key = models.CharField(max_length=100)
    mapping = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["department", "layout_key"], name="layout_once")
        ]

    def __str__(self) -> str:
        return f"mapping {self.pk}"


class AttemptQuerySet(models.QuerySet["Attempt"]):
    def of_uploads(self, upload_ids: Sequence[int]) -> Self:
        """What these uploads say, after their own corrections."""
        replaced = Supersession.objects.filter(attempt=OuterRef("pk"), upload__in=upload_ids)
        return self.filter(~Exists(replaced), upload__in=upload_ids)

    def current(self) -> Self:
        """What all committed uploads say, after their corrections."""
        committed = Upload.objects.committed()
        replaced = Supersession.objects.filter(attempt=OuterRef("pk"), upload__in=committed)
        return self.filter(~Exists(replaced), upload__job__status=Status.READY)


class Attempt(models.Model):
    """One sitting of one course. There are millions: read them as values, never as instances."""

    class Kind(models.TextChoices):
        REGULAR = "regular", _("Regular exam")
        MAKEUP = "makeup", _("Make-up exam")
        RETAKE = "retake", _("Retake")

    class Status(models.TextChoices):
        SCORED = "scored", pgettext_lazy("attempt", "Scored")
        ABSENT = "absent", pgettext_lazy("attempt", "Absent")
        DEFERRED = "deferred", pgettext_lazy("attempt", "Deferred")
        EXEMPT = "exempt", pgettext_lazy("attempt", "Exempt")
        CHEATING = "cheating", pgettext_lazy("attempt", "Misconduct")
        DISQUALIFIED = "disqualified", pgettext_lazy("attempt", "Disqualified")
        WITHDRAWN = "withdrawn", pgettext_lazy("attempt", "Withdrawn")
        INCOMPLETE = "incomplete", pgettext_lazy("attempt", "Incomplete")
        PASSED = "passed", pgettext_lazy("attempt", "Passed")
        FAILED = "failed", pgettext_lazy("attempt", "Not passed")

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="attempts")
    student = models.ForeignKey(Student, models.CASCADE, related_name="attempts", db_index=False)
    section = models.ForeignKey(Section, models.PROTECT, related_name="attempts", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.REGULAR)
    sequence = models.PositiveSmallIntegerField(default=0)
    text = models.CharField(max_length=100)
    score = models.FloatField(null=True)
    status = models.CharField(max_length=15, choices=Status, default=Status.SCORED)
    voided = models.BooleanField(default=False)

    objects: ClassVar = AttemptQuerySet.as_manager()

    class Meta:
        # Given an index on each column alone, SQLite reads a whole upload to find one student.
        indexes = [
            models.Index(fields=["student", "upload"], name="attempts_of_student"),
            models.Index(fields=["section", "upload"], name="attempts_of_section"),
        ]

    def __str__(self) -> str:
        return f"attempt {self.pk}"


class Supersession(models.Model):
    """A later upload replaces an attempt. The attempt stays, for the results made from it."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="supersessions")
    attempt = models.ForeignKey(
        Attempt, models.CASCADE, related_name="supersessions", db_index=False
    )

    class Meta:
        # Given an index on each, SQLite would walk a whole correction for every attempt.
        indexes = [models.Index(fields=["attempt", "upload"], name="supersession_of_attempt")]

    def __str__(self) -> str:
        return f"upload {self.upload_id} replaces attempt {self.attempt_id}"


class Change(models.Model):
    """A result that an upload states differently from its dataset.

    Each side is the text as typed and its outcome: an attempt's status, or VOIDED.
    """

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="changes")
    student = models.ForeignKey(Student, models.CASCADE, related_name="+")
    section = models.ForeignKey(Section, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=10, choices=Attempt.Kind)
    old_text = models.CharField(max_length=100)
    old_outcome = models.CharField(max_length=15)
    new_text = models.CharField(max_length=100)
    new_outcome = models.CharField(max_length=15)

    def __str__(self) -> str:
        return f"change {self.pk}"
