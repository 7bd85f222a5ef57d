"""What calamine reads as empty or leaves out in xlsx: failed formulas and hidden rows."""

import html
import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from zipfile import ZipFile

from lxml import etree

from eduanalytics.engines.sheets._grid import column_number, too_spread

_CHUNK = 2**22
_OVERLAP = 2**14  # A formula has at most 8,192 characters.
_MOST_MARKS = 2_000_000
_CELL = rb'<c r="([A-Z]{1,3})(\d{1,7})"'
_ERROR = re.compile(_CELL + rb'[^<>]* t="e"[^<>]*>(?:<f[^<]*(?:</f>)?)?<v>([^<]{1,20})</v>')
_UNCALCULATED = re.compile(
    _CELL + rb'(?![^<>]* t="str")[^<>]*><f[^<>]*>([^<]*)(?:</f>)?(?:<v ?/>|<v></v>)?</c>'
)
_HIDDEN_ROW = re.compile(rb'<row r="(\d{1,7})"[^<>]* hidden="[1t]')


@dataclass
class Marks:
    """`cells` gives a row and a column the error shown there, or a formula that has no result."""

    cells: dict[tuple[int, int], str] = field(default_factory=dict)
    hidden_rows: set[int] = field(default_factory=set)

    def scan(self, xml: bytes) -> None:
        for hint, pattern, prefix in ((b't="e"', _ERROR, ""), (b"<f", _UNCALCULATED, "=")):
            for letters, row, text in pattern.findall(xml) if hint in xml else ():
                shown = prefix + html.unescape(text[:40].decode(errors="ignore"))
                self.cells[int(row) - 1, column_number(letters.decode())] = shown
        if b' hidden="' in xml:
            self.hidden_rows.update(int(row) - 1 for row in _HIDDEN_ROW.findall(xml))


def _attributes(archive: ZipFile, part: str, tag: str) -> list[dict[str, str]]:
    if part not in archive.namelist():
        return []
    parser = etree.XMLParser(resolve_entities=False, no_network=True, recover=True)
    root = etree.fromstring(archive.open(part).read(_CHUNK) or b"<empty/>", parser)
    return [
        {name.rpartition("}")[2]: value for name, value in element.items()}
        for element in (() if root is None else root.iter(f"{{*}}{tag}"))
    ]


def read_marks(archive: ZipFile) -> dict[str, Marks]:
    """Each sheet's marks. Reads every part to its end, which also checks its size and CRC."""
    files = {
        link.get("Id"): PurePosixPath(link.get("Target", "")).name
        for link in _attributes(archive, "xl/_rels/workbook.xml.rels", "Relationship")
    }
    sheets = {
        files.get(sheet.get("id")): sheet.get("name", "")
        for sheet in _attributes(archive, "xl/workbook.xml", "sheet")
    }
    found: dict[str, Marks] = {}
    marked = 0
    for part in archive.infolist():
        name, marks, tail = sheets.get(PurePosixPath(part.filename).name), Marks(), b""
        with archive.open(part) as stream:
            while chunk := stream.read(_CHUNK):
                if name is not None:
                    marks.scan(tail + chunk)
                    found[name], tail = marks, chunk[-_OVERLAP:]
                if marked + len(marks.cells) > _MOST_MARKS:
                    raise too_spread()
        marked += len(marks.cells)
    return found
