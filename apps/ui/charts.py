"""Plotly figures for staff pages, as plain data. `static/charts.js` draws and themes them."""

from dataclasses import dataclass, field
from html import escape
from typing import Any

PRIMARY = "#1b5a96"
ACCENT = "#d9822b"
MUTED = "#a9b4bf"


def label(text: object) -> str:
    """Plotly reads a label as HTML and as a template, so every user's text goes through this."""
    return escape(str(text), quote=False).replace("%{", "%&#123;")


@dataclass(frozen=True)
class Chart:
    """`description` is read out in place of the picture.

    A point whose `customdata` is a path on this site leads there when clicked.
    """

    description: str
    traces: list[dict[str, Any]]
    layout: dict[str, Any] = field(default_factory=dict)
    height: int = 320

    @property
    def figure(self) -> dict[str, Any]:
        return {"data": self.traces, "layout": self.layout | {"height": self.height}}
