"""Translated text, aligned tables and JSON for the commands that need no database."""

import gettext as catalogs
import json
import os
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from eduanalytics._paths import ROOT


@cache
def _catalog() -> catalogs.NullTranslations:
    wanted = os.environ.get("EDUANALYTICS_LANGUAGE") or os.environ.get("LANG", "")
    language = "zh_Hans" if wanted.lower().startswith("zh") else "en"
    return catalogs.translation("django", ROOT / "locale", [language], fallback=True)


def gettext(template: str) -> str:
    return _catalog().gettext(template)


def print_json(value: Any) -> None:
    json.dump(value, sys.stdout, ensure_ascii=False, allow_nan=False)
    print()


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def _printable(value: object) -> str:
    """A cell may hold escape sequences, which a terminal would obey."""
    text = "" if value is None else str(value)
    return "".join(letter if letter.isprintable() else " " for letter in text)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [[_printable(value) for value in row] for row in (header, *rows)]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        cells = (text + " " * (w - _width(text)) for text, w in zip(line, widths, strict=True))
        print("  ".join(cells).rstrip())
