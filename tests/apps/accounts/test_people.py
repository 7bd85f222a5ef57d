from apps.accounts.models import Role, User
from apps.audit.models import Entry
from tests.support.factories import STUDENT_NUMBER, signed_in


def test_a_new_person_gets_a_role_and_a_code_and_both_are_audited(people):
    fields = {"username": "clerk", "role": "staff", "department": people.department.pk}
    page = signed_in(people.admin).post("/people/add/", fields)
    clerk = User.objects.get(username="clerk")
    assert list(clerk.departments_as(Role.STAFF)) == [people.department]
    assert (clerk.is_active, clerk.has_usable_password()) == (True, False)
    assert page.context["code"] in page.text
    assert str(Entry.objects.get()) == "Gave clerk the role Academic affairs staff (Management)"


def test_a_student_needs_a_number_of_their_own(people):
    admin, fields = signed_in(people.admin), {"username": "new", "role": "student"}
    assert "needs a student number" in admin.post("/people/add/", fields).text
    taken = admin.post("/people/add/", fields | {"student_number": STUDENT_NUMBER})
    assert "Another account has this student number." in taken.text
    assert not User.objects.filter(username="new").exists()


def test_an_administrator_cannot_shut_themselves_out(people):
    admin = signed_in(people.admin)
    admin.post(f"/roles/{people.admin.memberships.get().pk}/revoke/")
    admin.post(f"/people/{people.admin.pk}/", {"username": "admin"})
    admin.post(f"/people/{people.admin.pk}/reset/")
    assert admin.get("/people/").status_code == 200


def test_blocking_a_person_ends_their_session(people):
    session = signed_in(people.teacher)
    signed_in(people.admin).post(f"/people/{people.teacher.pk}/", {"username": "teacher"})
    assert session.get("/account/").status_code == 302


def test_a_role_with_no_department_covers_them_all(people):
    signed_in(people.admin).post(f"/people/{people.teacher.pk}/roles/", {"role": "supervisor"})
    teacher = User.objects.get(username="teacher")
    assert set(teacher.departments_as(Role.SUPERVISOR)) == {people.department, people.elsewhere}
    assert list(teacher.departments_as(Role.TEACHER)) == [people.department]
    assert list(teacher.departments_as(Role.STAFF)) == []
