"""xlsx and CSV output in which users' text stays text."""

import csv
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from io import BytesIO, StringIO
from itertools import chain, islice
from numbers import Real
from typing import Any

import xlsxwriter

_ROWS_PER_SHEET = 1_048_575  # Excel's limit, less the header
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


@dataclass(frozen=True)
class Sheet:
    """Numbers are written as numbers, None and NaN as blanks, and anything else as text."""

    name: str
    header: Sequence[object]
    rows: Iterable[Sequence[object]]


def _plain(value: object) -> Real | str:
    if isinstance(value, Real):
        return "" if math.isnan(value) else "∞" if math.isinf(value) else value
    return "" if value is None else str(value)


def _guarded(value: object) -> Real | str:
    plain = _plain(value)
    return f"'{plain}" if isinstance(plain, str) and _FORMULA.match(plain) else plain


def to_csv(sheet: Sheet) -> bytes:
    text = StringIO()
    csv.writer(text).writerows(map(_guarded, row) for row in chain([sheet.header], sheet.rows))
    return text.getvalue().encode("utf-8-sig")  # Excel needs the mark to read Chinese


def to_xlsx(*sheets: Sheet) -> bytes:
    """A table too long for one sheet continues on the next."""
    output = BytesIO()
    with xlsxwriter.Workbook(output, {"constant_memory": True}) as workbook:
        for sheet in sheets:
            rows = iter(sheet.rows)
            first = list(islice(rows, 100))
            while True:
                page = _add_page(workbook, sheet, first)
                for index, row in enumerate(islice(chain(first, rows), _ROWS_PER_SHEET), 1):
                    _write_row(page, index, row)
                if not (first := list(islice(rows, 100))):
                    break
    return output.getvalue()


def _add_page(workbook: Any, sheet: Sheet, sample: Sequence[Sequence[object]]) -> Any:
    name = re.sub(r"[\[\]:*?/\\'\x00-\x1f]", "_", str(sheet.name))[:26] or "_"
    taken = [page.name.lower() for page in workbook.worksheets()]
    page = workbook.add_worksheet(f"{name} {len(taken) + 1}" if name.lower() in taken else name)
    heading = workbook.add_format({"bold": True, "bg_color": "#E8EFF6", "bottom": 1})
    for column, title in enumerate(sheet.header):
        texts = [row[column] for row in sample if column < len(row)]
        widths = (len(text.encode()) for text in [str(title), *texts] if isinstance(text, str))
        page.set_column(column, column, min(max(8, *widths) + 2, 50))
        page.write_string(0, column, str(title), heading)
    page.freeze_panes(1, 0)
    return page


def _write_row(page: Any, index: int, row: Sequence[object]) -> None:
    for column, value in enumerate(map(_plain, row)):
        if not isinstance(value, str):
            page.write_number(index, column, float(value))
        elif value.startswith("<r>"):
            # XlsxWriter would take this for its own rich-text markup, and write it unescaped.
            page.write_rich_string(index, column, value[0], value[1], value[2:])
        elif value:
            page.write_string(index, column, value)
