"""Grade bands as people see them: letter, range and colour."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase

# Blue through grey to orange: told apart with any kind of colour blindness. (fill, text on it)
_RAMP = [
    ("#1b5a96", "#ffffff"),
    ("#4585bd", "#000000"),
    ("#7fb2dc", "#14212e"),
    ("#b3cfe6", "#14212e"),
    ("#d3d8dd", "#14212e"),
    ("#efd3a8", "#14212e"),
    ("#f2b25e", "#14212e"),
    ("#dd853a", "#14212e"),
    ("#b8480f", "#ffffff"),
]
MAX_BANDS = len(_RAMP)


@dataclass(frozen=True)
class Band:
    """Scores from `low` up to, but not including, `high`. The top band includes 100."""

    letter: str
    low: float
    high: float
    fill: str
    ink: str

    @property
    def range(self) -> str:
        return f"{self.low:g}–100" if self.letter == "A" else f"{self.low:g}–<{self.high:g}"


def bands_for(edges: Sequence[float]) -> list[Band]:
    """The bands that inner edges such as 60, 70, 80, 90 make, best first."""
    bounds = [100, *sorted(edges, reverse=True), 0]
    step = (MAX_BANDS - 1) / max(len(edges), 1)
    return [
        Band(ascii_uppercase[index], bounds[index + 1], bounds[index], *_RAMP[round(index * step)])
        for index in range(len(edges) + 1)
    ]
