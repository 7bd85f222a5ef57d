"""What a reader should know about a table before trusting its reduction."""

from collections.abc import Iterator, Sequence

import numpy as np

from eduanalytics.engines import Message, gettext_noop
from eduanalytics.engines.reduction._table import Table

_SMALL_CLASS = 5

UNREDUCED = Message(
    "screened_unreduced",
    gettext_noop(
        "On the indicators that passed the test, every row is matched by one with another verdict. "
        "The search could not choose between them, so the screened set keeps them all."
    ),
)


def _contradicted_rows(table: Table) -> int:
    patterns = np.unique(table.scaled, axis=0, return_inverse=True)[1].ravel()
    pairs = np.unique(np.column_stack([patterns, table.classes]), axis=0)
    return int(np.count_nonzero(np.bincount(pairs[:, 0])[patterns] > 1))


def table_notes(table: Table, names: Sequence[str]) -> Iterator[Message]:
    if constant := [name for column, name in enumerate(names) if column not in table.varying]:
        yield Message(
            "constant_indicators",
            gettext_noop("These are the same in every row, so they explain nothing: %(names)s."),
            {"names": ", ".join(constant)},
        )
    for verdict, rows in zip(table.verdicts, np.bincount(table.classes).tolist(), strict=True):
        if rows < _SMALL_CLASS:
            yield Message(
                "small_class",
                gettext_noop(
                    "The verdict “%(verdict)s” is given to only %(rows)s of the rows, too few to "
                    "say much about it. Consider merging it with a neighbouring verdict."
                ),
                {"verdict": verdict, "rows": rows},
            )
    if rows := _contradicted_rows(table):
        yield Message(
            "contradicted_rows",
            gettext_noop(
                "%(rows)s rows have exactly the same values as a row with another verdict. "
                "No indicator can tell those apart."
            ),
            {"rows": rows},
        )
    if not table.ordered:
        yield Message(
            "unordered_verdicts",
            gettext_noop(
                "It is not known which verdict is better, so no direction or weakness is given."
            ),
        )
