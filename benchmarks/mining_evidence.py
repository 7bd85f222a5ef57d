"""False alarms and power of the evidence labels: `python -m benchmarks.mining_evidence`.

Exits 1 when a target is missed.
"""

import sys
from dataclasses import replace
from itertools import product

from eduanalytics.engines.mining import Settings, mine

from .mining_cohorts import PLANTED, linked_courses, planted, unlinked

NULL_RUNS, MOST_ALARMS = 200, 18
PLANTED_RUNS = 50
SETTINGS = {
    "defaults": Settings(),
    "count 8, confidence 0.65, length 3": Settings(min_count=8, min_confidence=0.65, max_length=3),
}


def finds_the_planted_pair():
    runs = [linked_courses(mine(planted(5000, seed)), "specific") for seed in range(PLANTED_RUNS)]
    found = sum(PLANTED in pairs for pairs in runs)
    false = sum(len(pairs - {PLANTED}) for pairs in runs)
    print(f"planted pair specific in {found} of {len(runs)} runs; {false} false pairs", flush=True)
    return found >= 0.9 * len(runs) and false < len(runs)


def stays_quiet(name, students, electives):
    alarms = 0
    for seed in range(NULL_RUNS):
        scores = unlinked(students, seed, electives=electives)
        alarms += mine(scores, replace(SETTINGS[name], seed=NULL_RUNS + seed)).rules.evidence.any()
    case = f"{name}; {students} students{'; shared missing electives' * electives}"
    print(f"{case}: {alarms} of {NULL_RUNS} shuffled cohorts confirm a rule", flush=True)
    return alarms <= MOST_ALARMS


if __name__ == "__main__":
    cases = product(SETTINGS, (69, 500), (False, True))
    sys.exit(not all([finds_the_planted_pair(), *(stays_quiet(*case) for case in cases)]))
