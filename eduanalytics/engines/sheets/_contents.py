"""Judging a table's columns by a sample of what they hold."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from eduanalytics.engines.sheets._header import Heading, Table
from eduanalytics.engines.sheets._values import (
    GradeParser,
    is_failed_formula,
    is_number,
    parse_kind,
    plain_number,
)

_SAMPLE = 300
_MOST_NOTES = 30


class Contents:
    """Looks only at rows that have a number in the first of the `students` columns."""

    def __init__(self, table: Table, students: list[int], parser: GradeParser) -> None:
        self._grid, self._parser = table.grid, parser
        rows = table.rows
        for column in students[:1]:
            numbered = self._grid.convert(rows, column, lambda text: bool(re.search(r"\d", text)))
            rows = rows[numbered > 0] if numbered.any() else rows
        self._rows = rows
        self._students = students[:1]

    def students_repeat(self) -> bool:
        """Whether students have three rows or more each, on average."""
        numbers = self._grid.block(self._rows, self._students).ravel()
        return 0 < 3 * len(pd.unique(numbers)) <= len(numbers)

    def numbers(self, heading: Heading) -> NDArray[np.float64]:
        return self._grid.convert(self._rows[:_SAMPLE], heading.column, plain_number, float)

    def highest(self, heading: Heading) -> float:
        return float(np.nanmax(self.numbers(heading), initial=0))

    def grade_share(self, heading: Heading) -> float | None:
        """The share of the filled cells that are meant as grades; None for an empty column."""

        def judge(text: str) -> float:
            if is_number(text) and not self._parser.is_mapped(text):
                return 1
            if self._parser.parse(text) == ():
                return np.nan
            return self._parser.is_grade(text) or is_failed_formula(text)

        filled = self._rows[self._grid.codes[self._rows, heading.column] > 0][:_SAMPLE]
        marks = self._grid.convert(filled, heading.column, judge, float)
        return None if np.isnan(marks).all() else float(np.nanmean(marks))

    def note_role(self, heading: Heading) -> str | None:
        """The role of a column of notes such as 缺考, or of kinds of exam, whatever its name."""
        codes = pd.unique(self._grid.codes[self._rows, heading.column])
        texts = [self._grid.texts[code] for code in codes[: _MOST_NOTES + 1].tolist() if code]
        if len(codes) > _MOST_NOTES or any(map(is_number, texts)):
            return None
        notes = [self._parser.note(text) for text in texts if len(text) > 1]
        if any(note.status or note.voided for note in notes):
            return "flag"
        return "kind" if any(n.kind for n in notes) and all(map(parse_kind, texts)) else None

    def is_count(self, heading: Heading) -> bool:
        """Whether the numbers are identifiers, serial numbers or ranks rather than scores."""
        numbers = self.numbers(heading)
        numbers = np.sort(numbers[~np.isnan(numbers)])
        if len(numbers) < 3:
            return False
        places = np.arange(len(numbers)) + numbers[0]
        # Tied students share a rank, and the next rank is left out.
        ranks = ((numbers == places) | (np.diff(numbers, prepend=-1) == 0)).all()
        counted = numbers[0] in (0, 1) and ranks and 2 * len(np.unique(numbers)) > len(numbers)
        return bool(counted or numbers[len(numbers) // 2] > 1000)

    def derived(self, courses: list[Heading]) -> list[Heading]:
        """A last column that is the mean or the sum of those before it."""
        if len(courses) < 3:
            return []
        numbers = np.column_stack([self.numbers(heading) for heading in courses])
        numbers = numbers[~np.isnan(numbers).any(axis=1)]
        rest, last = numbers[:, :-1], numbers[:, -1]
        if len(np.unique(last)) < 5 or (rest == last[:, None]).all():
            return []
        fits = (np.abs(total - last).max() <= 0.051 for total in (rest.mean(1), rest.sum(1)))
        return courses[-1:] if any(fits) else []
