"""Sharing one progress bar between the stages of a long computation."""

from eduanalytics.engines import Progress


def silent(share: float) -> None:
    """The progress of a caller that wants none."""


class Stage:
    """The part of a bar from `start` to `end`. It never moves back."""

    def __init__(self, bar: Progress | None, start: float = 0.0, end: float = 1.0) -> None:
        self._bar, self._start, self._end = bar or silent, start, end
        self._share = 0.0

    def __call__(self, share: float = 0.0) -> None:
        self._share = min(1.0, max(self._share, share))
        self._bar(min(self._end, self._start + self._share * (self._end - self._start)))

    def part(self, number: int, count: int) -> "Stage":
        """One of `count` equal parts."""
        return Stage(self, number / count, (number + 1) / count)
