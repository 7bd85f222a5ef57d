"""Finding the tables on a sheet: their headers, captions and rows."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from eduanalytics.engines.sheets import _vocabulary as words
from eduanalytics.engines.sheets._findings import Report
from eduanalytics.engines.sheets._grid import Grid, Ints, column_letter
from eduanalytics.engines.sheets._terms import term_in_title
from eduanalytics.engines.sheets._values import plain_number, unwrap
from eduanalytics.engines.sheets._vocabulary import fold, heading_word

_CAPTION = re.compile(r"((?i:course )?[^\s:：,，;；]+)\s*[:：]")
_MOST_CAPTION_ROWS = 8


@dataclass(frozen=True)
class Heading:
    """A column's `label`, under the `group` that spans it in a header of two rows.

    `name` is unique in its table, and is what mappings and previews call the column.
    """

    column: int
    name: str
    label: str
    group: str = ""


@dataclass(frozen=True, eq=False)
class Table:
    grid: Grid
    header_row: int
    headings: Sequence[Heading]
    rows: Ints
    caption: Mapping[str, str]


def is_number(text: str) -> bool:
    return not np.isnan(plain_number(text))


def likely_header(grid: Grid) -> int:
    """The first row that is about as full as any and mostly text, or else the first full one."""
    filled = np.count_nonzero(grid.codes[:60], axis=1)
    for row in np.flatnonzero(filled >= max(2, 0.6 * filled.max())).tolist():
        cells = [text for text in grid.row(row) if text]
        if len(set(cells)) > 1 and sum(bool(re.search("：|: ", text)) for text in cells) < 2:
            return int(row)
    return int(filled.argmax())


def name_columns(lower: Sequence[str], upper: Sequence[str] | None = None) -> list[Heading]:
    headings, group = [], ""
    seen: Counter[str] = Counter()
    for column, (top, label) in enumerate(zip(upper or lower, lower, strict=True)):
        top, label = " ".join(unwrap(top).split()), " ".join(unwrap(label).split())
        if label in ("", top):
            label, group = top, ""
        else:
            group = top or group
        name = f"{group} / {label}" if group else label or f"({column_letter(column)})"
        seen[name] += 1
        name += f" #{seen[name]}" if seen[name] > 1 else ""
        headings.append(Heading(column, name, label, group))
    return headings


def spans(upper: Sequence[str], lower: Sequence[str]) -> bool:
    """Whether `upper` could hold groups that are merged over the labels in `lower`."""
    labels = [label for top, label in zip(upper, lower, strict=True) if label and label != top]
    return len(labels) > 1 and not any(map(is_number, labels)) and any(upper)


def _is_caption(cells: Sequence[str]) -> bool:
    return any(re.search("[:：]", text) for text in cells)


def _read_header(
    grid: Grid, row: int, student: int, is_grade: Callable[[str], bool]
) -> tuple[int, int, list[Heading]]:
    """The first row of the header, the first row after it, and the headings."""
    cells = grid.row(row)
    below = grid.row(row + 1) if row + 1 < grid.height else None
    if below and below[student] in ("", cells[student]) and spans(cells, below):
        labels = [label for top, label in zip(cells, below, strict=True) if label != top]
        merged = any(label and not top for top, label in zip(cells, below, strict=True))
        known = any(heading_word(label) in words.HEADINGS for label in labels)
        if (merged or known) and not any(map(is_grade, labels)):
            return row, row + 2, name_columns(below, cells)
    above = grid.row(row - 1) if row else None
    if above and spans(above, cells) and not _is_caption(above):
        groups = [text for text in above[student + 1 :] if text]
        roles = [words.HEADINGS.get(heading_word(label)) for label in cells]
        repeats = roles.count("score") > 1 and roles.count("student") < 2 and len(groups) > 1
        if repeats or (len(groups) > 1 and all(map(term_in_title, groups))):
            above[: student + 1] = [""] * (student + 1)
            return row - 1, row + 1, name_columns(cells, above)
    return row, row + 1, name_columns(cells)


def _read_caption(lines: Sequence[Sequence[str]]) -> dict[str, str]:
    """What the titles above a header say, as in `课程：数据结构  任课教师：石青`."""
    caption = {}
    for cells in lines:
        line = "\t".join(text[:500] for text in cells if text)
        if term := term_in_title(line):
            caption["term"] = term
        if re.search(r"(补考|重修)(学生)?(成绩|名单|登记)", line) and not re.search("[含括]", line):
            caption["kind"] = "补考" if "补考" in line else "重修"
        pieces = _CAPTION.split(line)
        for label, rest in zip(pieces[1::2], pieces[2::2], strict=True):
            value = re.split(r"\t|\s{2,}", rest.strip())[0].strip(",，;； ")
            if value and (role := words.CAPTIONS.get(fold(label))):
                caption[role] = term if role == "term" and term else value
    return caption


def _student_cells(grid: Grid, chosen: Collection[str]) -> dict[int, int]:
    """For each row that heads a column of student numbers, that column."""
    named = {fold(name.rpartition(" / ")[2]) for name in chosen}

    def heads_students(text: str) -> bool:
        if not named and (len(text) > 40 or text[-1:].isdigit()):
            return False
        if named and fold(text) in named:
            return True
        return words.HEADINGS.get(heading_word(text)) == "student" and text[-1] not in ":："

    marked = np.fromiter(map(heads_students, grid.texts), bool, len(grid.texts))
    found: dict[int, int] = {}
    for row, column in np.argwhere(marked[grid.codes]).tolist():
        text = grid.text(row, column)
        if row in found or np.count_nonzero(grid.codes[row]) < 2:
            continue
        # "Student" is also a value, as in a column of roles; it then heads only the first table.
        vague = heading_word(text) in words.VAGUE_STUDENT_WORDS
        if not (found and vague and text != grid.text(*next(iter(found.items())))):
            found[row] = column
    return found


def _panels(headings: Sequence[Heading]) -> Iterator[Sequence[Heading]]:
    """Printed registers put several lists side by side, each with its own student column."""
    labels = [fold(heading.label) for heading in headings]
    students = [label for label in labels if words.HEADINGS.get(label) == "student"]
    starts = [i for i, label in enumerate(labels) if students and label == students[0]]
    lead = 0
    while starts[1:] and lead < starts[0]:
        if labels[starts[0] - lead - 1] != labels[starts[1] - lead - 1]:
            break
        lead += 1
    for start, end in pairwise([0, *(start - lead for start in starts[1:]), len(labels)]):
        yield headings[start:end]


def find_tables(
    grid: Grid,
    report: Report,
    is_grade: Callable[[str], bool],
    header_row: int | None = None,
    student_columns: Collection[str] = (),
) -> list[Table]:
    """The tables of students on a sheet. Pages that repeat one header and caption are joined."""
    students = _student_cells(grid, student_columns)
    if header_row is not None and header_row <= grid.height:
        later = {row: column for row, column in students.items() if row >= header_row}
        students = {header_row - 1: students.get(header_row - 1, 0)} | later
    elif not students and student_columns:
        students = {likely_header(grid): 0}
    headers: list[tuple[int, int, list[Heading]]] = []
    for row, column in students.items():
        if not headers or row >= headers[-1][1]:
            headers.append(_read_header(grid, row, column, is_grade))
    if not headers:
        return []
    filled = np.count_nonzero(grid.codes, axis=1)
    report.skip("title_rows", grid, np.flatnonzero(filled[: headers[0][0]]))
    pages: dict[object, tuple[int, list[Heading], dict[str, str], list[Ints]]] = {}
    caption = _read_caption([[grid.name]])
    if re.fullmatch("补考|重修", grid.name):
        caption["kind"] = grid.name
    after = 0
    ends = [top for top, _, _ in headers[1:]] + [grid.height]
    for (top, start, headings), end in zip(headers, ends, strict=True):
        lines = [grid.row(row) for row in range(max(after, top - _MOST_CAPTION_ROWS), top)]
        if after:  # Between two headers, most rows are the records of the first.
            lines = [cells for cells in lines if not any(map(is_number, cells))]
        stated = _read_caption(lines)
        caption = stated if after and "course" in stated else caption | stated
        key = (tuple(headings), tuple(sorted(caption.items())))
        if key in pages:
            report.skip("repeated_headers", grid, np.array([top]))
        page = pages.setdefault(key, (top, headings, caption, []))
        page[3].append(start + np.flatnonzero(filled[start:end]))
        after = start
    return [
        Table(grid, top, panel, np.concatenate(rows), caption)
        for top, headings, caption, rows in pages.values()
        for panel in _panels(headings)
    ]


def unread_table(grid: Grid, header_row: int | None) -> Table:
    """The best guess at a sheet that has no known header, for the user to correct."""
    row = header_row - 1 if header_row and header_row <= grid.height else likely_header(grid)
    rows = row + 1 + np.flatnonzero(grid.codes[row + 1 :].any(axis=1))
    return Table(grid, row, name_columns(grid.row(row)), rows, {})


def layout_key(grids: Sequence[Grid]) -> str:
    """A hash of the sheets' headers that no mapping, title or record affects."""
    headers = set()
    for grid in grids:
        top = Grid(grid.name, *_compact(grid))
        row = next(iter(_student_cells(top, ())), likely_header(top))
        if len(cells := [fold(text) for text in top.row(row) if text]) > 1:
            headers.add("\t".join(cells))
    return hashlib.sha256("\n".join(sorted(headers)).encode()).hexdigest()


def _compact(grid: Grid) -> tuple[Ints, list[str]]:
    """The first rows of a sheet, with only their own texts."""
    top = grid.codes[:60]
    used = np.union1d(top, [0])
    return np.searchsorted(used, top), [grid.texts[code] for code in used.tolist()]


def choose_sheets(grids: Sequence[Grid], chosen: Collection[str], report: Report) -> list[Grid]:
    """The sheets that the user chose, or else the visible ones."""
    for name in chosen:
        if all(grid.name != name for grid in grids):
            report.add("missing_sheet", name=name)
    kept = [grid for grid in grids if (grid.name in chosen if chosen else not grid.hidden)]
    for grid in grids:
        if grid not in kept:
            report.add("sheet_left_out", grid, name=grid.name)
    return kept


def check_named_columns(names: Collection[str], tables: Sequence[Table], report: Report) -> None:
    present = {heading.name for table in tables for heading in table.headings}
    for name in names:
        if name not in present:
            report.add("missing_column", column=name)
