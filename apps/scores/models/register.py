"""Who and what the attempts refer to. All but sections are institution-wide."""

from typing import ClassVar, Self

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from apps.accounts.models import Department, Role, User


class Student(models.Model):
    class Status(models.TextChoices):
        ENROLLED = "enrolled", _("Studying")
        SUSPENDED = "suspended", _("Suspended")
        LEFT = "left", _("Left")
        GRADUATED = "graduated", _("Graduated")

    number = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=150, blank=True)
    status = models.CharField(max_length=20, choices=Status, default=Status.ENROLLED)
    class_name = models.CharField(max_length=150, blank=True)
    major = models.CharField(max_length=150, blank=True)
    cohort = models.CharField(max_length=150, blank=True)

    def __str__(self) -> str:
        return f"student {self.pk}"  # a student number must not reach a log


class Course(models.Model):
    """Known by its code, else by its name. A merged course stays, as an alias of the other."""

    code = models.CharField(max_length=64, blank=True)
    name = models.CharField(max_length=255)
    credits = models.FloatField(null=True, blank=True)
    pass_fail = models.BooleanField(default=False)  # a setting, never inferred from results
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, related_name="aliases")

    class Meta:
        ordering = ["name", "code"]
        constraints = [
            models.UniqueConstraint(fields=["code"], condition=~Q(code=""), name="course_code"),
            models.UniqueConstraint(fields=["name"], condition=Q(code=""), name="course_name"),
        ]

    def __str__(self) -> str:
        return self.name


class Term(models.Model):
    name = models.CharField(max_length=150, unique=True)
    position = models.IntegerField()  # later terms have higher positions, all above 0

    class Meta:
        ordering = ["position", "name"]

    def __str__(self) -> str:
        return self.name


class SectionQuerySet(models.QuerySet["Section"]):
    def visible_to(self, user: User) -> Self:
        taught = user.sections.filter(department__in=user.departments_as(Role.TEACHER))
        return self.filter(Q(department__in=user.departments_as(Role.STAFF)) | Q(pk__in=taught))


class Section(models.Model):
    """A course, a term and a teaching class.

    It belongs to a department, so that assigning a teacher opens no other department's scores.
    Merging courses changes `course`; `listed_course` stays what the upload said.
    """

    department = models.ForeignKey(Department, models.PROTECT, related_name="+")
    course = models.ForeignKey(Course, models.PROTECT, related_name="sections")
    listed_course = models.ForeignKey(Course, models.PROTECT, related_name="+")
    term = models.ForeignKey(Term, models.PROTECT, null=True, related_name="sections")
    name = models.CharField(max_length=150, blank=True)
    suggested_teacher = models.CharField(max_length=150, blank=True)
    teachers = models.ManyToManyField(User, related_name="sections")

    objects: ClassVar = SectionQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["department", "listed_course", "term", "name"], name="section_once"
            ),
            models.UniqueConstraint(
                fields=["department", "listed_course", "name"],
                condition=Q(term=None),
                name="termless_section_once",
            ),
        ]

    def __str__(self) -> str:
        return " · ".join(str(part) for part in (self.course, self.term, self.name) if part)

    @property
    def teacher_usernames(self) -> list[str]:
        return sorted(teacher.username for teacher in self.teachers.all())
