"""People and committed datasets, written straight to the database."""

from dataclasses import dataclass

from django.test import Client

from apps.accounts.models import Department, Membership, Role, User
from apps.jobs.models import Job, Queue, Status
from apps.scores.models import Attempt, Course, Dataset, Section, Student, Term, Upload

PASSWORD = "a test passphrase"
STUDENT_NUMBER = "S2017001"


def make_user(username, role=None, department=None, **fields):
    user = User(username=username, **fields)
    user.set_password(PASSWORD)
    user.save()
    if role:
        Membership.objects.create(user=user, role=role, department=department)
    return user


@dataclass
class People:
    """Someone in each role of `department`, and `outsider`, who has every role elsewhere."""

    department: Department
    elsewhere: Department
    admin: User
    staff: User
    teacher: User
    supervisor: User
    student: User
    outsider: User


def make_people():
    department = Department.objects.create(name="Management")
    elsewhere = Department.objects.create(name="Physics")
    outsider = make_user("outsider", student_number="X0000001")
    for role in set(Role) - {Role.ADMIN}:
        Membership.objects.create(user=outsider, role=role, department=elsewhere)
    return People(
        department,
        elsewhere,
        admin=make_user("admin", Role.ADMIN),
        staff=make_user("staff", Role.STAFF, department),
        teacher=make_user("teacher", Role.TEACHER, department),
        supervisor=make_user("supervisor", Role.SUPERVISOR, department),
        student=make_user("student", Role.STUDENT, department, student_number=STUDENT_NUMBER),
        outsider=outsider,
    )


def signed_in(user):
    """A test client for pages and for the API."""
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def make_dataset(department, rows, *, name="Grades", dataset=None, **dataset_fields):
    """Add one committed upload, to a new dataset unless one is given.

    A row is (student number, course, score or None), then optionally a dict of `term` (terms are
    ordered as they first appear), `section` and fields of Attempt.
    """
    dataset = dataset or Dataset.objects.create(department=department, name=name, **dataset_fields)
    job = Job.objects.create(
        kind="scores.upload", queue=Queue.SHORT, department=department, status=Status.READY
    )
    upload = Upload.objects.create(
        department=department, dataset=dataset, job=job, file_name="grades.csv"
    )
    rows = list(rows)
    numbers = list(dict.fromkeys(row[0] for row in rows))
    Student.objects.bulk_create((Student(number=each) for each in numbers), ignore_conflicts=True)
    students, sections, attempts = Student.objects.in_bulk(numbers, field_name="number"), {}, []
    for number, course, score, *extra in rows:
        fields = dict(*extra)
        key = (course, fields.pop("term", None), fields.pop("section", ""))
        if key not in sections:
            sections[key] = _section(department, *key)
        typed = {"text": "缺考", "status": "absent"} if score is None else {"text": f"{score:g}"}
        links = {"upload": upload, "student": students[number], "section": sections[key]}
        attempts.append(Attempt(score=score, **links, **typed | fields))
    Attempt.objects.bulk_create(attempts)
    return dataset


def _section(department, course_name, term_name, name):
    course = Course.objects.get_or_create(name=course_name, code="")[0]
    last = {"position": Term.objects.count() + 1}
    term = term_name and Term.objects.get_or_create(name=term_name, defaults=last)[0]
    return Section.objects.get_or_create(
        department=department, course=course, listed_course=course, term=term, name=name
    )[0]
