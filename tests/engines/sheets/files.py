"""Writes tables in each format that the reader accepts, and reads them back."""

import csv
import io
import math
import zipfile
from html import escape
from pathlib import Path
from textwrap import dedent

import xlsxwriter
import xlwt

from eduanalytics.engines.sheets import SheetMapping, choose_attempts, read_grades

DATA = Path(__file__).parents[2] / "data"


def rows_of(text):
    """The rows of a table that is drawn with a | between its cells."""
    lines = dedent(text).strip("\n").splitlines()
    return [[cell.strip() for cell in line.split("|")] for line in lines]


def _typed(cell):
    """What a spreadsheet makes of typed text."""
    if isinstance(cell, str) and cell.isascii() and cell.replace(".", "", 1).isdigit():
        return cell if cell[0] == "0" and cell[1:2].isdigit() else float(cell)
    return cell


def as_csv(rows, *, encoding="utf-8", delimiter=","):
    width, text = max(map(len, rows)), io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(
        [*row, *[""] * (width - len(row))] for row in rows
    )
    return text.getvalue().encode(encoding)


def workbook(sheets, edit=lambda book: None):
    """An xlsx file of named sheets, which `edit` may change before it is saved."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "strings_to_urls": False}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, map(_typed, row))
        edit(book)
    return file.getvalue()


def as_xlsx(rows, edit=lambda sheet: None):
    return workbook({"Sheet1": rows}, lambda book: edit(book.worksheets()[0]))


def as_xls(rows, edit=lambda sheet: None):
    file, book = io.BytesIO(), xlwt.Workbook()
    sheet = book.add_sheet("Sheet1")
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(number, column, _typed(cell))
    edit(sheet)
    book.save(file)
    return file.getvalue()


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def rewritten(data, part, change):
    """An archive with `change` applied to the text of one part."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    return zipped(parts | {part: change(parts[part].decode())})


def _markup(rows, row_tag, write):
    return "".join(f"<{row_tag}>{''.join(map(write, row))}</{row_tag}>" for row in rows)


def as_ods(rows, more=""):
    def write(cell):
        if cell == "":
            return "<table:table-cell/>"
        if isinstance(value := _typed(cell), str):
            text = f"<text:p>{escape(value)}</text:p>"
            return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Sheet1">{_markup(rows, "table:table-row", write)}{more}'
        "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": content,
        }
    )


def as_html(rows, more=""):
    cells = _markup(rows, "tr", lambda cell: f"<td>{escape(str(cell))}</td>")
    return f"<html><body><table>{cells}{more}</table></body></html>".encode()


def as_xml(rows, more=""):
    cells = _markup(rows, "Row", lambda cell: f"<Cell><Data>{escape(str(cell))}</Data></Cell>")
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    return (
        f'<?xml version="1.0"?><Workbook xmlns="{space}" xmlns:ss="{space}">'
        f'<Worksheet ss:Name="Sheet1"><Table>{cells}{more}</Table></Worksheet></Workbook>'
    ).encode()


FORMATS = {
    "csv": as_csv,
    "gb18030": lambda rows: as_csv(rows, encoding="gb18030", delimiter=";"),
    "utf16": lambda rows: as_csv(rows, encoding="utf-16", delimiter="\t"),
    "xlsx": as_xlsx,
    "xls": as_xls,
    "ods": as_ods,
    "html": as_html,
    "xml": as_xml,
}


def read(table, *, course=None, **mapping):
    """Read bytes, or a drawn table as CSV."""
    data = as_csv(rows_of(table)) if isinstance(table, str) else table
    return read_grades(data, course=course, mapping=SheetMapping(**mapping))


def scores(reading, policy="first"):
    """Each course's score by student."""
    found = {}
    chosen = choose_attempts(reading.attempts, policy=policy)
    for student, course, score in chosen[["student", "course", "score"]].to_numpy():
        found.setdefault(course, {})[student] = None if math.isnan(score) else score
    return found


def remarks(reading):
    """The errors and warnings, as `code` or `code@cell`."""
    return [
        f"{finding.code}@{finding.cell}" if finding.cell else finding.code
        for finding in reading.findings
        if finding.level != "info"
    ]
