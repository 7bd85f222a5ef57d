"""Time and memory of whole runs, with evidence: `python -m benchmarks.mining_runs`.

Each run has a process of its own, whose peak includes the scores. Exits 1 when a target is missed.
"""

import sys
import time

from eduanalytics.engines._messages import InputError
from eduanalytics.engines.mining import Settings, mine

from .mining_cohorts import planted, shape
from .mining_speed import in_new_process, peak_megabytes

MOST_SECONDS, MOST_MEGABYTES = 20, 1200
UNBOUNDED = Settings(min_support=0.0001, max_length=None)
RUNS = [
    ("class", "defaults", Settings()),
    ("college", "defaults", Settings()),
    ("dense", "defaults", Settings()),
    ("campus", "defaults", Settings()),
    ("college", "count 150, length 3", Settings(min_count=150, max_length=3)),
    ("college", "support 0.0001, any length", UNBOUNDED),
    ("campus", "support 0.0001, any length", UNBOUNDED),
]


def run(name, scores, settings):
    mine(planted(200, 0))
    cpu, wall = time.process_time(), time.perf_counter()
    try:
        result = mine(scores, settings)
        outcome = f"{len(result.rules):,} rules, {result.correction}"
    except InputError as error:
        outcome = error.code
    cpu, wall, megabytes = time.process_time() - cpu, time.perf_counter() - wall, peak_megabytes()
    print(f"{name}: {outcome}; {cpu:.1f} CPU s, {wall:.1f} s, {megabytes} MB", flush=True)
    return wall <= MOST_SECONDS and megabytes <= MOST_MEGABYTES


if __name__ == "__main__":
    met = [
        in_new_process(run, f"{name}, {label}", shape(name), settings)
        for name, label, settings in RUNS
    ]
    sys.exit(not all(met))
