import pytest

from eduanalytics.engines.sheets import read_roster
from tests.engines.sheets.files import as_xlsx, remarks, rows_of


def read(text):
    return read_roster(as_xlsx(rows_of(text)))


def test_a_roster_with_a_title_a_duplicate_and_a_footer():
    roster = read("""
        班级：统计2301
        序号|学号|姓名|专业|状态
        1|0041|岑予安|统计学|在读
        2|0042|邵听澜|统计学|退学
        2|0042|邵听澜|统计学|退学
        制表人：石青
    """)
    assert remarks(roster) == []
    assert roster.students.to_numpy().tolist() == [
        ["0041", "岑予安", "enrolled", "统计2301", "统计学", ""],
        ["0042", "邵听澜", "left", "统计2301", "统计学", ""],
    ]


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        ("学号|姓名\n0041|岑予安\n0041|邵听澜", "roster_conflict@A3"),
        ("学号|姓名\n0041|岑予安\n|邵听澜", "missing_student@A3"),
        ("学号|班级\n0041|机电", "no_name_column@A1"),
        ("姓名|班级\n岑予安|机电", "no_student_column"),
        ("学号|姓名", "no_students"),
    ],
)
def test_a_faulty_roster_stops(text, remark):
    roster = read(text)
    assert (roster.ok, remarks(roster)) == (False, [remark])
