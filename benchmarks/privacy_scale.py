"""CPU time and peak memory at 30,000 students × 600 courses: `python -m benchmarks.privacy_scale`.

Exits 1 if the process, data included, ever passes 1 GB.
"""

import resource
import sys
import time

import numpy as np

from benchmarks.privacy_simulation import campus
from eduanalytics.engines import privacy


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def timed(name, function, *args, **options):
    start = time.process_time()
    result = function(*args, **options)
    print(f"{name:<20}{time.process_time() - start:6.2f} s   peak {peak_megabytes():4.0f} MB")
    return result


def main():
    student, course, scores = campus(np.random.default_rng(0))
    enrolment = timed("enrolment", privacy.Enrolment, student=student, course=course)
    budget = privacy.Budget.unspent(enrolment)
    timed("plan statistics", privacy.plan_statistics, enrolment, accuracy=5)
    plan = timed("suggest statistics", privacy.suggest_statistics, enrolment, budget)
    timed("release statistics", privacy.release_statistics, plan, scores)
    timed("suggest rules", privacy.suggest_rules, enrolment, budget)
    # An ε far over the caps admits enough pairs to reach the limit on candidates.
    plan = timed("plan rules", privacy.plan_rules, enrolment, epsilon=20)
    timed("release rules", privacy.release_rules, plan, scores)
    print(f"{len(enrolment):,} rows, {plan.candidates:,} candidate rules")
    return 0 if peak_megabytes() < 1000 else 1


if __name__ == "__main__":
    sys.exit(main())
