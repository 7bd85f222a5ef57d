"""From a file's bytes to grids. The content decides the format, never the file's name."""

import csv
import re
from collections import Counter
from dataclasses import replace
from io import StringIO
from itertools import islice

import chardet

from eduanalytics.engines import InputError, Progress, gettext_noop
from eduanalytics.engines.sheets._grid import (
    MAX_FILE_BYTES,
    Grid,
    GridBuilder,
    cell_allowance,
    check_area,
)
from eduanalytics.engines.sheets._markup import read_markup
from eduanalytics.engines.sheets._workbook import read_workbook, wrong_type

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "cp950", "cp1252"]


def _decode(data: bytes) -> str:
    encoding = chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise wrong_type()
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        raise InputError(
            "bad_encoding",
            gettext_noop(
                "The text is cut off or in an unknown encoding. Save it as xlsx or as UTF-8 CSV."
            ),
        ) from None


def _delimiter(text: str) -> str:
    lines = text[:100_000].splitlines()[:200]
    if lines and (declared := re.fullmatch(r'"?sep=([,;|\t])"?', lines[0])):
        return declared[1]
    # A tab beside a comma only keeps a spreadsheet from turning the cell into a number.
    lines = [re.sub(r"\t?,\t?", ",", line) for line in lines]

    def fit(delimiter: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in csv.reader(lines, delimiter=delimiter) if len(row) > 1)
        width, rows = widths.most_common(1)[0] if widths else (0, 0)
        return (rows + widths.total()) * min(width, 3), width

    return max("\t;,|，", key=fit)


def _read_delimited(text: str, allowance: int, progress: Progress) -> Grid:
    check_area(text.count("\n"), 1, allowance)
    stream = StringIO(text, newline="")
    # Without `strict`, one stray quotation mark would swallow the rest of the file.
    rows = csv.reader(stream, delimiter=_delimiter(text), skipinitialspace=True, strict=True)
    builder = GridBuilder(allowance)
    try:
        while chunk := list(islice(rows, 500)):
            builder.add(chunk)
            progress(stream.tell() / len(text))
    except csv.Error:
        raise InputError(
            "broken_quotes",
            gettext_noop(
                "A quotation mark is misplaced or never closed, at or before line %(line)s."
            ),
            line=rows.line_num,
        ) from None
    stream.close()
    return replace(
        builder.build(""), lengths=builder.lengths(), unterminated=text[-1] not in "\r\n"
    )


def _read(data: bytes, progress: Progress) -> list[Grid]:
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")):
        return read_workbook(data, progress)
    if data.startswith((b"%PDF", b"{\\rtf", b"MIME-Version")):
        raise wrong_type()
    text = _decode(data).rstrip("\x1a") if data else ""
    if re.match(r'\s*(\[\s*)?\{\s*"', text):
        raise wrong_type()
    if re.match(r"\s*<[!?a-zA-Z]", text):
        return read_markup(text, cell_allowance(len(data)), progress)
    return [_read_delimited(text, cell_allowance(len(data)), progress)] if text else []


def read_grids(data: bytes, progress: Progress = lambda share: None) -> list[Grid]:
    """The sheets that hold anything. Raises InputError for a file that cannot be opened."""
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            "file_too_large",
            gettext_noop("The file is larger than the limit of %(limit)s MB. Split it."),
            limit=MAX_FILE_BYTES // 2**20,
        )
    if grids := [grid for grid in _read(data, progress) if grid.height]:
        return grids
    raise InputError("empty_file", gettext_noop("The file is empty."))
