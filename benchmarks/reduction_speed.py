"""Time the greedy search beside its peers: `python -m benchmarks.reduction_speed DIR`.

The peers are the reference implementation and fuzzy-rough-learn (`pip install --no-deps
fuzzy-rough-learn`), which maximises another measure and so picks other columns.
"""

import multiprocessing
import re
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.reduction_tables import folder_parser, load, report
from eduanalytics.engines.reduction import find_reduct
from tests.engines.reduction import oracle

SIGMA = 0.1
TARGETS = {"forest_types": 40, "qsar_biodeg": 100}
MEMORY_MB = 500


def timed(function, *args, **options):
    started = time.process_time()
    result = function(*args, **options)
    return time.process_time() - started, result


def beside_peers(folder, name):
    from frlearn.feature_preprocessors import FRFS

    values, labels = load(folder, name)
    scaled, classes = oracle.min_max(values), np.unique(labels, return_inverse=True)[1]
    runs = [timed(find_reduct, scaled, classes, sigma=SIGMA) for _ in range(5)]
    ours, found = np.median([seconds for seconds, _ in runs]), runs[0][1]
    reference, expected = timed(oracle.search, scaled, classes, SIGMA)
    peer, _ = timed(FRFS(), scaled, classes)
    same = (found.picked, found.dependencies, found.reduct) == (
        expected.picked,
        expected.gammas,
        expected.reduct,
    )
    return report(
        f"{name} (at least {TARGETS[name]}× the reference, with the same answer)",
        f"{ours:.3f} s; reference {reference:.1f} s ({reference / ours:.0f}×); "
        f"fuzzy-rough-learn {peer:.1f} s ({peer / ours:.0f}×); identical: {same}",
        same and reference / ours >= TARGETS[name],
    )


def large_table():
    """CPU seconds and the whole process's peak megabytes for 20,000 × 50."""
    random = np.random.default_rng(0)
    values = random.random((20_000, 50))
    labels = values[:, :5].sum(axis=1) + random.normal(0, 0.2, len(values)) > 2.5
    seconds, _ = timed(find_reduct, values, labels, sigma=SIGMA)
    # Unlike getrusage, this peak is not inherited from the parent.
    peak = re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())
    return seconds, int(peak[1]) / 1024


def main():
    folder = folder_parser(__doc__).parse_args().folder
    find_reduct(np.eye(2), [0, 1])  # compile
    met = [beside_peers(folder, name) for name in TARGETS]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
        seconds, megabytes = fresh.submit(large_table).result()
    label = f"20,000 × 50 (within {MEMORY_MB} MB)"
    met.append(report(label, f"{seconds:.1f} s, {megabytes:.0f} MB", megabytes <= MEMORY_MB))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
