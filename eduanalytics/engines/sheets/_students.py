"""Which rows of a table are about a student, and who that student is."""

import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from eduanalytics.engines.sheets import _vocabulary as words
from eduanalytics.engines.sheets._findings import Report
from eduanalytics.engines.sheets._grid import Grid, Ints, Mask, Pool
from eduanalytics.engines.sheets._layout import Plan
from eduanalytics.engines.sheets._values import SCIENTIFIC, plain_number, student_number, unwrap
from eduanalytics.engines.sheets._vocabulary import fold

DETAILS = ("student_name", "student_status", "class_name", "major", "cohort")
_BLANK, _NUMBER, _SCIENTIFIC, _SUMMARY, _WORD, _OTHER = range(6)
_IDENTIFIER = re.compile(r"(?=.*\d)[A-Za-z0-9][A-Za-z0-9_.@/*-]{0,63}|[一-鿿]{1,3}\d{1,20}")
_NO_IDENTIFIER = re.compile(r"\d+\.\d+|\d{4}[-/]\d\d?[-/]\d\d?")


def _is_summary(text: str) -> bool:
    return bool(words.SUMMARY_ROW.fullmatch(fold(text)))


def _classify(text: str) -> int:
    number = student_number(text)
    if not number:
        return _BLANK
    if number.isdigit() and len(number) <= 64:
        return _NUMBER
    if SCIENTIFIC.fullmatch(number):
        return _SCIENTIFIC
    if _is_summary(number):
        return _SUMMARY
    if _IDENTIFIER.fullmatch(number) and not _NO_IDENTIFIER.fullmatch(number):
        return _NUMBER
    return _WORD if re.fullmatch(r"[^\W\d][\w.@·,'-]{0,63}", number) else _OTHER


def _any_cell(grid: Grid, rows: Ints, columns: Sequence[int], test: Callable[[str], bool]) -> Mask:
    found = np.zeros(len(rows), bool)
    for column in columns:
        found |= grid.convert(rows, column, test, bool)
    return found


def join_columns(
    grid: Grid, rows: Ints, columns: Sequence[int], number: Callable[..., int]
) -> Ints:
    """`number(*texts)` for each row, called once for each distinct combination of texts."""
    if len(columns) == 1:
        return grid.convert(rows, columns[0], number)
    places = np.zeros(len(rows), np.int64)
    for column in columns:
        places = pd.factorize(places * len(grid.texts) + grid.codes[rows, column])[0]
    samples = np.zeros(places.max(initial=-1) + 1, np.int64)
    samples[places] = rows
    numbers = [number(*(grid.text(row, column) for column in columns)) for row in samples.tolist()]
    return np.array(numbers, np.int32)[places]


def _carry_down(plan: Plan, rows: Ints, kinds: Ints) -> Ints:
    """For each row, the place of the row that names its student."""
    grid, places = plan.table.grid, np.arange(len(rows))
    above = np.maximum.accumulate(np.where(kinds != _BLANK, places, 0))
    follows = grid.codes[np.ix_(rows, plan.shared("course", "course_code"))].any(axis=1)
    for column in plan.shared("student_name"):
        names = grid.codes[rows, column]
        follows &= (names == 0) | (names == names[above])
    return np.where(follows, above, places)


