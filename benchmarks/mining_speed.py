"""Apriori beside its peers: `python -m benchmarks.mining_speed [--public FOLDER] [CASE ...]`.

Needs `pip install pyfim`, and mlxtend for `--mlxtend`. FOLDER holds chess.dat and mushroom.dat
from the FIMI repository. Exits 1 when the itemsets differ or a target is missed.
"""

import argparse
import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from eduanalytics.engines.mining import frequent_itemsets

from . import synthetic_grades

TARGETS = {"college": 4, "dense": 6, "campus": 1.5, "chess": 2, "mushroom": 2}
MIN_COUNT = synthetic_grades.MIN_COUNT | {"chess": 1918, "mushroom": 813}
MOST_MEGABYTES = 600
MLXTEND_BYTES, MLXTEND_SECONDS = 6 * 2**30, 60


def load(case, public):
    if case in synthetic_grades.SHAPES:
        rows = synthetic_grades.items(*synthetic_grades.SHAPES[case]())
    else:
        rows = np.loadtxt(public / f"{case}.dat", int)
    starts = np.arange(0, rows.size + 1, rows.shape[1], dtype=np.int32)
    return csr_array((np.ones(rows.size, bool), rows.ravel().astype(np.int32), starts))


def timed(work):
    """CPU seconds, wall seconds and the outcome; the best of three when the work is short."""
    runs = []
    while len(runs) < 3 and sum(c for c, _ in runs) < 3:
        cpu, wall = time.process_time(), time.perf_counter()
        outcome = work()
        runs.append((time.process_time() - cpu, time.perf_counter() - wall))
    return *min(runs), outcome


def peak_megabytes():
    """Linux keeps ru_maxrss across exec, so a child would report its parent's."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1024


def in_new_process(work, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def run_ours(matrix, min_count):
    frequent_itemsets(csr_array(np.ones((2, 3))), min_count=1)
    cpu, wall, _ = timed(lambda: len(frequent_itemsets(matrix, min_count=min_count)))
    return cpu, wall, peak_megabytes()


def run_pyfim(matrix, min_count):
    """The fastest variant's CPU seconds, name and itemsets."""
    import fim

    rows = [row.tolist() for row in np.split(matrix.indices, matrix.indptr[1:-1])]
    variants = {
        "apriori": fim.apriori,
        "eclat": fim.eclat,
        "eclat bitsets": partial(fim.eclat, algo="b"),
        "fpgrowth": fim.fpgrowth,
    }
    seconds = {}
    for name, variant in variants.items():
        seconds[name], _, found = timed(partial(variant, rows, supp=-min_count, report="a"))
    fastest = min(seconds, key=seconds.get)
    return seconds[fastest], fastest, found


def run_mlxtend(matrix, min_count):
    import pandas as pd
    from mlxtend.frequent_patterns import fpgrowth

    resource.setrlimit(resource.RLIMIT_AS, (MLXTEND_BYTES, MLXTEND_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (MLXTEND_SECONDS, MLXTEND_SECONDS))
    table = pd.DataFrame(matrix.toarray())
    return timed(partial(fpgrowth, table, (min_count - 0.5) / len(table)))[0]


def agree(matrix, min_count, theirs):
    """pyfim leaves out the itemsets that every transaction has."""
    everyone = matrix.shape[0]
    ours = {pair for pair in frequent_itemsets(matrix, min_count=min_count) if pair[1] < everyone}
    return ours == {(tuple(sorted(items)), count) for items, count in theirs if count < everyone}


def compare(case, public, with_mlxtend):
    matrix, min_count = load(case, public), MIN_COUNT[case]
    cpu, wall, megabytes = in_new_process(run_ours, matrix, min_count)
    peer_cpu, variant, theirs = run_pyfim(matrix, min_count)
    same = agree(matrix, min_count, theirs)
    print(
        f"{case}: {len(frequent_itemsets(matrix, min_count=min_count)):,} itemsets, "
        f"{'same as' if same else 'DIFFERENT from'} pyfim's; {cpu:.3f} CPU s, {wall:.3f} s, "
        f"{megabytes} MB; pyfim {variant} {peer_cpu:.3f} CPU s; "
        f"{peer_cpu / cpu:.1f}× (target {TARGETS[case]}×)",
        flush=True,
    )
    if with_mlxtend:
        try:
            print(f"  mlxtend fpgrowth {in_new_process(run_mlxtend, matrix, min_count):.1f} CPU s")
        except (MemoryError, BrokenProcessPool):
            print(f"  mlxtend fpgrowth did not finish in 6 GB and {MLXTEND_SECONDS} CPU s")
    return same and peer_cpu / cpu >= TARGETS[case] and megabytes <= MOST_MEGABYTES


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(TARGETS))
    parser.add_argument("--public", type=Path, metavar="FOLDER")
    parser.add_argument("--mlxtend", action="store_true")
    options = parser.parse_args()
    available = [case for case in TARGETS if options.public or case in synthetic_grades.SHAPES]
    if not set(options.cases) <= set(available):
        parser.error(f"choose from {', '.join(available)}")
    met = [compare(case, options.public, options.mlxtend) for case in options.cases or available]
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
