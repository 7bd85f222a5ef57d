import pytest
from django.apps import apps

from apps.accounts.models import Role, User
from apps.audit.models import Entry
from apps.jobs.models import StoredFile
from apps.jobs.running import run_queued
from apps.mining.models import Run
from apps.mining.services import start_run
from apps.office.backups.tables import table_lines, tables_of
from apps.office.merging import merge_courses
from apps.publishing.models import Account, Charge, Publication
from apps.publishing.selectors import statement
from apps.publishing.services import start_release
from apps.reports.models import PolicyWarning, WarningList
from apps.reports.warning.services import start_policy_list
from apps.scores.importing import register
from apps.scores.models import Attempt, Course, Dataset, Student
from apps.scores.services import start_upload
from tests.support.factories import STUDENT_NUMBER, signed_in

NAME, SURE = "闻知夏", {"understood": "on"}


def upload(people, rows, header="学号,姓名,高等数学,大学英语", **options):
    made = start_upload(people.staff, "成绩.csv", "\n".join([header, *rows]).encode(), **options)
    run_queued()
    made.refresh_from_db()
    assert made.job.is_ready
    return made.dataset


@pytest.fixture
def dataset(people):
    """Sixty students and the failing one, with a run, a release and a warning list."""
    others = [f"S20171{n:02},同学{chr(0x4E00 + n)},{60 + n % 40},{99 - n % 35}" for n in range(60)]
    made = upload(people, [f"{STUDENT_NUMBER},{NAME},31,42", *others])
    start_run(people.staff, made, {"evidence": False})
    start_release(people.staff, made)
    start_policy_list(people.staff, made)
    run_queued()
    assert statement(STUDENT_NUMBER).lifetime > 0
    return made


def stored_text():
    lines = (line for table in tables_of(apps) for line in table_lines(table))
    return b"".join([*lines, *(file.read() for file in StoredFile.objects.all())]).decode()


def ledger():
    return list(Account.objects.values()), list(Charge.objects.values())


def erase(people):
    admin = signed_in(people.admin)
    found = admin.post("/erasure/", {"number": STUDENT_NUMBER})
    return admin.post(found["Location"], SURE, follow=True)


def test_erasure_leaves_no_trace_of_the_student_and_keeps_everyone_elses(people, dataset):
    upload(people, [f"{STUDENT_NUMBER},{NAME},33,42"], dataset=dataset, mode="correct")
    upload(people, ["T0000001,别班同学,70,71"], name="Another class")
    before = ledger()
    assert PolicyWarning.objects.filter(student__number=STUDENT_NUMBER).exists()
    assert STUDENT_NUMBER in stored_text()

    erase(people)

    assert STUDENT_NUMBER not in stored_text()
    assert NAME not in stored_text()
    assert Attempt.objects.count() == 122
    assert [b"T0000001" in file.read() for file in StoredFile.objects.all()] == [True]
    assert ledger() == before
    assert (Run.objects.count(), Publication.objects.count()) == (1, 1)
    assert str(Entry.objects.first()).startswith("Erased student #")


def test_after_an_erasure_a_release_and_its_record_are_marked(people, dataset):
    staff, page = signed_in(people.staff), Publication.objects.get().release.get_absolute_url()

    def marked():
        return ["no longer be reproduced" in staff.get(at).text for at in (page, f"{page}record/")]

    assert marked() == [False, False]
    erase(people)
    assert marked() == [True, True]


def test_a_student_who_also_teaches_keeps_that_role(people):
    people.student.memberships.create(role=Role.TEACHER)
    erase(people)
    kept = User.objects.get(pk=people.student.pk)
    assert (kept.student_number, kept.roles) == ("", {"teacher"})


def test_erasure_waits_for_an_import_instead_of_cancelling_it(people):
    start_upload(people.staff, "成绩.csv", "学号,高等数学\nT0000001,70".encode())
    assert "Try again when it has finished" in erase(people).text
    run_queued()
    assert Attempt.objects.count() == 1


def test_deleting_a_dataset_keeps_its_releases_and_what_they_spent(people, dataset):
    upload(people, [f"{STUDENT_NUMBER},{NAME},33,42"], dataset=dataset, mode="correct")
    other = upload(people, ["S2017100,同学一,70"], "学号,姓名,线性代数", name="Next term")
    before, staff = ledger(), signed_in(people.staff)
    staff.post(f"/datasets/{dataset.pk}/delete/")
    assert Dataset.objects.count() == 2

    staff.post(f"/datasets/{dataset.pk}/delete/", SURE)

    assert list(Dataset.objects.all()) == [other]
    assert [m.objects.count() for m in (Attempt, StoredFile, Run, WarningList)] == [1, 1, 0, 0]
    assert set(Student.objects.values_list("number", flat=True)) == {STUDENT_NUMBER, "S2017100"}
    assert ledger() == before
    release = Publication.objects.get()
    assert signed_in(people.student).get(release.get_absolute_url()).status_code == 200
    assert staff.get(release.release.get_absolute_url()).status_code == 200


def test_merging_courses_joins_their_results_and_their_accounts(people, dataset):
    old, new = (Course.objects.get(name=name) for name in ("大学英语", "高等数学"))
    spent = sum(grade.epsilon for grade in statement(STUDENT_NUMBER).grades)
    admin, address = signed_in(people.admin), f"/courses/{old.pk}/merge/"
    assert "Students with results in both: 61." in admin.post(address, {"target": new.pk}).text
    assert not new.aliases.exists()

    admin.post(address, {"target": new.pk, "confirmed": ""})

    (grade,) = statement(STUDENT_NUMBER).grades
    assert (grade.course, grade.epsilon) == ("高等数学", pytest.approx(spent))
    upload(people, ["T0000001,别班同学,70"], "学号,姓名,大学英语", name="Under the old name")
    assert set(Attempt.objects.values_list("section__course", flat=True)) == {new.pk}
    assert admin.post(f"/courses/{new.pk}/merge/", {"target": old.pk}).context["form"].errors


@pytest.mark.parametrize(("own", "expected"), [("", 4), ("[5.0]", 5)])
@pytest.mark.parametrize("stated_first", [True, False])
def test_a_merged_course_without_credits_takes_those_of_its_alias(
    people, own, expected, stated_first
):
    upload(people, ["T0000001,70,71"], f"学号,旧课{'[4.0]' * stated_first},新课{own}")
    merge_courses(people.admin, Course.objects.get(name="旧课"), Course.objects.get(name="新课"))
    if not stated_first:
        upload(people, ["T0000002,70"], "学号,旧课[4.0]")
    assert Course.objects.get(name="新课").credits == expected


def test_an_import_follows_a_merge_made_while_it_runs(people, monkeypatch):
    upload(people, ["T0000001,70,71"], "学号,旧课,新课")
    old, new = (Course.objects.get(name=name) for name in ("旧课", "新课"))

    def merge_first(*arguments, enter=register.enter_terms):
        merge_courses(people.admin, old, new)
        enter(*arguments)

    monkeypatch.setattr(register, "enter_terms", merge_first)
    upload(people, ["T0000002,70"], "学号,旧课", term="2024-2025-1")
    assert set(Attempt.objects.values_list("section__course", flat=True)) == {new.pk}
