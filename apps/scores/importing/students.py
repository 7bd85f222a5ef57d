"""The students of a file, beside what is on record about them."""

from collections.abc import Sequence

import pandas as pd

from apps.scores.importing.wording import finding
from apps.scores.models import Student
from eduanalytics.engines.sheets import Finding

_DETAILS = {
    "student_name": "name",
    "student_status": "status",
    "class_name": "class_name",
    "major": "major",
    "cohort": "cohort",
}
_FIELDS = list(_DETAILS.values())
_LONGEST_DETAIL = 150
_PER_QUERY = 10_000


def listed_students(attempts: pd.DataFrame) -> pd.DataFrame:
    """By student number, each detail as the latest term that states it has it, or else blank."""
    students = pd.DataFrame("", index=attempts["student"].cat.categories, columns=_FIELDS)
    for column, field in _DETAILS.items():
        stated = attempts.loc[attempts[column] != "", ["student", "term_order", column]]
        latest = stated.sort_values("term_order", kind="stable")
        latest = latest.drop_duplicates("student", keep="last")
        details = latest[column].astype(str).str[:_LONGEST_DETAIL]
        students.loc[latest["student"].astype(str), field] = details.to_numpy()
    return students


def on_record(numbers: Sequence[str]) -> pd.DataFrame:
    """The `id` and details of those who are stored, by student number."""
    columns = ["number", "id", *_FIELDS]
    rows = [
        row
        for start in range(0, len(numbers), _PER_QUERY)
        for row in Student.objects.filter(
            number__in=list(numbers[start : start + _PER_QUERY])
        ).values_list(*columns)
    ]
    return pd.DataFrame(rows, columns=columns).set_index("number")


def check_names(students: pd.DataFrame, stored: pd.DataFrame) -> list[Finding]:
    """Numbers that meet other names are the sign of a column that was sorted alone."""
    new, old = (
        names.astype(str).str.replace(r"\s", "", regex=True).str.casefold()
        for names in (students.loc[stored.index, "name"], stored["name"])
    )
    renamed = stored.index[(new != old) & (new != "") & (old != "")]
    if renamed.empty:
        return []
    return [finding("renamed_students", count=len(renamed), student=renamed[0])]


def store_students(students: pd.DataFrame) -> list[int]:
    """Store those who are new, and return their ids."""
    new = students.drop(on_record(students.index).index)
    new = new.assign(status=new["status"].replace("", Student.Status.ENROLLED.value))
    rows = (Student(number=number, **details) for number, details in new.to_dict("index").items())
    Student.objects.bulk_create(rows, batch_size=2000, ignore_conflicts=True)
    return list(on_record(new.index)["id"].tolist())


def update_details(students: pd.DataFrame) -> None:
    """What the file states replaces what is on record; a blank changes nothing."""
    stored = on_record(students.index)
    stated = students.loc[stored.index]
    for field in _FIELDS:
        differs = (stated[field] != "") & (stated[field] != stored[field])
        for value, ids in stored.loc[differs, "id"].groupby(stated.loc[differs, field]):
            for start in range(0, len(ids), _PER_QUERY):
                some = ids.iloc[start : start + _PER_QUERY].tolist()
                Student.objects.filter(pk__in=some).update(**{field: value})
