"""Spreading work over threads, and reporting how far it has come."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from eduanalytics.engines._messages import Progress

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

MAX_THREADS = 4


def stage(progress: Progress | None, start: float, stop: float) -> Progress:
    """Report a part of the work as the stretch from `start` to `stop` of the whole."""

    def report(share: float) -> None:
        if progress:
            progress(start + (stop - start) * share)

    return report


def in_threads(
    work: Callable[[Task], Outcome], tasks: Sequence[Task], progress: Progress | None
) -> Iterator[Outcome]:
    """Yield the outcomes in order. Progress is reported from the caller's own thread."""
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS))
    try:
        outcomes = pool.map(work, tasks) if len(tasks) > 1 else map(work, tasks)
        for done, outcome in enumerate(outcomes, 1):
            if progress:
                progress(done / len(tasks))
            yield outcome
    finally:
        pool.shutdown(cancel_futures=True)