def student_rows(
    plan: Plan, report: Report, evidence: Sequence[int], is_record: Callable[[str], bool]
) -> tuple[Ints, Ints]:
    """The rows of students, and for each the row that holds the student's number.

    A row without a number is an error if `is_record` holds for a cell in the `evidence` columns;
    otherwise it is a note or a footer.
    """
    table, grid = plan.table, plan.table.grid
    student = plan.shared("student")[0]
    span = slice(table.headings[0].column, table.headings[-1].column + 1)
    rows = table.rows[grid.codes[:, span].any(axis=1)[table.rows]]
    kinds = grid.convert(rows, student, _classify)
    if np.count_nonzero(kinds == _WORD) > np.count_nonzero(kinds == _NUMBER):
        kinds[kinds == _WORD] = _NUMBER  # The school's identifiers have no digits.

    names = plan.shared("student_name")
    test = _any_cell(grid, rows, names, lambda text: fold(text) in words.TEST_STUDENT)
    report.skip("test_students", grid, rows[test], student)
    lead = [span.start] if span.start not in names else []
    summary = _any_cell(grid, rows, [*lead, *plan.shared("course")], _is_summary)
    # Max and Min are also people, so a name marks a summary only in Chinese or with no number.
    summary |= _any_cell(grid, rows, names, lambda text: not text.isascii() and _is_summary(text))
    unnumbered = kinds != _NUMBER
    labels = [h.column for h in table.headings if h.column < min(evidence, default=0)]
    summary[unnumbered] |= _any_cell(grid, rows[unnumbered], labels, _is_summary)
    summary |= kinds == _SUMMARY
    skipped = rows[summary & ~test]
    rows, kinds = rows[~(summary | test)], kinds[~(summary | test)]

    origin = _carry_down(plan, rows, kinds) if plan.layout == "long" else np.arange(len(rows))
    kinds = kinds[origin]
    ruined = rows[kinds == _SCIENTIFIC]
    if len(ruined):
        text = grid.text(ruined[0], student)
        report.add_rows("scientific_student", grid, ruined, student, text=text)
    good = kinds == _NUMBER
    stray = ~good & (kinds != _SCIENTIFIC)
    record = np.zeros(len(rows), bool)
    record[stray] = _any_cell(grid, rows[stray], evidence, is_record)
    if len(rows) and record[0] and _holds_credits(plan, int(rows[0]), evidence):
        record[0] = False
    nameless = ~grid.codes[np.ix_(rows, names)].any(axis=1)
    below = record & (rows > rows[good].max(initial=0)) & good.any()
    below &= (kinds == _OTHER) | ((kinds == _WORD) & nameless & bool(names))
    report.add_rows("numbers_below", grid, rows[below], student)
    report.add_rows("missing_student", grid, rows[record & (kinds == _BLANK)], student)
    report.add_cells(
        "bad_student", grid, rows[origin][record & ~below & (kinds != _BLANK)], student
    )
    report.skip("other_rows", grid, np.union1d(skipped, rows[stray & ~record]), span.start)
    if grid.cut_short and len(rows) and good[-1] and rows[-1] == grid.height - 1:
        report.add("cut_short", grid, grid.height - 1)
        good[-1] = False
    return rows[good], rows[origin][good]


def _holds_credits(plan: Plan, row: int, columns: Sequence[int]) -> bool:
    """Whether a wide table's first row lists its courses' credits."""
    grid = plan.table.grid
    if plan.layout != "wide" or grid.codes[row, plan.shared("student", "student_name")].any():
        return False
    return not any(plain_number(grid.text(row, column)) > 20 for column in columns)


def _status(text: str) -> str:
    return words.STUDENT_STATUS_WORDS.get(fold(text), "")


def read_text(plan: Plan, rows: Ints, role: str, pool: Pool) -> Ints:
    """The pooled text of a role's columns, or what the caption says where they are blank."""

    def number(*texts: str) -> int:
        text = " ".join(unwrap(text) for text in texts if fold(text) not in words.BLANKS)
        text = text or plan.table.caption.get(role, "")
        return pool.number(_status(text) if role == "student_status" else text)

    return join_columns(plan.table.grid, rows, plan.shared(role), number)


def read_students(
    plan: Plan, rows: Ints, origins: Ints, pools: dict[str, Pool], report: Report
) -> dict[str, Ints]:
    grid, number = plan.table.grid, pools["student"].number
    column = plan.shared("student")[0]
    fields = {"student": grid.convert(origins, column, lambda text: number(student_number(text)))}
    carried = np.flatnonzero(rows != origins)
    for role in DETAILS:
        fields[role] = read_text(plan, rows, role, pools[role])
        blank = carried[fields[role][carried] == 0]
        fields[role][blank] = read_text(plan, origins[blank], role, pools[role])
    for column in plan.shared("student_status"):
        unknown = (fields["student_status"] == 0) & (grid.codes[rows, column] > 0)
        report.add_cells("unknown_status", grid, rows[unknown], column)
    return fields
