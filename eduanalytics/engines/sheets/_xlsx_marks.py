"""What an xlsx sheet shows and calamine does not report.

It reads a failed formula as an empty cell, 85% as 0.85, and 0041 in the format 0000 as 41.
"""

import html
import re
from array import array
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any
from zipfile import ZipFile

from lxml import etree

from eduanalytics.engines.sheets._grid import Pool, column_number, too_spread

_CHUNK = 2**22
_OVERLAP = 2**14  # A formula has at most 8,192 characters.
_MOST_MARKS = 5_000_000
_MOST_CELLS = 30_000_000  # More cannot fit in the memory that calamine is given.
_CELL = rb'<c r="([A-Z]{1,3})(\d{1,7})"'
_FORMULA = rb"(?:<f[^<]*(?:</f>)?)?"
_ERROR = re.compile(_CELL + rb'[^<>]{0,99} t="e"[^<>]{0,99}>' + _FORMULA + rb"<v>([^<]{1,20})</v>")
_UNCALCULATED = re.compile(
    _CELL + rb'(?![^<>]* t="str")[^<>]*><f[^<>]*>([^<]*)(?:</f>)?(?:<v ?/>|<v></v>)?</c>'
)
_NUMBER = rb'(?: t="n")?>' + _FORMULA + rb"<v>(-?\d{1,20}(?:\.\d{1,20})?(?:[eE]-\d)?)</v>"
_HIDDEN_ROW = re.compile(rb'<row r="(\d{1,7})"[^<>]* hidden="[1t]')
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}


class Marks:
    """The cell at `rows[i]` and `columns[i]` shows the text numbered `codes[i]` in `texts`."""

    def __init__(self) -> None:
        self.rows, self.columns, self.codes = array("i"), array("i"), array("i")
        self.texts = Pool()
        self.hidden_rows: set[int] = set()

    def _add(self, letters: bytes, row: bytes, text: str) -> None:
        self.rows.append(int(row) - 1)
        self.columns.append(column_number(letters.decode()))
        self.codes.append(self.texts.number(text))

    def scan(self, xml: bytes, formats: Mapping[bytes, str]) -> None:
        for hint, pattern, prefix in ((b't="e"', _ERROR, ""), (b"<f", _UNCALCULATED, "=")):
            for letters, row, text in pattern.findall(xml) if hint in xml else ():
                self._add(letters, row, prefix + html.unescape(text[:40].decode(errors="ignore")))
        if formats:
            styled = _CELL + b' s="(' + b"|".join(formats) + b')"' + _NUMBER
            for letters, row, style, number in re.findall(styled, xml):
                if formats[style] == "%":
                    self._add(letters, row, f"{float(number) * 100:.13g}%")
                elif number.isdigit() and len(number) < len(formats[style]):
                    self._add(letters, row, number.decode().zfill(len(formats[style])))
        if b' hidden="' in xml:
            self.hidden_rows.update(int(row) - 1 for row in _HIDDEN_ROW.findall(xml))


def _find(archive: ZipFile, part: str, path: str) -> list[Any]:
    if part not in archive.namelist():
        return []
    parser = etree.XMLParser(resolve_entities=False, no_network=True, recover=True)
    root = etree.fromstring(archive.open(part).read(_CHUNK) or b"<empty/>", parser)
    return [] if root is None else list(root.iterfind(path))


def _sheet_names(archive: ZipFile) -> dict[str | None, str]:
    """Each sheet's name, by the name of its file."""
    files = {
        link.get("Id"): PurePosixPath(link.get("Target", "")).name
        for link in _find(archive, "xl/_rels/workbook.xml.rels", "{*}Relationship")
    }
    return {
        files.get(value): sheet.get("name", "")
        for sheet in _find(archive, "xl/workbook.xml", "{*}sheets/{*}sheet")
        for name, value in sheet.items()
        if name.endswith("}id")
    }


def _formats(archive: ZipFile) -> dict[bytes, str]:
    """By the number of each style that changes a number's meaning: "%", or a run of zeros."""
    codes = _BUILT_IN_FORMATS | {
        element.get("numFmtId"): element.get("formatCode", "")
        for element in _find(archive, "xl/styles.xml", "{*}numFmts/{*}numFmt")
    }
    styles = _find(archive, "xl/styles.xml", "{*}cellXfs/{*}xf")
    return {
        b"%d" % number: found[1] or found[2]
        for number, style in enumerate(styles)
        if (
            found := re.fullmatch(r"(0{4,20})|[#0.]+(%)(_.)?", codes.get(style.get("numFmtId"), ""))
        )
    }


def read_marks(archive: ZipFile) -> dict[str, Marks]:
    """Each sheet's marks. Reads every part to its end, which also checks its size and CRC."""
    sheets, formats = _sheet_names(archive), _formats(archive)
    found: dict[str, Marks] = {}
    marked = cells = 0
    for part in archive.infolist():
        name, marks, tail = sheets.get(PurePosixPath(part.filename).name), Marks(), b""
        with archive.open(part) as stream:
            while chunk := stream.read(_CHUNK):
                if name is not None:
                    marks.scan(tail + chunk, formats)
                    found[name], tail = marks, chunk[-_OVERLAP:]
                    cells += chunk.count(b"</c>")
                if marked + len(marks.codes) > _MOST_MARKS or cells > _MOST_CELLS:
                    raise too_spread()
        marked += len(marks.codes)
    return found
