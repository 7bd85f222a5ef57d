from apps.jobs.models import StoredFile
from apps.scores.models import Attempt, Change, Student, Upload
from apps.scores.services import forget_student, start_upload
from apps.ui.spreadsheets import Sheet, to_xlsx
from eduanalytics.engines.sheets import SheetMapping

NUMBER, NAME = "0773311", "欧阳测"
LENIENT = SheetMapping(leave_out_bad_rows=True)


def test_nothing_that_uploads_stored_names_a_forgotten_student(people, send, held):
    header, other = "学号,姓名,课程名称,成绩\n", "0550001,乙,数学,70\n"
    theirs = send(f"{header}{NUMBER},{NAME},数学,80\n{other}", file_name=f"{NAME}.csv")
    corrected = send(f"{header}{NUMBER},,数学,81\n", dataset=theirs.dataset, mode="correct")
    conflict = f"{header}{NUMBER},,英语,60\n{NUMBER},,英语,61\n{other}"
    left_out = send(conflict.encode("utf-16"), mapping=LENIENT)
    blank_row = send(to_xlsx(Sheet("a", ["学号", "体育"], [[773311, None], [550001, 88]])))
    waiting = send(f"{header}{NUMBER},,数学,82\n", dataset=theirs.dataset)
    unrelated = send(header + other), send(to_xlsx(Sheet("a", ["学号", "体育"], [[550001, 88]])))
    unread = start_upload(people.staff, "new.csv", b"anything")
    assert NUMBER in str(left_out.findings)

    forget_student(Student.objects.get(number=NUMBER))

    stored = str(list(Upload.objects.values("file_name", "findings", "previews", "summary")))
    assert "773311" not in stored
    assert NAME not in stored
    assert {file.pk for file in StoredFile.objects.all()} == {each.file_id for each in unrelated}
    assert set(Upload.objects.filter(altered=True)) == {theirs, corrected}
    assert set(Upload.objects.filter(job__status="cancelled")) == {waiting, unread}
    assert not Attempt.objects.filter(student__number=NUMBER).exists()
    assert not Change.objects.exists()
    assert held(theirs.dataset.upload_ids()) == [("0550001", "数学", "70")]
    assert blank_row.dataset.upload_ids() == [blank_row.pk]


def test_a_second_erasure_finds_the_findings_that_the_first_left(send):
    header = "学号,课程名称,成绩\n"
    send(f"{header}{NUMBER},数学,80\n")
    upload = send(f"{header}{NUMBER},英语,60\n{NUMBER},英语,61\n0550001,英语,70\n", mapping=LENIENT)
    for number in ("0550001", NUMBER):
        forget_student(Student.objects.get(number=number))
    upload.refresh_from_db()
    assert NUMBER not in str(upload.findings)
