"""Invented long grade sheets of any size, as CSV or xlsx, for the import benchmarks."""

import csv
import io
import zipfile
from pathlib import Path

import xlsxwriter

from benchmarks.synthetic_grades import campus

HEADER = ["学号", "姓名", "班级", "学年学期", "课程代码", "课程名称", "学分", "成绩"]
COURSES_EACH = 45
_XMLNS = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'


def rows(attempts):
    """A row for each attempt, student by student, over eight terms."""
    courses, scores = campus(students=-(-attempts // COURSES_EACH))
    pairs = zip(courses.ravel()[:attempts].tolist(), scores.ravel().tolist(), strict=False)
    yield HEADER
    for index, (course, score) in enumerate(pairs):
        student, year = index // COURSES_EACH, 2020 + course % 8 // 2
        person = [f"0{20200000 + 3 * student}", f"学生{student}", f"班级{student // 35}"]
        term = f"{year}-{year + 1}-{course % 2 + 1}"
        yield [*person, term, f"C{course:04}", f"课程{course}", course % 4 + 1, score]


def _write_xlsx(path, attempts):
    """With shared strings, as Excel writes it. XlsxWriter would take minutes and gigabytes."""
    shell, strings = io.BytesIO(), {}
    with xlsxwriter.Workbook(shell) as workbook:
        workbook.add_worksheet().write(0, 0, "text")

    def cell(place, value):
        if isinstance(value, str):
            return f'<c r="{place}" t="s"><v>{strings.setdefault(value, len(strings))}</v></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    sheet, shared = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target:
        with zipfile.ZipFile(shell) as source:
            for name in set(source.namelist()) - {sheet, shared}:
                target.writestr(name, source.read(name))
        with io.TextIOWrapper(target.open(sheet, "w"), "utf-8") as out:
            out.write(f'<worksheet {_XMLNS}><dimension ref="A1:H{attempts + 1}"/><sheetData>')
            for number, row in enumerate(rows(attempts), 1):
                cells = (cell(f"{at}{number}", v) for at, v in zip("ABCDEFGH", row, strict=True))
                out.write(f'<row r="{number}">{"".join(cells)}</row>')
            out.write("</sheetData></worksheet>")
        items = "".join(f"<si><t>{text}</t></si>" for text in strings)
        target.writestr(shared, f"<sst {_XMLNS}>{items}</sst>")


def sheet(folder, attempts, suffix):
    """The path of such a file in `folder`, written if it is not there yet."""
    path = Path(folder, f"grades-{attempts}.{suffix}").resolve()
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".part")
        if suffix == "xlsx":
            _write_xlsx(draft, attempts)
        else:
            with draft.open("w", encoding="utf-8", newline="") as out:
                csv.writer(out).writerows(rows(attempts))
        draft.rename(path)
    return path
