"""Log lines that cannot carry a score or a student number."""

import logging
import traceback
from typing import Any


class DiscreetFormatter(logging.Formatter):
    """Shows an exception's type and traceback but not its text, which may quote a row."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def formatException(self, ei: Any) -> str:  # noqa: N802
        lines: list[str] = []
        error = ei[1]
        while error is not None:
            name = f"{type(error).__module__}.{type(error).__qualname__}\n"
            lines[:0] = ["Traceback:\n", *traceback.format_tb(error.__traceback__), name]
            error = error.__cause__
        return "".join(lines).rstrip()
